"""The 2005 paper's experiment: covering machines against the SVM."""

from statistics import fmean

from coverleaf.bench.report import published
from coverleaf.bench.report.figures import covering as figures
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections.guarantees import bounds
from coverleaf.bench.report.tables import SPREAD, as_in_paper, scores, side_by_side
from coverleaf.bench.report.verdicts.bound import trade_off_table
from coverleaf.bench.report.verdicts.compatible import details
from coverleaf.bench.report.verdicts.ranking import across_datasets, mean_gaps
from coverleaf.pages.document import Block
from coverleaf.pages.numbers import counted, written

_TABLE_1 = {
    "train": ("scm", "train_rows"), "test": ("scm", "test_rows"),
    "SVM: C": ("svm", "C"), "SVM: σ²": ("svm", "width"), "SVM: SVs": ("svm", "support_vectors"),
    "SVM: errs": ("svm", "errors"), "SCM: b": ("scm", "balls"), "SCM: errs": ("scm", "errors"),
    "SCM-PB: b": ("scm-pb", "balls"), "SCM-PB: γ": ("scm-pb", "margin"),
    "SCM-PB: errs": ("scm-pb", "errors"),
}  # fmt: skip


def _svms_lead(experiment: Experiment) -> list[Block]:
    """How much of it comes from the two tables whose reading is in doubt."""
    papers = published.papers_datasets(experiment)
    gaps = {d: gap for d, gap in mean_gaps(experiment, "scm", "svm").items() if d in papers}
    rest = [gap for dataset, gap in gaps.items() if dataset not in ("bupa", "glass")]
    total = sum(gaps.values())
    if total <= 0 or not 0 < len(rest) == len(gaps) - 2:
        return []
    titles = experiment.dataset_titles
    shares = sorted(gaps.items(), key=lambda item: -item[1])
    return [
        f"The SVM errs {written(total / len(gaps), 2)} points less than the SCM, on average. "
        f"Of that lead, {written(100 - 100 * sum(rest) / total, 0)}% comes from "
        f"{titles.quoted('bupa')}, whose label is a selector of training rows, and "
        f"{titles.quoted('glass')}, whose two classes we had to guess. On the "
        f"other {counted(len(rest), 'table')} it is {written(fmean(rest), 2)} points. The shares: "
        + ", ".join(
            f"{titles.quoted(dataset)} {written(100 * gap / total, 0)}%" for dataset, gap in shares
        )
        + "."
    ]


def beside_the_paper(experiment: Experiment) -> list[Block]:
    caption = (
        "The paper's Table 1, with our means under its single split. SVs are support vectors, b "
        "balls and errs test errors. C, σ² of exp(−‖x − x′‖²/2σ²) and γ are medians. Where n/a "
        "stands, our copy of the paper lacks the column."
    )
    return [
        "A set covering machine (SCM) classifies by a few balls around training rows. Its "
        "PAC-Bayes form (SCM-PB) also seeks a margin γ around each ball's edge. The paper "
        "(Laviolette, Marchand and Shah, NIPS 2005, Table 1) sets both against an RBF support "
        "vector machine on one split, so expect its figures to differ from our means by the "
        "spread between splits, or more.",
        *as_in_paper(experiment, "table-1", caption, published.table("scm_uci").dataset, _TABLE_1),
        *figures.error_against_size(experiment),
        *trade_off_table(experiment),
        *figures.bound_surface(experiment),
    ]


def covering(experiment: Experiment) -> list[Block]:
    sizes = (
        f"Size and margin. {SPREAD} γ is the median margin that the search chose. The fitted "
        "margin is the mean width of the balls' intervals or, for SCM, of the gaps around its "
        "radii. Both are shares of the mean distance between the classes."
    )
    metrics = ["errors", "balls", "margin", "fitted_margin"]
    machines = [method for method in experiment.methods if method != "svm"]
    return [
        *side_by_side(experiment, "errors", f"Test error (%). {SPREAD}", "error"),
        *_svms_lead(experiment),
        *scores(experiment, "machines", sizes, metrics, methods=machines),
        *figures.against_margin(experiment, "max_balls", "What a margin costs in balls"),
        *figures.against_margin(experiment, "cv_error", "What a margin buys in accuracy"),
        *bounds(experiment),
        *details(experiment),
        *across_datasets(experiment),
    ]
