"""A colour and a marker for each method."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from coverleaf.bench.report.run import Experiment, curves
from coverleaf.pages.canvas import COLOURS

# How a published value is marked apart from ours.
PAPER: dict[str, Any] = {"marker": "D", "linestyle": "", "markerfacecolor": "none", "zorder": 3}
_MARKERS = "so^vPX*<>phd"
# The shipped methods keep their place in these lists from report to report, where it is free.
_FAMILIES = [
    "svm scm scm-pb scm-pb-fixed scm-bound scm-pb-bound scm-tight scm-holdout scm-plus boosting "
    "scm-pb-surface",
    "svm scm scm-pb rules rules-bound rules-holdout cart figs ripper boosting scm-pb-surface lasso",
    "svm mc-sep 1rest mc-semi mc-tied",
    "linear-svc H1 F1 F2 H2 H1-v1 H1-plus logistic hiclass",
    "linear-svc H1 H1-meaning H1-titles linear-svc-all logistic-all hierarchical",
    "fine-tuned tuned kernel-ridge hierarchical-words fasttext",
]
_USUAL = {method: i for family in _FAMILIES for i, method in enumerate(family.split())}


def look(experiment: Experiment, method: str) -> dict[str, Any]:
    """A method's style, as Matplotlib's keywords.

    It is the same all through a report, and unlike that of any other method of the experiment.
    """
    groups = [_drawn(spec) for spec in experiment.run["experiments"].values()]
    return _style(_numbered([*groups, [method]])[method])


def _drawn(spec: Mapping[str, Any]) -> Sequence[str]:
    """What gets a look in an experiment's figures."""
    return list(curves(spec["methods"])) if spec.get("section") == "curve" else spec["methods"]


def _numbered(groups: Sequence[Sequence[str]]) -> dict[str, int]:
    """The number of each method's style. No two methods of one group have the same."""
    methods = dict.fromkeys(method for group in groups for method in group)
    numbers: dict[str, int] = {}

    def taken_beside(method: str) -> set[int]:
        return {numbers[m] for group in groups if method in group for m in group if m in numbers}

    for method in methods:
        if method in _USUAL and _USUAL[method] not in taken_beside(method):
            numbers[method] = _USUAL[method]
    for method in methods:
        if method not in numbers:
            numbers[method] = _free(taken_beside(method), numbers.values())
    return numbers


def _free(taken: set[int], elsewhere: Iterable[int]) -> int:
    """The first number not `taken`, and if a colour is left, not used `elsewhere` either."""
    unused = set(range(len(COLOURS))) - set(elsewhere)
    return min(unused or set(range(len(taken) + 1)) - taken)


def _style(number: int) -> dict[str, Any]:
    """When the colours come round again the markers are hollow, and after that numerals."""
    lap, place = divmod(number, len(COLOURS))
    style: dict[str, Any] = {"color": COLOURS[place], "marker": _MARKERS[place]}
    if lap == 1:
        style |= {"marker": _MARKERS[place - 2], "markerfacecolor": "white", "linestyle": ":"}
    elif lap > 1:
        style |= {"marker": f"${number + 1}$", "markeredgewidth": 0.3, "linestyle": "-."}
    return style
