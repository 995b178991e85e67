"""How often each risk bound fails, on distributions whose risk is known exactly.

Rows are drawn from a finite population with a known chance of each label at each member, so a
machine's true risk is a sum over the population, not an estimate.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.bench.studies import ResultRow
from coverleaf.covering import PacBayesSCMCV, SetCoveringMachineCV
from coverleaf.covering.rules.rule import SHAPES
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.fitting import fit
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset

#: By bound, for each trial: its value or NaN if void, the risk, and whether it failed.
Trials = dict[str, list[tuple[float, float, bool]]]
_SIDE, _MEMBERS, _APPLICANTS = 32, 2000, 20_000


@dataclass(frozen=True)
class Source:
    """A population, and how its rows reach a training table."""

    table: pd.DataFrame
    chance: np.ndarray  # of each label, (members, labels)
    # How often each row is entered, given the rows' labels.
    copies: Callable[[np.random.Generator, np.ndarray], Any] | None = None
    class_weight: str | None = None
    times_the_rows: int = 1

    def draw(self, random: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
        """The members in a table, and their labels' numbers."""
        drawn = random.integers(len(self.table), size=rows * self.times_the_rows)
        y = random.multinomial(1, self.chance[drawn]).argmax(axis=1)
        entered = np.arange(len(y)).repeat(self.copies(random, y) if self.copies else 1)
        return drawn[entered], y[entered]


def simulate(
    trials: int = 1000, rows: int = 200, delta: float = 0.05, seed: int = 0
) -> Iterator[ResultRow]:
    """Fit every machine to `trials` fresh samples of each distribution, and count failures."""
    points, distributions = lattice()
    for name, chance in distributions.items():
        outcomes: Trials = defaultdict(list)
        for trial in range(trials):
            random = np.random.default_rng([seed, trial])
            drawn = random.integers(len(points), size=rows)
            y = random.random(rows) < chance[drawn]
            for machine, estimator in _machines(delta).items():
                estimator.fit(points[drawn], y)
                risk = true_risk(estimator.predict(points), chance)
                for method, bound in estimator.risk_bounds(delta).items():
                    outcomes[f"{machine}/{method}"].append((bound, risk, risk > bound))
                if isinstance(estimator, PacBayesSCMCV):
                    risk = true_risk(estimator.vote_share(points), chance)
                    bound = estimator.gibbs_risk_bound(delta)
                    outcomes[f"{machine}/gibbs"].append((bound, risk, risk > bound))
        yield from _tally(name, outcomes, delta)


def simulate_pipeline(
    trials: int = 300,
    rows: int = 200,
    delta: float = 0.05,
    seed: int = 0,
    distributions: Sequence[str] | None = None,
) -> Iterator[ResultRow]:
    """The same from a raw table, by the steps of `coverleaf fit`, which may also void a bound.

    `distributions` names some of the `sources`; by default all are tried.
    """
    known = sources()
    for name in distributions or known:
        source, outcomes = known[name], defaultdict[str, list](list)
        table, labels = source.table, np.array(list("abc"[: source.chance.shape[1]]))
        numbers = table.select_dtypes("number")
        spec = TableSpec(ranges={name: [0, 100 if name == "age" else 1] for name in numbers})
        for trial in range(trials):
            drawn, y = source.draw(np.random.default_rng([seed, trial]), rows)
            data, train = Dataset(table.iloc[drawn], labels[y], "table"), np.arange(len(y))
            split, features = make_split(data, spec, train, train[:0], 3, trial, distinct=True)
            coded = features.transform(table)
            for machine, method in _methods(delta, source).items():
                model = fit(method, split).estimator
                said = model.predict(table if method.raw else coded)
                whole, classes = _judge(model, said[:, None] == labels, source.chance, delta)
                outcomes[machine].append(whole)
                outcomes[f"{machine}/classes"].append(classes)
        yield from _tally(name, outcomes, delta)
        for machine, method in _methods(delta, source).items():
            if source.copies is None and "max_features" not in method.params:  # an honest sample
                withheld = sum(np.isnan(bound) for bound, _, _ in outcomes[machine])
                yield name, machine, 0, "refused", float(withheld)


def _judge(
    model: Any, says: np.ndarray, chance: np.ndarray, delta: float
) -> list[tuple[float, float, bool]]:
    """The outcome of the bound on the error, and of the classes' bounds.

    Those fail if any one does. Their value and risk are the rarest class's.
    """
    wrong, rarest = chance * ~says, chance.sum(axis=0).argmin()
    risk, missed = wrong.sum() / len(wrong), wrong.sum(axis=0) / chance.sum(axis=0)
    if model.void_:
        return [(np.nan, risk, False), (np.nan, missed[rarest], False)]
    bound, bounds = model.risk_bound(delta), np.array([*model.class_bounds(delta).values()])
    return [(bound, risk, risk > bound), (bounds[rarest], missed[rarest], (missed > bounds).any())]


def _tally(distribution: str, outcomes: Trials, delta: float) -> Iterator[ResultRow]:
    for method, pairs in outcomes.items():
        bounds, risks, failed = np.transpose(pairs)
        given = bounds[~np.isnan(bounds)]
        metrics = {
            "trials": len(pairs),
            "void": len(pairs) - len(given),
            "failures": failed.sum(),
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


def applicants() -> pd.DataFrame:
    """A made-up population of measurements with gaps, in which hardly any two members are equal."""
    random = np.random.default_rng(0)
    cells = random.random((_APPLICANTS, 3)).round(3)
    cells[:, :2][random.random((_APPLICANTS, 2)) < 0.2] = np.nan
    return pd.DataFrame(cells, columns=["income", "debt", "score"])


def sources() -> dict[str, Source]:
    """What the pipeline is tried on. Rows are independent draws, but where they are copied."""
    wards, chances = patients()
    forms = applicants()

    def two(chance: Any) -> np.ndarray:
        return np.column_stack([1 - chance, chance])

    incomplete = two(np.where(forms.isna().any(axis=1), 0.9, 0.1))
    frauds = two(np.where(forms.score > 0.85, 0.3, 0.006))
    coins = two(np.full(len(forms), 0.5))
    return {name: Source(wards, chance) for name, chance in chances.items()} | {
        "gaps in two columns": Source(forms, incomplete),
        "rare class": Source(forms, frauds, class_weight="balanced", times_the_rows=3),
        "each row three times": Source(forms, coins, lambda *_: 3),
        "uneven copies": Source(forms, coins, lambda random, y: random.geometric(0.6, len(y))),
        "a few copies": Source(forms, coins, lambda random, y: 1 + (random.random(len(y)) < 0.04)),
        "one class copied": Source(forms, coins, lambda random, y: random.geometric(1 - 0.6 * y)),
        "categories twice": Source(wards, chances["telling gaps"], lambda *_: 2),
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


def _methods(delta: float, source: Source) -> dict[str, MethodSpec]:
    """Rules of each shape and bound on the raw table, and for two classes balls on its coding."""
    by_bound, costs = {"select_by": "bound", "delta": delta}, {"class_weight": source.class_weight}
    rules: dict[str, dict[str, Any]] = {shape: {"shapes": shape} for shape in SHAPES}
    rules |= {"bound": by_bound, "holdout": {"holdout": 0.5}}
    methods = {
        f"rules-{name}": MethodSpec(
            "coverleaf.RuleMachineCV", params=params | costs | {"max_conditions": 4}, raw=True
        )
        for name, params in rules.items()
    }
    if source.chance.shape[1] > 2:
        return methods
    grid = {"penalties": (1.0, 4.0), "max_balls": 4} | by_bound | costs
    scm, pac_bayes = "coverleaf.SetCoveringMachineCV", "coverleaf.PacBayesSCMCV"
    methods |= {
        "scm-row": MethodSpec(scm, params=grid | {"radius": "row"}),
        "scm-pb": MethodSpec(pac_bayes, params=grid | {"margins": (0.1,)}),
        "scm-holdout": MethodSpec(scm, params=grid | {"holdout": 0.5, "select_by": "cv"}),
    }
    if "ward" in source.table:
        # It chooses among levels that the rows gave, so its bound must come out void.
        subsets = {"holdout": 0.5, "max_features": 40}
        methods["scm-subsets"] = MethodSpec("coverleaf.SetCoveringMachine", params=subsets)
    return methods
