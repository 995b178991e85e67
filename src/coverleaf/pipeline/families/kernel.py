"""Kernel logistic regression, as the pipeline builds, questions and explains it."""

import inspect
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import add
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from coverleaf.features.views import CHARACTERS, MEANING, WORDS, words_of
from coverleaf.kernel import KernelLogistic, KernelLogisticCV, LinearKernel
from coverleaf.kernel.kernels import CentredKernel, Kernel
from coverleaf.pipeline.families.base import Predictions, Savable, ranked
from coverleaf.pipeline.families.score_parts import lacks_words, score_parts, sentence
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split

NEAREST = 3
# What a model keeps when nothing can be held out to learn a kernel by.
_UNTUNED: dict[str, Any] = {"variance": 30.0, "variances": "shared"}


def _terms(split: Split) -> Iterator[Kernel]:
    """The kernel's terms, with the weights where learning starts, or stays if it has no folds."""
    weight = 0.3 if len(split.blocks) > 1 else 1.0
    for name, columns in split.blocks.items():
        if name == MEANING:
            yield CentredKernel(columns, 0.8, MEANING)
        elif name != WORDS:
            yield LinearKernel(columns, 0.03, name)
        elif split.character_columns:
            # On six corpora, characters were given from half to nearly all of the two's weight.
            cut = columns.stop - split.character_columns
            yield LinearKernel(slice(columns.start, cut), weight * 2 / 3, WORDS)
            yield LinearKernel(slice(cut, columns.stop), weight * 4 / 3, CHARACTERS)
        else:
            yield LinearKernel(columns, weight, WORDS)


class KernelFamily(Savable):
    """It learns true probabilities whatever the costs, and answers by the least expected cost."""

    needs_table = False
    quotes_rows = True
    metrics: ClassVar[dict[str, str]] = Savable.metrics | {
        "final_fit_seconds_": "final_fit_seconds",
        "cv_fold_seconds_": "cv_fold_seconds",
        "rank_": "rank",
    }

    @classmethod
    def build(cls, make: Any, given: dict[str, Any], split: Split) -> Any:
        terms = list(_terms(split))
        has_views = len(split.blocks) > 1 or MEANING in split.blocks
        if has_views or (len(terms) > 1 and given.get("kernel") == "linear"):
            given = given | {"kernel": reduce(add, terms)}
        if len(split.folds) == 1 and make is KernelLogisticCV:
            # One fold is cheap, and its wide error would end the learning early: on requests, that
            # doubled the calibration error.
            model = make(**given)
            return model.set_params(min_gain=model.min_gain / 4)
        if split.folds or make is not KernelLogisticCV:
            return make(**given)
        accepted = inspect.signature(KernelLogistic).parameters
        return KernelLogistic(**{k: v for k, v in given.items() if k in accepted} | _UNTUNED)

    @classmethod
    def with_costs(cls, method: MethodSpec, costs: Mapping[str, float] | str) -> MethodSpec:
        return method

    def facts(self, chosen: dict[str, float]) -> dict[str, float]:
        return super().facts(chosen) | {"row_solver": float(self.estimator.solver_ == "rows")}

    @property
    def converged(self) -> bool:
        return bool(self.estimator.converged_)

    def predict(self, X: Any) -> Predictions:
        proba = self.estimator.predict_proba(X)
        predicted, confidence = self._decide(proba)
        return self._predictions(predicted, proba, confidence)

    def label_confidence(self) -> np.ndarray | None:
        return self.estimator.held_out_.own if self._kept_folds else None

    def parameters(self) -> dict[str, Any]:
        names = "variance", "width", "term_shares"
        learned = {name: getattr(self.estimator, f"{name}_") for name in names}
        return {name: value for name, value in learned.items() if value is not None}

    def explain(
        self, features: Any, inputs: Any, X: Any, said: Predictions, examples: list[str] | None
    ) -> dict[str, Any]:
        rival = said["classes"][ranked(said, 2)[:, 1]]
        parts = score_parts(self.estimator, features, inputs, X, said["predicted"], rival)
        added: dict[str, Any] = {"why": list(map(sentence, parts)), "runner_up": rival}
        if (words := words_of(features)) is not None:
            added["no_known_word"] = np.where(lacks_words(words, inputs), "yes", "no")
        if examples is not None:
            near, alike = self.estimator.similar_rows(X, NEAREST)
            quoted = np.where(alike > 0, np.array(examples, dtype=object)[near], "")
            added |= {f"nearest_{rank}": column for rank, column in enumerate(quoted.T, start=1)}
        return added

    def describe(self, features: Any) -> str:
        return self.estimator.describe()

    @property
    def _kept_folds(self) -> bool:
        return isinstance(self.estimator, KernelLogisticCV)

    def _held_out(self, split: Split) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if self.costs is None or not self._kept_folds:
            return super()._held_out(split)
        held = self.estimator.held_out_
        return held.rows, *self._decide(held.proba)

    def _decide(self, proba: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class of least expected cost, and its probability. `proba` may be sparse."""
        gain = proba
        if self.costs is not None:
            gain = proba @ sparse.diags_array([float(self.costs[label]) for label in self.classes])
        best = np.ravel(gain.argmax(axis=1))
        return self.classes[best], np.ravel(proba[np.arange(len(best)), best])


ADAPTERS = [((KernelLogistic, KernelLogisticCV), KernelFamily)]
