"""The training rows, as the search and the bounds see them: weights, held-out rows and folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold, PredefinedSplit, check_cv
from sklearn.utils import check_array, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_non_negative


@dataclass(frozen=True)
class Sample:
    """All m rows, and which of them the search may see."""

    X: np.ndarray  # (m, features), or (m, m) distances
    y: np.ndarray  # (m,) class numbers
    n_classes: int
    weight: np.ndarray  # (m,) sample weights; 0 on held-out rows
    cost: np.ndarray  # (m,) sample weights times class weights
    search: np.ndarray  # the rows that the search sees, in the order that breaks ties
    held_out: np.ndarray  # the rows kept back for a hold-out bound
    seed: int  # of the subsample of centres
    class_costs: np.ndarray  # (n_classes,) the class weights
    stakes: np.ndarray | None  # (m,) `cost` with the held-out rows' too; None if all are alike

    @property
    def is_held_out(self) -> np.ndarray:
        """(m,) flags."""
        return np.isin(np.arange(len(self.y)), self.held_out)

    @property
    def targets(self) -> range:
        """The classes that get a machine of their own, against the rest."""
        return range(1, 2) if self.n_classes == 2 else range(self.n_classes)


def check_labels(labels: Any) -> None:
    """scikit-learn's own check fails on pd.NA with a TypeError."""
    if labels is not None and np.any(pd.isna(np.asarray(labels))):
        raise ValueError("y has missing labels (NaN or NA).")


def read_sample(
    X: np.ndarray, labels: np.ndarray, weight: Any, estimator: Any, holdout: float | None
) -> tuple[np.ndarray, Sample]:
    """The classes and the sample. Nothing that steers the search depends on the held-out rows."""
    check_classification_targets(labels)
    classes, y = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y holds one class, {classes.tolist()[0]!r}; two or more are needed.")
    class_weight, random = estimator.class_weight, check_random_state(estimator.random_state)
    held_out = np.empty(0, dtype=np.intp)
    if holdout is not None:
        # Not stratified: the binomial tail needs a split that has not looked at the labels.
        count = min(max(round(holdout * len(y)), 1), len(y) - 1)
        held_out = np.sort(random.permutation(len(y))[:count])
    given = _read_weights(weight, len(y))
    weight = given.copy()
    weight[held_out] = 0.0
    if isinstance(class_weight, str):
        totals = np.bincount(y, weight)
        costs = np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
    else:
        costs = _read_costs(class_weight or {}, classes.tolist())
    cost, stakes = weight * costs[y], given * costs[y]
    search = np.flatnonzero(cost > 0)
    if not len(search):
        raise ValueError("Every row that the search may use has zero weight.")
    seed = random.randint(2**31 - 1)
    uneven = stakes / cost.max() if np.ptp(stakes) else None
    return classes, Sample(X, y, len(classes), weight, cost, search, held_out, seed, costs, uneven)


def _read_costs(given: dict[Any, float], classes: list[Any]) -> np.ndarray:
    """scikit-learn's own reader takes the label "1" for the number 1, and misses its weight."""
    # A fold may lack a class, so a stray label counts as a slip only if some class has no weight.
    if (stray := given.keys() - classes) and classes - given.keys():
        raise ValueError(f"class_weight names {stray.pop()!r}, but the classes are {classes}.")
    costs = np.array([given.get(label, 1) for label in classes], dtype=float)
    if not (np.isfinite(costs) & (costs >= 0)).all():
        raise ValueError("Class weights must be finite, and not negative.")
    return costs


def _read_weights(given: Any, rows: int) -> np.ndarray:
    if given is None or isinstance(given, Real):
        given = np.full(rows, 1 if given is None else given)
    weight = check_array(
        given, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight"
    )
    if weight.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weight.shape}, but there are {rows} rows.")
    check_non_negative(weight, "`sample_weight`")
    return weight


def fold_costs(
    sample: Sample, cv: Any, groups: Any, *, shuffle: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cost (folds, m) among the training rows and among the test rows of each fold."""
    m = len(sample.y)
    rows = np.delete(np.arange(m), sample.held_out)
    if len(rows) < 2:
        return sample.cost[None], sample.cost[None]
    if len(rows) < m and isinstance(cv, Iterable | PredefinedSplit):
        # Ready-made folds may have been stratified on the held-out rows' labels.
        cv = max(check_cv(cv).get_n_splits(), 2)
    if shuffle and isinstance(cv, int | np.integer):
        rows = np.random.default_rng(sample.seed).permutation(rows)
        if groups is not None:
            cv = GroupKFold(min(int(cv), len(np.unique(np.asarray(groups)[rows]))))
    if isinstance(cv, int | np.integer) and np.bincount(sample.y[rows]).max() < cv:
        cv = KFold(min(int(cv), len(rows)))
    splitter = check_cv(cv, sample.y[rows], classifier=True)
    groups = None if groups is None else np.asarray(groups)[rows]
    train, test = [], []
    for fit, held in splitter.split(sample.X[rows], sample.y[rows], groups):
        train.append(np.bincount(rows[fit], minlength=m) * sample.cost)
        test.append(np.bincount(rows[held], minlength=m) * sample.cost)
    if not np.any(test):
        raise ValueError("cv gave no test row of non-zero weight.")
    return np.array(train), np.array(test)
