"""Fit kernel logistic regression to rows whose label is a set of classes.

Each row's target is a distribution over its set: Seeger's soft target. A row with several codes
shares it evenly. An open row shares it as a first model of the other rows expects, which is one
step of EM. So it teaches its branch of the tree, and leaves the choice within it as it was.
"""

import inspect
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from coverleaf.kernel import KernelLogistic, KernelLogisticCV
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split
from coverleaf.rows.label_sets import Codes, LabelSets

BLOCK = 1 << 22  # probabilities that are held at once


def takes_sets(method: MethodSpec) -> bool:
    """Whether it can learn from a row that has no one class. A tuner and a grid's scorer cannot."""
    is_kernel = resolve(method.maker) is KernelLogisticCV
    return is_kernel and not method.tune and method.grid is None


def fit_to_sets(model: Any, split: Split, sets: LabelSets) -> None:
    """Fit `model`, which was built for this split. `sets` are those of its coded rows."""
    assert split.taxonomy is not None
    X, count = split.X_train, len(split.y_train)
    weights = np.ones(count) if split.weights is None else split.weights
    of_book = [(label,) for label in split.y_train[len(sets.classes) :].tolist()]
    even = _even_shares([*sets.classes, *of_book], split.taxonomy.labels)
    is_open = np.append(sets.is_open, np.zeros(len(of_book), bool))
    folds = [(fit, held[~is_open[held]]) for fit, held in split.folds if not is_open[held].all()]
    if sets.is_several.any() and isinstance(model, KernelLogisticCV):
        model.set_params(calibrate=True)  # the share of one code understates its chance to be right
    if is_open.any():
        _fit_with_open_rows(model, X, even, weights, is_open, folds)
    elif isinstance(model, KernelLogisticCV):
        model._fit(X, even, weights, any_of=True)
    else:
        model.fit(X, even, weights)


def _fit_with_open_rows(
    model: Any, X: Any, even: Any, weights: np.ndarray, is_open: np.ndarray, folds: list
) -> None:
    """`even` has each row's even shares, and `folds` hold out no open row."""
    known, unknown = np.flatnonzero(~is_open), np.flatnonzero(is_open)
    first = clone(model)
    if isinstance(model, KernelLogisticCV):
        place = np.cumsum(~is_open) - 1
        # Uncalibrated, since a fit to its own probabilities leaves a model as it is.
        first.set_params(calibrate=False)
        first.set_params(cv=[(place[fit[~is_open[fit]]], place[held]) for fit, held in folds])
    first.fit(X[known], even[known], weights[known])
    in_order = np.argsort(np.append(known, unknown))
    targets = sparse.vstack([even[known], _expected(first, X[unknown], even[unknown])], "csr")
    final = X, targets[in_order], weights
    if not isinstance(model, KernelLogisticCV):
        model.fit(*final)
        return

    # An open row's target carries the labels of the rows that the first model saw. So each fold
    # gets its own copy of the open rows, with targets from a first model of that fold alone.
    rows, shares, cv = [np.arange(len(is_open))], [even], []
    for fit, held in folds:
        if not np.isin(held, known[first.held_out_.rows]).any():
            continue  # enough rows were held out without this fold
        taught, copied = fit[~is_open[fit]], fit[is_open[fit]]
        teacher = _as_learned(first).fit(X[taught], even[taught], weights[taught])
        cv.append((np.append(taught, sum(map(len, rows)) + np.arange(len(copied))), held))
        rows.append(copied)
        shares.append(_expected(teacher, X[copied], even[copied]))
    every = np.concatenate(rows)
    model.set_params(cv=cv)
    model._fit(X[every], sparse.vstack(shares, "csr"), weights[every], final=final, any_of=True)


def _even_shares(sets: Sequence[Codes], classes: np.ndarray) -> sparse.csr_array:
    """(rows, classes), with each row's 1 spread over its set."""
    column = {label: place for place, label in enumerate(classes.tolist())}
    sizes = np.array([len(codes) for codes in sets])
    columns = np.fromiter(map(column.__getitem__, chain.from_iterable(sets)), np.int32)
    parts = np.repeat(1 / sizes, sizes), columns, np.append(0, np.cumsum(sizes))
    return sparse.csr_array(parts, (len(sets), len(classes))).sorted_indices()


def _expected(model: Any, X: Any, even: Any) -> Any:
    """The model's probability of each class, given that the row has one of those in `even`."""
    blocks, step = [even[:0]], max(1, BLOCK // even.shape[1])
    for start in range(0, even.shape[0], step):
        proba = model.predict_proba(X[start : start + step]) + 1e-30
        shares = sparse.csr_array(even[start : start + step].multiply(proba))
        blocks.append(sparse.diags_array(1 / shares.sum(axis=1)) @ shares)
    return sparse.vstack(blocks, "csr")


def _as_learned(model: KernelLogisticCV) -> KernelLogistic:
    """An unfitted model with the kernel that this one learned."""
    accepted = inspect.signature(KernelLogistic).parameters
    given = {
        name: value for name, value in model.get_params(deep=False).items() if name in accepted
    }
    learned = {"kernel": model.kernel_, "variance": model.variance_, "width": model.width_}
    return KernelLogistic(**given).set_params(**learned)
