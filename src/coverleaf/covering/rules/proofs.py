"""What the training rows say of a rule: the evidence for each of its bounds."""

from dataclasses import dataclass
from math import log

import numpy as np

from coverleaf.covering.bounds import Evidence, by_class, gather, risk
from coverleaf.covering.rules.prices import price
from coverleaf.covering.rules.rule import Rule
from coverleaf.covering.rules.selection import Ranking
from coverleaf.covering.rules.table import RawTable
from coverleaf.covering.sample import Sample


@dataclass(frozen=True)
class Proof:
    """The rows that a rule gets wrong, those that may vouch for it, and the price of its choice."""

    wrong: np.ndarray
    counted: np.ndarray
    cost: float

    def overall(
        self, stakes: np.ndarray | None = None, units: np.ndarray | None = None
    ) -> Evidence:
        """For the error rate. With `stakes` it is only a guide: see `gather`."""
        return gather(self.wrong[None], self.counted[None], np.array([self.cost]), stakes, units)

    def by_class(self, y: np.ndarray, units: np.ndarray) -> Evidence:
        """For the share of each class that is missed."""
        return by_class(self.wrong, self.counted, self.cost, y, units)


def compression(rule: Rule, table: RawTable, sample: Sample) -> Proof:
    """The rule's price, and its errors on the rows that its description does not name."""
    order = np.random.default_rng(sample.seed).permutation(len(sample.y))
    cost, named = price(rule, table, sample.y, order)
    return Proof(_wrong(rule, table, sample), ~np.isin(np.arange(len(order)), named), cost)


def held_out(rule: Rule, table: RawTable, sample: Sample, cost: float = 0.0) -> Proof:
    """The errors on the rows that the search never saw."""
    return Proof(_wrong(rule, table, sample), sample.is_held_out, cost)


def ranked(rule: Rule, table: RawTable, sample: Sample, rank: int, rankings: int) -> Proof:
    """`held_out`, where those rows choose: the rule pays for its rank in one of the rankings."""
    return held_out(rule, table, sample, log(rankings * rank * (rank + 1)))


def least_bound(
    rankings: list[Ranking], table: RawTable, delta: float
) -> tuple[Ranking, Rule, Proof]:
    """Let held-out rows choose. Rankings share the prior, and rank j has 1/(j(j + 1)) of one."""

    def guide(choice: tuple[Ranking, Rule, Proof]) -> float:
        return risk("prior", choice[2].overall(choice[0].sample.stakes), delta)[0]

    candidates = (
        (each, rule, ranked(rule, table, each.sample, rank, len(rankings)))
        for each in rankings
        for rank, rule in enumerate(each.rules, start=1)
    )
    return min(candidates, key=guide)


def _wrong(rule: Rule, table: RawTable, sample: Sample) -> np.ndarray:
    return rule.answers(rule.fired(table)) != sample.y
