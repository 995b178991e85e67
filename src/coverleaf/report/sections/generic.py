"""Any methods on any data, with whichever scores they have."""

from coverleaf.report.document import Block, Listing
from coverleaf.report.figures.scores import calibration, dots, error_reject
from coverleaf.report.run import Experiment
from coverleaf.report.sections.guarantees import bounds
from coverleaf.report.sections.kernel import TREE_KEY, TREE_SCORES, coding
from coverleaf.report.tables import SPREAD, scores
from coverleaf.report.verdicts.ranking import across_datasets

_METRICS = [
    "error", "majority_error", "log_loss", "calibration_error", "conditions", "balls",
    "support_vectors", "fit_seconds", "peak_memory_mb",
]  # fmt: skip


def generic(experiment: Experiment) -> list[Block]:
    caption = (
        f"Scores on the test rows; lower is better throughout. {SPREAD} The majority-class error "
        "is that of always giving the commonest class. Time includes all learning or tuning."
    )
    blocks = [
        *scores(experiment, "scores", caption, _METRICS),
        *dots(experiment, "errors", "Test error by method. Left is better.", ["error"]),
    ]
    firsts = {(c["dataset"], c["method"]): c for c in reversed(experiment.cells) if c.get("rule")}
    blocks += [
        Listing(f"The rule that {method} found on the first split of {dataset}", cell["rule"])
        for (dataset, method), cell in reversed(firsts.items())
    ]
    tree = scores(experiment, "taxonomy", f"The taxonomy's scores. {SPREAD}", TREE_SCORES)
    return [
        *blocks,
        *([*TREE_KEY, *tree] if "taxo" in experiment.metrics else []),
        *error_reject(experiment, 0.75),
        *calibration(experiment),
        *coding(experiment),
        *bounds(experiment),
        *across_datasets(experiment),
    ]
