"""A colour and a marker for each method."""

from typing import Any

from coverleaf.bench.report.run import Experiment
from coverleaf.pages.canvas import COLOURS

# How a published value is marked apart from ours.
PAPER: dict[str, Any] = {"marker": "D", "linestyle": "", "markerfacecolor": "none", "zorder": 3}
_LOOKS = list(zip(COLOURS, "so^vPX*<>ph8", strict=True))
_FAMILIES = [
    "svm scm scm-pb scm-pb-fixed scm-bound scm-pb-bound scm-tight scm-holdout scm-plus boosting "
    "scm-pb-surface",
    "svm scm scm-pb rules rules-bound rules-holdout cart figs ripper boosting scm-pb-surface lasso",
    "svm mc-sep 1rest mc-semi mc-tied",
    "linear-svc H1 F1 F2 H2 H1-v1 H1-plus logistic hiclass",
    "linear-svc H1 H1-meaning H1-titles linear-svc-all logistic-all hierarchical",
    "fine-tuned tuned kernel-ridge hierarchical-words fasttext",
]
_KNOWN = {method: i for family in _FAMILIES for i, method in enumerate(family.split())}


def look(experiment: Experiment, method: str) -> dict[str, Any]:
    """A method's colour and marker. Users' methods take those that the run leaves free."""
    named = dict.fromkeys([*experiment.run["methods"], *experiment.methods, method])
    taken = {_KNOWN[name] for name in named if name in _KNOWN}
    spare = sorted(range(len(_LOOKS)), key=taken.__contains__)
    others = [name for name in named if name not in _KNOWN]
    index = _KNOWN[method] if method in _KNOWN else spare[others.index(method) % len(spare)]
    return dict(zip(("color", "marker"), _LOOKS[index], strict=True))
