"""The papers' claims, read from data/published/claims.yaml, whose README explains the keys."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import yaml

from coverleaf.bench.report.intervals import Side
from coverleaf.bench.report.run import Experiment
from coverleaf.files import SHIPPED

HOLDS, FAILS, UNDECIDED, UNTESTED = "holds", "does not hold", "undecided", "not tested"


@dataclass(frozen=True)
class Claim:
    """Holds when first − second (or first ÷ second, if `ratio`) is between `above` and `below`."""

    text: str
    contrast: str
    first: Side
    second: Sequence[Side] = ()
    part: str = ""
    above: float = -math.inf
    below: float = math.inf
    ratio: bool = False
    each: bool = False
    reading: bool = False
    without: Sequence[str] = ()
    place: str = ""
    relative: bool = False
    given: str = ""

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
        text = f"{self.text} (our reading)" if self.reading else self.text
        return f"{text}: {self.part}" if self.part else text

    @property
    def quoted(self) -> str:
        return f"“{self.title}”"

    @property
    def condition(self) -> str:
        if self.above == -self.below:
            limit = f"within ±{self.below:g}"
        else:
            limit = f"below {self.below:g}" if self.above == -math.inf else f"above {self.above:g}"
        scale = " as a percentage of their mean," if self.relative else ""
        return f"{self.contrast}{scale} is {limit}{' on each data set' if self.each else ''}"


@dataclass(frozen=True)
class Topic:
    """Claims that an experiment of one `section` replicates, and the `wider` ones generalise."""

    paper: str
    subject: str
    section: str
    data: str
    caveat: str
    suite: str
    wider: list[str]
    claims: list[Claim]

    def is_home(self, experiment: Experiment) -> bool:
        return experiment.section == self.section and experiment.name not in self.wider


@cache
def topics() -> list[Topic]:
    entries = yaml.safe_load((SHIPPED / "data/published/claims.yaml").read_bytes())
    return [Topic(**e | {"claims": [Claim(**claim) for claim in e["claims"]]}) for e in entries]
