"""How often each risk bound fails, on distributions whose risk is known exactly.

Rows are drawn from a finite lattice with a known chance of each label at each point, so a
machine's true risk is a sum over the lattice, not an estimate.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from coverleaf.covering import PacBayesSCMCV, SetCoveringMachineCV

_SIDE = 32


def simulate(
    trials: int = 1000, rows: int = 200, delta: float = 0.05, seed: int = 0
) -> Iterator[tuple[str, str, int, str, float]]:
    """Fit every machine to `trials` fresh samples of each distribution, and count failures."""
    points, distributions = lattice()
    for name, chance in distributions.items():
        outcomes = defaultdict(list)
        for trial in range(trials):
            random = np.random.default_rng([seed, trial])
            drawn = random.integers(len(points), size=rows)
            y = random.random(rows) < chance[drawn]
            for machine, estimator in _machines(delta).items():
                estimator.fit(points[drawn], y)
                risk = true_risk(estimator.predict(points), chance)
                for method, bound in estimator.risk_bounds(delta).items():
                    outcomes[f"{machine}/{method}"].append((bound, risk))
                if isinstance(estimator, PacBayesSCMCV):
                    risk = true_risk(estimator.vote_share(points), chance)
                    outcomes[f"{machine}/gibbs"].append((estimator.gibbs_risk_bound(delta), risk))
        for method, pairs in outcomes.items():
            bounds, risks = np.transpose(pairs)
            metrics = {
                "trials": trials,
                "failures": (risks > bounds).sum(),
                "delta": delta,
                "mean_bound": 100 * bounds.mean(),
                "mean_risk": 100 * risks.mean(),
            }
            for metric, value in metrics.items():
                yield name, method, 0, metric, float(value)


def lattice() -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Equally likely points in the unit square, and each distribution's P(y = 1) at each."""
    points = (np.indices((_SIDE, _SIDE)).reshape(2, -1).T + 0.5) / _SIDE
    near = [np.linalg.norm(points - centre, axis=1) < 0.27 for centre in ([0.3, 0.3], [0.7, 0.7])]
    return points, {
        "two discs": np.where(near[0] | near[1], 0.95, 0.05),
        "noisy slope": points[:, 0],
    }


def true_risk(says_one: np.ndarray, chance: np.ndarray) -> float:
    """The error rate of a classifier that says 1 with the given chance at each point."""
    return float(np.mean(chance + says_one * (1 - 2 * chance)))


def _machines(delta: float) -> dict[str, Any]:
    """One for each way to a bound. All choose their settings, which is what strains a bound."""
    grid: dict[str, Any] = {"penalties": (1.0, 4.0), "max_balls": 4, "delta": delta}
    by_bound: dict[str, Any] = grid | {"select_by": "bound"}
    return {
        "scm-row": SetCoveringMachineCV(radius="row", max_features=(1, None), **by_bound),
        "scm-pb": PacBayesSCMCV(margins=(0.1,), **by_bound),
        "scm-pb-fixed": PacBayesSCMCV(margins=(0.2,), refine=False, **by_bound),
        "scm-holdout": SetCoveringMachineCV(cv=3, holdout=0.5, **grid),
        "scm-tight": SetCoveringMachineCV(holdout=0.75, max_features=(1, None), **by_bound),
    }
