"""Learn a whole pipeline from all of a data set's rows."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.isotonic import IsotonicRegression

from coverleaf.datasets.dataset import Dataset
from coverleaf.errors import InputError
from coverleaf.pipeline import learner, predictions
from coverleaf.pipeline.features import book_rows, make_split
from coverleaf.pipeline.model import Model
from coverleaf.pipeline.records import column_record, digests, row_texts
from coverleaf.pipeline.specs import FeatureSpec, MethodSpec
from coverleaf.pipeline.split import Split

FOLDS = 5


def train(
    data: Dataset,
    spec: FeatureSpec,
    method: MethodSpec,
    about: dict[str, Any],
    seed: int,
    say: Callable[[str, str], None],
    keep_examples: bool = False,
) -> tuple[Model, pd.DataFrame]:
    """The model, and what cross-validation suggested for each row that it held out.

    `about` says how the rows were read, and names the method. `say` is told of each stage.
    """
    rows = np.arange(len(data.y))
    split, features = make_split(data, spec, rows, rows[:0], min(FOLDS, len(rows)), seed)
    say("Recipe", getattr(features, "recipe", ""))
    try:
        split = learner.rows_for(method, split)
        say("Fitting", f"{about['method']}, on {split.X_train.shape[1]:,} features")
        search = learner.build(method, split)
        if "verbose" in search.get_params(deep=False):
            search.set_params(verbose=sys.stderr.isatty())
        search.fit(split.X_train, split.y_train, **learner.fit_params(split))
        estimator = learner.finish(search, method, split)
        held_out, held = _held_out(estimator, split)
    except (TypeError, ValueError) as why:
        raise InputError(f"{about['method']} cannot be fitted to these rows: {why}") from why

    about = about | {"rows": len(rows), "kind": data.kind, "width": split.X_train.shape[1]}
    about |= column_record(data)
    is_used = data.kind in ("table", "text") and not method.raw
    model = Model(
        about,
        features if is_used else None,
        estimator,
        data.taxonomy,
        held_out,
        digests(data.X, data.extra),
        _examples(estimator, data, split) if keep_examples else None,
    )
    return model, held


def _held_out(estimator: Any, split: Split) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # these refits would repeat the main fit's warnings
        found = predictions.held_out(estimator, split)
    confidence, correct = found["cv_confidence"], found["cv_correct"]
    kept = {"confidence": confidence, "correct": correct}
    if not hasattr(estimator, "predict_proba"):
        # One imagined mistake at the top keeps a few lucky rows from claiming certainty.
        curve = IsotonicRegression().fit([*confidence, confidence.max()], [*correct, 0])
        kept |= {"lead": curve.X_thresholds_, "chance": curve.y_thresholds_}
        kept["confidence"] = np.interp(confidence, kept["lead"], kept["chance"])
    held = {"suggestion": found["cv_predicted"], "confidence": kept["confidence"].astype(float)}
    if hasattr(estimator, "held_out_"):
        held["label_confidence"] = estimator.held_out_.own.astype(float)
    return kept, pd.DataFrame(held, index=found["cv_rows"])


def _examples(estimator: Any, data: Dataset, split: Split) -> list[str] | None:
    try:
        estimator.similar_rows(split.X_train[:1])
    except ValueError:
        warnings.warn("No examples are kept: this kernel cannot find the nearest.", stacklevel=2)
        return None
    texts = [*row_texts(data), *book_rows(data)[0]]
    return [f"{label}: {text}" for label, text in zip(split.y_train, texts, strict=True)]
