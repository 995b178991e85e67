"""Learn a whole pipeline from all of a data set's rows."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.isotonic import IsotonicRegression

from coverleaf.datasets.dataset import Dataset
from coverleaf.errors import InputError
from coverleaf.pipeline import learner, predictions
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.model import Model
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
) -> Model:
    """`about` says how the rows were read, and names the method. `say` is told of each stage."""
    rows = np.arange(len(data.y))
    split, features = make_split(data, spec, rows, rows[:0], min(FOLDS, len(rows)), seed)
    say("Recipe", getattr(features, "recipe", ""))
    try:
        split = learner.rows_for(method, split)
        say("Fitting", f"{about['method']}, on {split.X_train.shape[1]:,} features")
        search = learner.build(method, split)
        if "verbose" in search.get_params(deep=False):
            search.set_params(verbose=True)
        search.fit(split.X_train, split.y_train, **learner.fit_params(split))
        estimator = learner.finish(search, method, split)
        held_out = _held_out(estimator, split)
    except (TypeError, ValueError) as why:
        raise InputError(f"{about['method']} cannot be fitted to these rows: {why}") from why

    about = about | {"rows": len(rows), "kind": data.kind, "width": split.X_train.shape[1]}
    if hasattr(estimator, "balls_") and not method.raw:
        about["centres"] = _centres(estimator, data.X)
    is_used = data.kind in ("table", "text") and not method.raw
    return Model(about, features if is_used else None, estimator, data.taxonomy, held_out)


def _held_out(estimator: Any, split: Split) -> dict[str, np.ndarray]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # these refits would repeat the main fit's warnings
        found = predictions.held_out(estimator, split)
    confidence, correct = found["cv_confidence"], found["cv_correct"]
    if hasattr(estimator, "predict_proba"):
        return {"confidence": confidence, "correct": correct}
    # One imagined mistake at the top keeps a few lucky rows from claiming certainty.
    curve = IsotonicRegression().fit(np.append(confidence, confidence.max()), np.append(correct, 0))
    lead, chance = curve.X_thresholds_, curve.y_thresholds_
    confidence = np.interp(confidence, lead, chance)
    return {"confidence": confidence, "correct": correct, "lead": lead, "chance": chance}


def _centres(estimator: Any, table: pd.DataFrame) -> dict[str, str]:
    """The row at each ball's centre, in the table's own units rather than scaled and one-hot."""

    def spell(value: Any) -> str:
        return value if isinstance(value, str) else "missing" if pd.isna(value) else f"{value:.10g}"

    return {
        str(row): ", ".join(f"{name}={spell(value)}" for name, value in table.iloc[row].items())
        for row in sorted({ball.row for ball in estimator.balls_})
    }
