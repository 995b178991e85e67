"""Read a data set and make each repeat's split, folds and features."""

import json
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from sklearn.preprocessing import FunctionTransformer

from coverleaf.bench.fingerprint import checksum
from coverleaf.datasets.columns import TableFeatures
from coverleaf.datasets.dataset import Dataset
from coverleaf.datasets.splits import has_fixed_test, make_folds, split_rows
from coverleaf.datasets.text import TextFeatures, count_features
from coverleaf.errors import InputError
from coverleaf.files import atomic
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.recipes import choose_recipe
from coverleaf.pipeline.split import Split

# Every other key of a data set is an option of its reader.
_OURS = (
    *("reader", "options", "files", "path", "url", "sha256", "folder"),
    *("split", "features", "scale", "ranges"),
)


def prepare(spec: dict[str, Any], output: Path) -> None:
    """Write the list of splits to `output`, and a description of the data beside it."""
    entry = spec["entry"]
    for path, name in spec["fetched"].items():
        if checksum(Path(path)) != spec["checksums"][name]:
            raise InputError(f"{path} has changed since its download. Delete it and run again.")
    options = {key: value for key, value in entry.items() if key not in _OURS}
    data = resolve(spec["reader"])(*map(Path, spec["files"]), **options, **entry.get("options", {}))

    splits, recipes, void = [], set(), None
    for seed in spec["repeats"]:
        train, test = split_rows(data, seed, **entry.get("split", {}))
        features = _features(data, entry, train, seed)
        groups = None if data.groups is None else data.groups[train]
        split = Split(
            seed=seed,
            train_rows=train,
            test_rows=test,
            X_train=features.fit_transform(_rows(data, train)),
            y_train=data.y[train],
            X_test=features.transform(_rows(data, test)),
            y_test=data.y[test],
            folds=make_folds(data.y[train], groups, spec["folds"], seed),
            taxonomy=data.taxonomy,
        )
        splits.append(split)
        recipes.add(getattr(features, "recipe", ""))
        void = void or _void(data, features)

    description = {
        "kind": data.kind,
        "rows": len(data.y),
        "train_rows": len(splits[0].y_train),
        "features": splits[0].X_train.shape[1],
        "classes": len(np.unique(data.y) if data.taxonomy is None else data.taxonomy.labels),
        "nodes": None if data.taxonomy is None else data.taxonomy.n_nodes,
        "repeats": len(splits),
        "fixed_test": has_fixed_test(data),
        "void": void,
        "recipes": sorted(recipes - {""}),
        "notes": list(data.notes),
        "checksums": spec["checksums"],
    }
    with atomic(output.with_suffix(".json")) as scratch:
        scratch.write_text(json.dumps(description), encoding="utf-8")
    with atomic(output) as scratch:
        joblib.dump(splits, scratch)


def _rows(data: Dataset, rows: np.ndarray) -> Any:
    return data.X.iloc[rows] if data.kind == "table" else data.X[rows]


def _features(data: Dataset, entry: dict[str, Any], train: np.ndarray, seed: int) -> Any:
    if data.kind == "table":
        scale = entry.get("scale", "range" if "ranges" in entry else "none")
        return TableFeatures(scale=scale, ranges=entry.get("ranges"))
    if data.kind == "text":
        recipe = entry.get("features", "auto")
        if recipe == "auto":
            recipe, _ = choose_recipe(data.X[train], data.y[train], seed)
        return TextFeatures(recipe=recipe)
    return count_features() if data.kind == "counts" else FunctionTransformer()


def _void(data: Dataset, features: Any) -> str | None:
    """Why a risk bound is no guarantee on these features, if it is not."""
    if data.groups is not None or data.order is not None:
        return "the rows are grouped or ordered, so they are not independent draws"
    if data.kind in ("text", "counts"):
        return "the vocabulary and its weights were fitted on the training rows"
    return getattr(features, "fitted_on_rows_", None)
