"""The one way to a fitted learner, for `coverleaf fit`, a benchmark job and the Python classes."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, Literal

from sklearn.model_selection import GridSearchCV

from coverleaf.features.meaning import TextEmbeddings
from coverleaf.features.views import TextViews
from coverleaf.pipeline import learner, tuning
from coverleaf.pipeline.costs import class_costs, with_costs
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split
from coverleaf.rows.label_sets import LabelSets

# By name, so that an edit to the kernel learner reruns no job of another.
FIT_TO_SETS = "coverleaf.pipeline.soft_targets.fit_to_sets"

Stage = Literal["tuning", "fitting"]
# Each stage runs inside the context that this gives for it, which may announce it or time it.
Watch = Callable[[Stage, Split], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Fit:
    search: Any  # what the method made, inside a `GridSearchCV` if it has a grid
    family: Any  # the estimator that was settled on, in its adapter
    split: Split  # as that estimator sees it
    encoder: TextEmbeddings | None  # that was tuned for it

    @property
    def estimator(self) -> Any:
        return self.family.estimator

    @property
    def is_tuned(self) -> bool:
        """False also where tuning did not help, so that the encoder stayed frozen."""
        return self.split.X_final is not None

    def features(self, of_split: Any) -> Any:
        """The transformer of new rows, given the one that made the split."""
        if self.encoder is None:
            return of_split
        return TextViews.around(of_split, self.encoder, self.split.blocks)


def fit(
    method: MethodSpec,
    split: Split,
    encoder: TextEmbeddings | None = None,
    *,
    schedule: Mapping[str, Any] | None = None,
    sets: LabelSets | None = None,
    verbose: bool = False,
    watch: Watch = lambda stage, split: nullcontext(),
) -> Fit:
    """Tune the `encoder` if there is one, fit the method, and void a bound that does not stand.

    `schedule` has the tuner's options. `sets` are those of the coded training rows, for a method
    that `soft_targets.takes_sets`.
    """
    split = learner.rows_for(method, split)
    costs = None
    if method.class_weight:
        costs = class_costs(method.class_weight, split)
        method, split = with_costs(method, split, costs)
    if encoder is not None and method.raw:  # a peer that reads the texts does its own tuning
        method = replace(method, params={"encoder": str(encoder._files().folder)} | method.params)
        encoder = None
    if encoder is not None:
        with watch("tuning", split):
            tuned = tuning.tune(split, encoder, **schedule or {})
        split = replace(tuned, X_test=tuning.new_features(split, encoder))

    search = learner.build(method, split)
    if verbose and "verbose" in search.get_params(deep=False):
        search.set_params(verbose=True)
    with watch("fitting", split):
        if sets is not None:
            resolve(FIT_TO_SETS)(search, split, sets)
        elif split.X_final is None:
            search.fit(split.X_train, split.y_train, **split.fit_params())
        else:
            final = split.X_final, split.y_train, split.weights
            search._fit(split.X_train, split.y_train, split.weights, final=final)

    family = adapt(search.best_estimator_ if isinstance(search, GridSearchCV) else search, costs)
    family.settle(method, split)
    return Fit(search, family, split, encoder)
