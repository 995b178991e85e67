"""One flat linear fit against `LogisticRegression`, which minimises the same objective."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from coverleaf.bench.measure import isolated_fit
from coverleaf.bench.split import Split
from coverleaf.kernel import KernelLogistic


def race(
    dataset: str,
    splits: list[Split],
    variance: float,
    solvers: Sequence[str] = ("lbfgs", "newton-cg", "saga"),
) -> Iterator[tuple[str, str, int, str, float]]:
    """Each solver runs to its default tolerance. Ours must reach the lowest of their objectives.

    Both sides compute in single precision, and neither has an intercept, which they treat
    differently.
    """
    for split in splits:
        X, y = split.X_train.astype(np.float32), split.y_train
        fits = {}
        for solver in solvers:
            peer = LogisticRegression(C=variance, solver=solver, fit_intercept=False, max_iter=5000)
            peer.set_params(random_state=split.seed)
            peer, measured = isolated_fit(peer, X, y)
            fits[solver] = peer, measured | {"objective": objective(peer, X, y)}
        goal = min(measured["objective"] for _, measured in fits.values())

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
            for metric, value in (
                measured | {"accuracy": accuracy, "error": 100 - accuracy}
            ).items():
                yield dataset, method, split.seed, metric, value


def objective(peer: LogisticRegression, X: Any, y: np.ndarray) -> float:
    """Φ of a multinomial fit: the negative log likelihood plus ‖w‖²/2C."""
    weights = peer.coef_.astype(float)
    log_proba = log_softmax(X @ weights.T, axis=1)
    likelihood = log_proba[np.arange(len(y)), np.searchsorted(peer.classes_, y)].sum()
    return float(np.sum(weights**2) / (2 * peer.C) - likelihood)
