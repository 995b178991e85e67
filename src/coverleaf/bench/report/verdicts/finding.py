"""A claim's estimate, with its verdict and what would settle it."""

import math
from dataclasses import dataclass, replace

from coverleaf.bench.report.intervals import SampleMean
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Claim
from coverleaf.pages.document import TableCell, TableRow
from coverleaf.pages.numbers import INTERVAL, interval_cell, number

_UNKNOWN = SampleMean(math.nan)
_TONES = dict.fromkeys([HOLDS, "yes", "met"], "good")
_TONES |= dict.fromkeys([FAILS, "no", "missed"], "bad")


def toned(verdict: str) -> TableCell:
    return TableCell(verdict, tone=_TONES.get(verdict, "unsure"))


@dataclass(frozen=True)
class Finding:
    """A claim's estimate over `units` repeats or data sets. A ratio is estimated as its log.

    `where` says what it was tested on or, with no estimate, why it was not. `row_noise` is half
    the interval that the test rows alone would give, if they matter. It counts only `with_rows`.
    """

    claim: Claim
    where: str
    estimate: SampleMean = _UNKNOWN
    units: int = 0
    paper: float = math.nan
    row_noise: float | None = None
    with_rows: bool = False

    @property
    def on_new_rows(self) -> "Finding | None":
        """The finding for other test rows from the same source."""
        return None if self.row_noise is None else replace(self, with_rows=True)

    @property
    def figures(self) -> list[float]:
        """The estimate, the ends of its interval and the paper's value, in the claim's units."""
        value, half = self.estimate.value, self.estimate.half
        if self.with_rows and self.row_noise:
            # Pooling the degrees of freedom could narrow the interval of a few repeats.
            half = math.hypot(half, self.row_noise)
        figures = [value, value - half, value + half, self.paper]
        return [math.exp(min(value, 700)) if self.claim.ratio else value for value in figures]

    @property
    def verdict(self) -> str:
        return self.claim.verdict(*self.figures[1:3]) if self.units else UNTESTED

    def remedy(self, unit: str) -> str:
        """How many more units would settle an undecided claim, if its mean and spread stayed."""
        if self.verdict != UNDECIDED:
            return ""
        if math.isnan(self.figures[1]):
            return f"it needs more {unit}s"
        # A mean so near the margin that it needs more than this is too unsure to count on.
        for times, word in ((2, "twice"), (3, "three times"), (5, "five times")):
            parts = tuple((v / times, (df + 1) * times - 1) for v, df in self.estimate.parts)
            if replace(self, estimate=replace(self.estimate, parts=parts)).verdict != UNDECIDED:
                return f"{word} as many {unit}s might settle it"
        return "too near its margin to settle"

    def cells(self) -> TableRow:
        value, low, high, paper = self.figures
        is_small = self.claim.first[1] == "taxo" and not self.claim.relative
        places = None if self.claim.ratio else 3 if is_small else 2
        signed = not self.claim.ratio
        interval = interval_cell(low, high, places, signed=signed)
        return {
            "Verdict": toned(self.verdict),
            "Our estimate": number(value, places, signed=signed),
            INTERVAL: interval if self.units else replace(interval, text=""),
            "In the paper": number(paper, places, signed=signed),
        }
