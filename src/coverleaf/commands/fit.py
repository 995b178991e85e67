"""`fit`: learn a whole pipeline from all of a table's rows, and save it."""

import warnings
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.isotonic import IsotonicRegression

from coverleaf.bench.config import checked, load, require
from coverleaf.commands import training
from coverleaf.commands.show import held_out_summary
from coverleaf.datasets.columns import TableFeatures
from coverleaf.datasets.dataset import Dataset
from coverleaf.datasets.splits import make_folds
from coverleaf.datasets.tables import load_table
from coverleaf.datasets.tables.libsvm import is_libsvm
from coverleaf.datasets.text import TextFeatures
from coverleaf.errors import InputError
from coverleaf.pipeline import learner, predictions
from coverleaf.pipeline.model import ESTIMATORS, Model
from coverleaf.pipeline.recipes import choose_recipe
from coverleaf.pipeline.split import Split

FOLDS = 5


def fit(args: Namespace) -> None:
    _check_destination(args.out, args.table)
    data = load_table(args.table, **training.reader_options(args))
    training.describe(data)
    name, method = _method(args, data)
    features = _features(data, training.feature_options(args, data), args.seed)
    X = data.X if features is None else features.fit_transform(data.X)
    rows = np.arange(len(data.y))
    folds = make_folds(data.y, data.groups, min(FOLDS, len(rows)), args.seed)
    split = Split(args.seed, rows, rows[:0], X, data.y, X[:0], data.y[:0], folds, data.taxonomy)

    training.show_field("Fitting", f"{name}, on {X.shape[1]:,} features")
    try:
        search = learner.build(method, split)
        if "verbose" in search.get_params(deep=False):
            search.set_params(verbose=True)
        estimator = learner.chosen(search.fit(X, data.y))
        held_out = _held_out(estimator, split)
    except (TypeError, ValueError) as why:
        raise InputError(f"{name} cannot be fitted to these rows: {why}") from why

    about = {
        "method": name,
        "file": args.table.name,
        "rows": len(rows),
        "kind": data.kind,
        "width": X.shape[1],
        "target": None if is_libsvm(args.table) else args.target,
        "text": args.text,
        "missing": args.missing,
        "has_names": bool(args.names or args.names_file),
    }
    if hasattr(estimator, "balls_"):
        about["centres"] = _centres(estimator, data.X)
        if data.groups is not None:
            estimator.void_guarantee("the rows are grouped, so they are not independent draws")
        elif "grid" in method:
            estimator.void_guarantee("a grid search chose its parameters on the training rows")
        elif reason := getattr(features, "fitted_on_rows_", None):
            estimator.void_guarantee(reason)
    model = Model(about, features, estimator, data.taxonomy, held_out)
    model.save(args.out)
    training.show_field("Held out", held_out_summary(model))
    training.show_field("Saved", str(args.out))


def _check_destination(out: Path, table: Path) -> None:
    """A fit may take long, so a model that could not be saved is refused before it."""
    if out.is_dir():
        raise InputError(f"--out {out} is a folder; name the model file")
    if out.exists() and table.exists() and out.samefile(table):
        raise InputError(f"--out {out} would replace the table")
    out.parent.mkdir(parents=True, exist_ok=True)


def _method(args: Namespace, data: Dataset) -> tuple[str, dict[str, Any]]:
    methods = checked(load(args.configfile))["methods"]
    ours = {f"coverleaf.{name}" for name in ESTIMATORS}
    savable = [name for name, method in methods.items() if method.get("make") in ours]
    linear = "hierarchical" if training.has_hierarchy(data) else "flat"
    name = args.method or ("kernel-logistic" if data.kind == "table" else linear)
    if name in methods and name not in savable:
        raise InputError(f"only Coverleaf's own estimators can be saved; {name} is for `compare`")
    require([name], savable, "there is no method")
    if data.kind != "table" and "KernelLogistic" not in methods[name]["make"]:
        raise InputError(f"{name} needs a table; for text or sparse rows use flat or hierarchical")
    if name == "hierarchical" and data.taxonomy is None:
        raise InputError("hierarchical needs --prefix-codes, --levels or --parents")
    return name, methods[name]


def _features(
    data: Dataset, options: dict[str, Any], seed: int
) -> TableFeatures | TextFeatures | None:
    if data.kind != "text":
        return TableFeatures(**options) if data.kind == "table" else None
    recipe = options["features"]
    if recipe == "auto":
        recipe, _ = choose_recipe(data.X, data.y, seed)
    training.show_field("Recipe", recipe)
    return TextFeatures(recipe)


def _held_out(estimator: Any, split: Split) -> dict[str, np.ndarray]:
    # A fold may take the other class's only row with it. Its rows then count as mistakes.
    folds = [fold for fold in split.folds if len(set(split.y_train[fold[0]])) > 1]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # these refits would repeat the main fit's warnings
        found = predictions.held_out(estimator, replace(split, folds=folds))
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
        str(row): training.some(f"{name}={spell(value)}" for name, value in table.iloc[row].items())
        for row in sorted({ball.row for ball in estimator.balls_})
    }
