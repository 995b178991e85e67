"""One flat linear fit against `LogisticRegression`, which minimises the same objective."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from coverleaf.bench.studies import ResultRow
from coverleaf.bench.workflow.running.measure import isolated_fit
from coverleaf.kernel import KernelLogistic
from coverleaf.pipeline.split import Split

SLACK = 1e-5  # a peer may end this share above the goal, for its rounding

MeasuredFit = tuple[Any, dict[str, float]]  # a model, and what was measured of it


def race(
    dataset: str,
    splits: list[Split],
    variance: float,
    solvers: Sequence[str] = ("lbfgs", "newton-cg", "saga"),
) -> Iterator[ResultRow]:
    """The goal is the lowest objective that any solver reaches at its default tolerance.

    A solver that stops short is tightened until it gets there too, or is already slower than one
    that did. Both sides compute in single precision, and neither has an intercept, which they
    treat differently.
    """
    for split in splits:
        X, y = split.X_train.astype(np.float32), split.y_train
        peer = LogisticRegression(C=variance, fit_intercept=False, max_iter=5000)
        peer.set_params(random_state=split.seed)
        fits = {solver: _fit(clone(peer).set_params(solver=solver), X, y) for solver in solvers}
        goal = min(measured["objective"] for _, measured in fits.values())
        to_beat = np.inf
        for solver in sorted(fits, key=lambda solver: fits[solver][1]["objective"]):
            fits[solver] = tightened(fits[solver], X, y, goal * (1 + SLACK), to_beat)
            to_beat = min(to_beat, fits[solver][1]["fit_seconds"])

        for tol in 10.0 ** -np.arange(2, 10, 0.5):
            ours = KernelLogistic(kernel="linear", variance=variance, intercept_variance=0, tol=tol)
            if ours.fit(X, y).objective_ <= goal:
                break
        else:
            raise RuntimeError(f"Our objective stays at {ours.objective_}, above {goal}.")
        ours, measured = isolated_fit(ours, X, y, "kernel")
        fits["flat-fit"] = ours, measured | {"objective": ours.objective_}

        for method, (model, measured) in fits.items():
            accuracy = 100 * model.score(split.X_test, split.y_test)
            scores = {"accuracy": accuracy, "error": 100 - accuracy}
            for metric, value in (measured | scores).items():
                yield dataset, method, split.seed, metric, value


def tightened(fit: MeasuredFit, X: Any, y: np.ndarray, goal: float, seconds: float) -> MeasuredFit:
    """Refit with ever smaller tolerances, until a fit reaches `goal` or takes over `seconds`."""
    peer, measured = fit
    while measured["objective"] > goal and measured["fit_seconds"] < seconds and peer.tol > 1e-9:
        peer, measured = _fit(clone(peer).set_params(tol=peer.tol / 10**0.5), X, y)
    return peer, measured


def _fit(peer: LogisticRegression, X: Any, y: np.ndarray) -> MeasuredFit:
    peer, measured = isolated_fit(peer, X, y)
    return peer, measured | {"objective": objective(peer, X, y)}


def objective(peer: LogisticRegression, X: Any, y: np.ndarray) -> float:
    """Φ of a multinomial fit: the negative log likelihood plus ‖w‖²/2C."""
    weights = peer.coef_.astype(float)
    log_proba = log_softmax(X @ weights.T, axis=1)
    likelihood = log_proba[np.arange(len(y)), np.searchsorted(peer.classes_, y)].sum()
    return float(np.sum(weights**2) / (2 * peer.C) - likelihood)
