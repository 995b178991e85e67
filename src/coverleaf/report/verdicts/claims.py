"""The papers' claims as paired contrasts. The margins for "about equal" are ours."""

import math
from dataclasses import dataclass

from coverleaf.report.intervals import Side

HOLDS, FAILS, UNSURE = "holds", "does not hold", "cannot tell"


@dataclass(frozen=True)
class Claim:
    """Holds when first − second (or first ÷ second, if `ratio`) lies between `above` and `below`.

    It is judged on the mean over data sets or, if `each`, on every one of them.
    """

    text: str
    contrast: str
    first: Side
    second: Side
    above: float = -math.inf
    below: float = math.inf
    ratio: bool = False
    each: bool = False

    def verdict(self, low: float, high: float) -> str:
        """Holds if the whole interval is inside the range, and does not if none of it is."""
        if self.above < low and high < self.below:
            return HOLDS
        if high <= self.above or low >= self.below:
            return FAILS
        return UNSURE

    @property
    def condition(self) -> str:
        if self.above == -self.below:
            limit = f"within ±{self.below:g}"
        else:
            limit = f"below {self.below:g}" if self.above == -math.inf else f"above {self.above:g}"
        return f"{self.contrast} is {limit}{' on each data set' if self.each else ''}"


def _between(text: str, first: str, second: str, metric: str, what: str, **limits: float) -> Claim:
    return Claim(
        text,
        f"{what}, {first} − {second},",
        (first, metric),
        (second, metric),
        limits.get("above", -math.inf),
        limits.get("below", math.inf),
    )


_ERROR, _ACCURACY, _PARENT = "test error (%)", "accuracy (%)", "parent accuracy (%)"
_BEATS_FLAT, _LEAST_LOSS = "Hierarchical beats flat", "Least expected loss beats the top leaf"

# fmt: off
CLAIMS = {
    "covering": [
        Claim("Covering machines are far sparser than the SVM",
              "scm's balls ÷ svm's support vectors",
              ("scm", "balls"), ("svm", "support_vectors"), below=1, ratio=True, each=True),
        _between("SCM is about as accurate as the SVM (our reading of Table 1)",
                 "scm", "svm", "error", _ERROR, above=-2, below=2),
        _between("SCM-PB gives up sparsity to gain margin",
                 "scm-pb", "scm", "balls", "balls", above=0),
        _between("SCM-PB is at least as accurate as SCM (our reading of the paper's aim)",
                 "scm-pb", "scm", "error", _ERROR, below=1),
    ],
    "satimage": [
        _between("A kernel per class beats a shared one",
                 "mc-sep", "mc-tied", "error", _ERROR, below=0),
        _between("mc-sep and 1rest err about equally",
                 "mc-sep", "1rest", "error", _ERROR, above=-0.5, below=0.5),
        _between("mc-sep ranks its confidence better than 1rest",
                 "mc-sep", "1rest", "reject_error", "mean error (%) with 2.5% to 25% rejected",
                 below=0),
        _between("Learned kernels match a tuned SVM",
                 "mc-sep", "svm", "error", _ERROR, above=-0.5, below=0.5),
    ],
    "hierarchy": [
        _between(f"{_BEATS_FLAT}: accuracy", "H1", "F1", "accuracy", _ACCURACY, above=0),
        _between(f"{_BEATS_FLAT}: precision", "H1", "F1", "prec", "prec (%)", above=0),
        _between(f"{_BEATS_FLAT}: taxo loss", "H1", "F1", "taxo", "taxo loss", below=0),
        _between(f"{_BEATS_FLAT}: parent accuracy", "H1", "F1", "pacc", _PARENT, above=0),
        _between("More variances bring nothing on text",
                 "H2", "H1", "accuracy", _ACCURACY, above=-1, below=1),
        Claim(f"{_LEAST_LOSS}: taxo loss", "H1's taxo loss, own rule − top leaf,",
              ("H1", "taxo"), ("H1", "taxo_argmax"), below=0),
        Claim(f"{_LEAST_LOSS}: parent accuracy", f"H1's {_PARENT}, own rule − top leaf,",
              ("H1", "pacc"), ("H1", "pacc_argmax"), above=0),
        _between("Learned variances beat v = 1", "H1", "H1-v1", "accuracy", _ACCURACY, above=0),
        Claim("The hierarchy costs at most about twice the time", "final fit's time, H1 ÷ F1,",
              ("H1", "final_fit_seconds"), ("F1", "final_fit_seconds"), below=2.5, ratio=True),
    ],
}
# fmt: on
