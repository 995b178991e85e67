"""Learn a whole pipeline from all of a data set's rows."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from coverleaf.errors import InputError
from coverleaf.model.compact import drop_rare
from coverleaf.model.estimate import Estimate
from coverleaf.model.record import ModelRecord, row_texts
from coverleaf.model.saved import Model
from coverleaf.model.seen import Seen
from coverleaf.pipeline import tuning
from coverleaf.pipeline.families.base import Savable
from coverleaf.pipeline.features import book_rows, whole_split
from coverleaf.pipeline.fitting import Stage, fit
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset


def train(
    data: Dataset,
    spec: TableSpec,
    method: MethodSpec,
    record: ModelRecord,
    seed: int,
    say: Callable[[str, str], None],
    keep_examples: bool = False,
) -> tuple[Model, pd.DataFrame]:
    """The model, and what cross-validation suggested for each row that it held out.

    `record` says how the rows were read, and names the method. `say` is told of each stage.
    """
    encoder = tuning.encoder_for(spec) if spec.tune else None
    split, features = whole_split(data, spec, seed)
    if record.compact:
        split = drop_rare(split, features, data)
    say("Recipe", getattr(features, "recipe", ""))

    @contextmanager
    def announce(stage: Stage, split: Split) -> Iterator[None]:
        if stage == "fitting":
            say("Fitting", f"{record.method}, on {split.X_train.shape[1]:,} features")
            yield
        elif encoder is not None:
            say("Encoder", f"{encoder.model}, to be tuned on {len(split.y_train):,} texts")
            yield
            say("Tuning", str(encoder.tuning_))

    try:
        with warnings.catch_warnings():
            # Its advice is for programmers. The record has the fact, and the commands advise.
            warnings.simplefilter("ignore", ConvergenceWarning)
            verbose = sys.stderr.isatty()
            fitted = fit(
                method, split, encoder, costs=record.costs, verbose=verbose, watch=announce
            )
        family, split = fitted.family, fitted.split
        estimate, held = _held_out(family, split, bool(method.params.get("class_weight")))
    except (TypeError, ValueError) as why:
        raise InputError(f"{record.method} cannot be fitted to these rows: {why}") from why

    has_features = data.kind in ("table", "text") and not method.raw
    features = fitted.features(features) if has_features else None
    seen = Seen.of(data, features, book_rows(data)[0])
    model = Model(
        replace(record, width=split.X_train.shape[1], converged=family.converged),
        features,
        family.estimator,
        data.taxonomy,
        estimate,
        seen,
        _examples(family, data, split) if keep_examples else None,
    )
    return model, held


def _held_out(family: Savable, split: Split, by_class: bool) -> tuple[Estimate, pd.DataFrame]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # any refits would repeat the main fit's warnings
        found = family.held_out(split)
    label = split.y_train[found["cv_rows"]].astype(str)
    if family.has_probabilities:
        estimate = Estimate(found["cv_confidence"], found["cv_correct"], label)
    else:
        estimate = Estimate.from_scores(found, label, by_class)
    held = {"suggestion": found["cv_predicted"], "confidence": estimate.confidence.astype(float)}
    if (own := family.label_confidence()) is not None:
        held["label_confidence"] = own.astype(float)
    return estimate, pd.DataFrame(held, index=found["cv_rows"])


def _examples(family: Savable, data: Dataset, split: Split) -> list[str] | None:
    if not family.finds_nearest(split.X_train):
        warnings.warn("No examples are kept: this kernel cannot find the nearest.", stacklevel=2)
        return None
    texts = [*row_texts(data), *book_rows(data)[0]]
    return [f"{label}: {text}" for label, text in zip(split.y_train, texts, strict=True)]
