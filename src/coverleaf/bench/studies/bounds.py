"""How often each risk bound fails, on distributions whose risk is known exactly.

Rows are drawn from a finite population with a known chance of each label at each member, so a
machine's true risk is a sum over the population, not an estimate.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.covering import PacBayesSCMCV, SetCoveringMachineCV
from coverleaf.covering.rules.rule import SHAPES
from coverleaf.datasets.dataset import Dataset
from coverleaf.pipeline import learner
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.specs import FeatureSpec, MethodSpec

Rows = Iterator[tuple[str, str, int, str, float]]
Outcomes = dict[str, list[tuple[float, float]]]  # by bound: its value, or NaN if void, and the risk
_SIDE, _MEMBERS = 32, 2000
_RANGES = FeatureSpec(ranges={"dose": [0, 1], "age": [0, 100]})


def simulate(trials: int = 1000, rows: int = 200, delta: float = 0.05, seed: int = 0) -> Rows:
    """Fit every machine to `trials` fresh samples of each distribution, and count failures."""
    points, distributions = lattice()
    for name, chance in distributions.items():
        outcomes: Outcomes = defaultdict(list)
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
        yield from _tally(name, outcomes, delta)


def simulate_pipeline(
    trials: int = 300, rows: int = 200, delta: float = 0.05, seed: int = 0
) -> Rows:
    """The same from a raw table, by the steps of `coverleaf fit`, which may also void a bound."""
    table, distributions = patients()
    train = np.arange(rows)
    for name, chance in distributions.items():
        outcomes: Outcomes = defaultdict(list)
        labels = np.array(list("abc"[: chance.shape[1]]))
        for trial in range(trials):
            random = np.random.default_rng([seed, trial])
            drawn = random.integers(len(table), size=rows)
            y = labels[random.multinomial(1, chance[drawn]).argmax(axis=1)]
            data = Dataset(table.iloc[drawn], y, "table")
            split, features = make_split(data, _RANGES, train, train[:0], 3, trial)
            coded = features.transform(table)
            for machine, method in _methods(delta, len(labels)).items():
                own = learner.rows_for(method, split)
                search = learner.build(method, own).fit(own.X_train, own.y_train)
                model = learner.finish(search, method, own)
                said = model.predict(table if method.raw else coded)
                risk = 1 - chance[said[:, None] == labels].mean()
                outcomes[machine].append((np.nan if model.void_ else model.risk_bound(delta), risk))
        yield from _tally(name, outcomes, delta)


def _tally(distribution: str, outcomes: Outcomes, delta: float) -> Rows:
    for method, pairs in outcomes.items():
        bounds, risks = np.transpose(pairs)
        given = bounds[~np.isnan(bounds)]
        metrics = {
            "trials": len(pairs),
            "void": len(pairs) - len(given),
            "failures": (risks > bounds).sum(),
            "delta": delta,
            "mean_risk": 100 * risks.mean(),
        } | ({"mean_bound": 100 * given.mean()} if len(given) else {})
        for metric, value in metrics.items():
            yield distribution, method, 0, metric, float(value)


def lattice() -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Equally likely points in the unit square, and each distribution's P(y = 1) at each."""
    points = (np.indices((_SIDE, _SIDE)).reshape(2, -1).T + 0.5) / _SIDE
    near = [np.linalg.norm(points - centre, axis=1) < 0.27 for centre in ([0.3, 0.3], [0.7, 0.7])]
    return points, {
        "two discs": np.where(near[0] | near[1], 0.95, 0.05),
        "noisy slope": points[:, 0],
    }


def patients() -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """A made-up population with gaps, in which one member in five has a ward of their own.

    Each distribution gives the chance of each label, members by labels.
    """
    random = np.random.default_rng(0)
    wards = np.array(["east", "west", None, "own"])
    ward = random.choice(wards, _MEMBERS, p=[0.4, 0.3, 0.1, 0.2])
    is_east, is_own = ward == "east", ward == "own"
    ward[is_own] = [f"ward {member}" for member in np.flatnonzero(is_own)]
    dose = np.where(random.random(_MEMBERS) < 0.15, np.nan, 0.8 * random.integers(2, size=_MEMBERS))
    age = np.where(random.random(_MEMBERS) < 0.1, np.nan, random.integers(45, 56, size=_MEMBERS))
    at_risk = np.isnan(dose) | (age > 52)
    return pd.DataFrame({"dose": dose, "age": age, "ward": ward}), {
        "rare levels": np.eye(2)[np.where(is_east, 0, 1)],
        "telling gaps": 0.1 + 0.8 * np.eye(2)[(at_risk & ~is_own).astype(int)],
        "three classes": 0.05 + 0.85 * np.eye(3)[np.where(is_east, 0, 1 + at_risk)],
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


def _methods(delta: float, classes: int) -> dict[str, MethodSpec]:
    """Rules of each shape and bound on the raw table, and for two classes balls on its coding."""
    by_bound = {"select_by": "bound", "delta": delta}
    rules: dict[str, dict[str, Any]] = {shape: {"shapes": shape} for shape in SHAPES}
    rules |= {"bound": by_bound, "holdout": {"holdout": 0.5}}
    methods = {
        f"rules-{name}": MethodSpec(
            "coverleaf.RuleMachineCV", params=params | {"max_conditions": 4}, raw=True
        )
        for name, params in rules.items()
    }
    if classes > 2:
        return methods
    grid = {"penalties": (1.0, 4.0), "max_balls": 4} | by_bound
    scm, pac_bayes = "coverleaf.SetCoveringMachineCV", "coverleaf.PacBayesSCMCV"
    return methods | {
        "scm-row": MethodSpec(scm, params=grid | {"radius": "row"}),
        "scm-pb": MethodSpec(pac_bayes, params=grid | {"margins": (0.1,)}),
        "scm-holdout": MethodSpec(scm, params=grid | {"holdout": 0.5, "select_by": "cv"}),
        # It chooses among levels that the rows gave, so its bound must come out void.
        "scm-subsets": MethodSpec(
            "coverleaf.SetCoveringMachine", params={"holdout": 0.5, "max_features": 40}
        ),
    }
