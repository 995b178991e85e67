"""Covering machines: the paper's table, and the guarantees that go past it."""

import math

from coverleaf.report import published
from coverleaf.report.document import Block, Cell, table
from coverleaf.report.figures import covering as figures
from coverleaf.report.intervals import average, difference
from coverleaf.report.numbers import INTERVAL, interval_cell, number
from coverleaf.report.run import Experiment
from coverleaf.report.tables import SPREAD, bound_metrics, scores, side_by_side, void_guarantees
from coverleaf.report.verdicts.judge import claims_by_dataset
from coverleaf.report.verdicts.ranking import across_datasets

_BOUNDS = (
    "A bound is a ceiling on the true error, computed without the test rows, which holds with "
    "probability 95% over the draw of the training rows. Each holds on its own: picking the "
    "smallest afterwards is not covered. It says something only where it is under the "
    "majority-class error. The default bound is the one that a machine reports unless asked for "
    "another: the same figure as one of the named bounds."
)


def _errors(experiment: Experiment) -> list[Block]:
    return side_by_side(experiment, "errors", f"Test error (%). {SPREAD}", "error")


def bounds(experiment: Experiment) -> list[Block]:
    names = bound_metrics(experiment)
    if not names:
        return []
    caption = f"Risk bounds beside test error. {SPREAD}"
    metrics = ["error", "majority_error", *names]
    machines = experiment.having("balls")
    return [
        _BOUNDS,
        *void_guarantees(experiment),
        *scores(experiment, "bounds", caption, metrics, methods=machines),
        *figures.bound_beside_error(experiment),
    ]


def covering(experiment: Experiment) -> list[Block]:
    svm = ["errors", "support_vectors", "C", "width"]
    machines = ["errors", "balls", "margin"]
    return [
        "A set covering machine (SCM) classifies by a few balls around training rows. Its "
        "PAC-Bayes form (SCM-PB) also seeks a margin γ around each ball's edge. The paper "
        "(Laviolette, Marchand and Shah, NIPS 2005, Table 1) sets both against an RBF support "
        "vector machine on one split, so expect its figures to differ from our means by the "
        "spread between splits, or more.",
        *_errors(experiment),
        *scores(
            experiment, "svm",
            f"The SVM beside the paper's. {SPREAD} C and the width w, of exp(−w‖x − x′‖²/2), are "
            "medians. Our copy of the paper lacks its widths.",
            svm, methods=["svm"], paper=svm,
        ),
        *scores(
            experiment, "machines",
            f"Covering machines beside the paper's. {SPREAD} The margin is the median, as a share "
            "of the mean distance between the classes. Our copy of the paper lacks SCM-PB's errors "
            "and margins.",
            machines, methods=[m for m in experiment.methods if m != "svm"], paper=machines,
        ),
        *figures.error_against_size(experiment),
        *figures.against_margin(
            experiment, "balls",
            "The trade-off between margin and sparsity: the size of the best machine at each "
            "margin. A rising curve means that margin is paid for in balls.",
        ),
        *figures.against_margin(
            experiment, "cv_error",
            "What the margin buys: the cross-validated error of those same machines. A dip away "
            "from zero means that a margin helps.",
        ),
        *bounds(experiment),
        *claims_by_dataset(experiment),
        *across_datasets(experiment),
    ]  # fmt: skip


def _gaps(experiment: Experiment) -> list[Block]:
    peer = next((m for m in ("svm", "boosting") if m in experiment.having("error")), None)
    if peer is None:
        return []
    datasets = published.papers_datasets(experiment) or experiment.datasets
    records: list[dict[str, Cell | str]] = []
    for method in (m for m in experiment.methods if m != peer):
        found = {d: difference(experiment, d, (method, "error"), (peer, "error")) for d in datasets}
        if gaps := {dataset: gap for dataset, gap in found.items() if gap}:
            mean = average(list(gaps.values()))
            balls = math.fsum(experiment.mean(d, method, "balls") for d in gaps) / len(gaps)
            records.append(
                {
                    "Method": method,
                    "Data sets": number(len(gaps), 0),
                    f"Error above {peer}": number(mean.value, 2, signed=True),
                    INTERVAL: interval_cell(*mean.interval, 2),
                    "Mean balls": number(balls, 1),
                }
            )
    caption = (
        f"The accuracy gap: points of test error above {peer}, paired by split and averaged over "
        "the data sets. Compare the paper's machines (scm, scm-pb) with ours (scm-plus)."
    )
    return table("gap", caption, records)


def guarantees(experiment: Experiment) -> list[Block]:
    caption = (
        "Selection by bound beside selection by cross-validation. Compare scm-bound with scm, and "
        f"scm-pb-bound with scm-pb; scm-holdout is the plain hold-out baseline. {SPREAD}"
    )
    metrics = ["error", "balls", "bound", "majority_error", "fit_seconds", "peak_memory_mb"]
    return [
        "A covering machine can certify its own error, and can choose its parameters by that "
        "certificate in place of cross-validation. This section shows how tight the certificates "
        "are, and what small, certified models cost in accuracy.",
        *_errors(experiment),
        *_gaps(experiment),
        *scores(experiment, "selection", caption, metrics),
        *bounds(experiment),
        *across_datasets(experiment),
    ]
