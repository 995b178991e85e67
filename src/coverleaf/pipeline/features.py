"""From a data set and a choice of rows to a split: its features, folds and weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.preprocessing import FunctionTransformer

from coverleaf.datasets.columns import TableFeatures
from coverleaf.datasets.dataset import Dataset
from coverleaf.datasets.splits import make_folds
from coverleaf.datasets.text import TextFeatures, count_features
from coverleaf.pipeline.guarantee import learned_from
from coverleaf.pipeline.recipes import choose_recipe
from coverleaf.pipeline.specs import FeatureSpec
from coverleaf.pipeline.split import Split


def make_split(
    data: Dataset,
    spec: FeatureSpec,
    train: np.ndarray,
    test: np.ndarray,
    folds: int,
    seed: int,
    embedded: Mapping[str, np.ndarray] | None = None,
) -> tuple[Split, Any]:
    """The split, and the transformer that was fitted on its training rows. `test` may be empty."""
    features = _features(data, spec, train, seed)
    raw_train, raw_test = _rows(data, train), _rows(data, test)
    X_train = features.fit_transform(raw_train)
    groups = None if data.groups is None else data.groups[train]
    split = Split(
        seed=seed,
        train_rows=train,
        test_rows=test,
        X_train=X_train,
        y_train=data.y[train],
        X_test=features.transform(raw_test) if len(test) else X_train[:0],
        y_test=data.y[test],
        folds=make_folds(data.y[train], groups, folds, seed),
        taxonomy=data.taxonomy,
        raw=(raw_train, raw_test) if data.kind == "table" else None,
        learned=learned_from(data, features, raw_test),
    )
    return split, features


def _rows(data: Dataset, rows: np.ndarray) -> Any:
    return data.X.iloc[rows] if data.kind == "table" else data.X[rows]


def _features(data: Dataset, spec: FeatureSpec, train: np.ndarray, seed: int) -> Any:
    if data.kind == "table":
        return TableFeatures(scale=spec.scale, ranges=spec.ranges)
    if data.kind == "text":
        recipe = spec.recipe
        if recipe == "auto":
            recipe, _ = choose_recipe(data.X[train], data.y[train], seed)
        return TextFeatures(recipe, spec.language)
    return count_features() if data.kind == "counts" else FunctionTransformer()
