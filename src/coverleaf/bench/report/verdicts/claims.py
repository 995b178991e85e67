"""The papers' claims, read from data/published/claims.yaml, whose README explains the keys."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import yaml

from coverleaf.bench.report.intervals import Side
from coverleaf.bench.report.run import Experiment
from coverleaf.files import SHIPPED

HOLDS, FAILS, UNDECIDED, UNTESTED = "holds", "does not hold", "undecided", "not tested"


@dataclass(frozen=True)
class Claim:
    """Holds when first − second (or first ÷ second, if `ratio`) is between `above` and `below`.

    Entries with the same `text` are the parts of one claim, which has one verdict.
    """

    text: str
    contrast: str
    first: Side
    second: Sequence[Side]
    part: str = ""
    above: float = -math.inf
    below: float = math.inf
    ratio: bool = False
    each: bool = False
    reading: bool = False
    without: Sequence[str] = ()
    place: str = ""
    relative: bool = False
    settings: str = ""

    def verdict(self, low: float, high: float) -> str:
        """Holds if the whole interval is inside the range, and does not if none of it is."""
        if self.above < low and high < self.below:
            return HOLDS
        return FAILS if high <= self.above or low >= self.below else UNDECIDED

    def is_met(self, value: float) -> bool:
        return self.above < value < self.below

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(method for method, _ in (self.first, *self.second)))

    @property
    def title(self) -> str:
        return f"{self.text}: {self.part}" if self.part else self.text

    @property
    def whose(self) -> str:
        return "ours" if self.reading else "the paper's"

    @property
    def limit(self) -> str:
        if self.above == -self.below:
            return f"within ±{self.below:g}"
        return f"below {self.below:g}" if self.above == -math.inf else f"above {self.above:g}"

    @property
    def condition(self) -> str:
        scale = " as a percentage of their mean," if self.relative else ""
        return f"{self.contrast}{scale} is {self.limit}{' on each data set' if self.each else ''}"


def of_all_parts(verdicts: Collection[str]) -> str:
    """A claim falls with any of its parts, and holds only with them all."""
    return next((v for v in (FAILS, UNTESTED, UNDECIDED, HOLDS) if v in verdicts), UNTESTED)


@dataclass(frozen=True)
class Topic:
    """Claims that an experiment of one `section` replicates, and the `wider` ones generalise."""

    paper: str
    subject: str
    section: str
    data: str
    suite: str
    wider: list[str]
    claims: list[Claim]
    caveat: str = ""
    beyond: str = ""  # a claim that we cannot test as the paper makes it

    @property
    def wholes(self) -> list[Claim]:
        """The first part of each claim: the paper's own, and then our readings."""
        firsts: dict[str, Claim] = {}
        for claim in self.claims:
            firsts.setdefault(claim.text, claim)
        return sorted(firsts.values(), key=lambda claim: claim.reading)

    def is_home(self, experiment: Experiment) -> bool:
        return experiment.section == self.section and experiment.name not in self.wider


@cache
def topics() -> list[Topic]:
    entries = yaml.safe_load((SHIPPED / "data/published/claims.yaml").read_bytes())
    return [Topic(**e | {"claims": [Claim(**claim) for claim in e["claims"]]}) for e in entries]
