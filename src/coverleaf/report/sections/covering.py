"""Covering machines: the paper's table, and the guarantees that go past it."""

from statistics import fmean

from coverleaf.report import published
from coverleaf.report.document import Block, Cell, table
from coverleaf.report.figures import covering as figures
from coverleaf.report.intervals import over_units
from coverleaf.report.numbers import INTERVAL, counted, interval_cell, number, written
from coverleaf.report.run import Experiment
from coverleaf.report.tables import (
    SPREAD,
    as_in_paper,
    bound_metrics,
    machines,
    scores,
    side_by_side,
    void_guarantees,
)
from coverleaf.report.verdicts.judge import claims_by_dataset, compatibility_table
from coverleaf.report.verdicts.ranking import across_datasets, mean_gaps

_TABLE_1 = {
    "train": ("scm", "train_rows"), "test": ("scm", "test_rows"),
    "SVM: C": ("svm", "C"), "SVM: σ²": ("svm", "width"), "SVM: SVs": ("svm", "support_vectors"),
    "SVM: errs": ("svm", "errors"), "SCM: b": ("scm", "balls"), "SCM: errs": ("scm", "errors"),
    "SCM-PB: b": ("scm-pb", "balls"), "SCM-PB: γ": ("scm-pb", "margin"),
    "SCM-PB: errs": ("scm-pb", "errors"),
}  # fmt: skip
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
    return [
        _BOUNDS,
        *void_guarantees(experiment),
        *scores(experiment, "bounds", caption, metrics, methods=machines(experiment)),
        *figures.bound_beside_error(experiment),
    ]


def _svms_lead(experiment: Experiment) -> list[Block]:
    """How much of it comes from the two tables whose reading is in doubt."""
    papers = published.papers_datasets(experiment)
    gaps = {d: gap for d, gap in mean_gaps(experiment, "scm", "svm").items() if d in papers}
    rest = [gap for dataset, gap in gaps.items() if dataset not in ("bupa", "glass")]
    total = sum(gaps.values())
    if total <= 0 or not 0 < len(rest) == len(gaps) - 2:
        return []
    shares = sorted(gaps.items(), key=lambda item: -item[1])
    return [
        f"The SVM errs {written(total / len(gaps), 2)} points less than the SCM, on average. "
        f"Of that lead, {written(100 - 100 * sum(rest) / total, 0)}% comes from bupa, whose label "
        "is a selector of training rows, and glass, whose two classes we had to guess. On the "
        f"other {counted(len(rest), 'table')} it is {written(fmean(rest), 2)} points. The shares: "
        + ", ".join(f"{dataset} {written(100 * gap / total, 0)}%" for dataset, gap in shares)
        + "."
    ]


def covering(experiment: Experiment) -> list[Block]:
    table_1 = (
        "The paper's Table 1, with our means under its single split. SVs are support vectors, b "
        "balls and errs test errors. C, σ² of exp(−‖x − x′‖²/2σ²) and γ are medians. “n/a” is not "
        "available in our copy of the paper."
    )
    sizes = (
        f"Size and margin. {SPREAD} γ is the median margin that the search chose. The fitted "
        "margin is the mean width of the balls' intervals or, for SCM, of the gaps around its "
        "radii. Both are shares of the mean distance between the classes."
    )
    return [
        "A set covering machine (SCM) classifies by a few balls around training rows. Its "
        "PAC-Bayes form (SCM-PB) also seeks a margin γ around each ball's edge. The paper "
        "(Laviolette, Marchand and Shah, NIPS 2005, Table 1) sets both against an RBF support "
        "vector machine on one split, so expect its figures to differ from our means by the "
        "spread between splits, or more.",
        *as_in_paper(experiment, "table-1", table_1, published.table("scm_uci").dataset, _TABLE_1),
        *_errors(experiment),
        *_svms_lead(experiment),
        *compatibility_table(experiment),
        *scores(experiment, "machines", sizes, ["errors", "balls", "margin", "fitted_margin"],
                methods=[method for method in experiment.methods if method != "svm"]),
        *figures.error_against_size(experiment),
        *figures.bound_surface(experiment),
        *figures.against_margin(
            experiment, "balls",
            "The trade-off between margin and sparsity: the size of the best machine at each "
            "margin. A rising curve means that margin is paid for in balls.",
        ),
        *figures.against_margin(
            experiment, "cv_error",
            "What the margin buys: the cross-validated error of those same machines. A dip under "
            "the line means that a margin helps.",
        ),
        *bounds(experiment),
        *claims_by_dataset(experiment),
        *across_datasets(experiment),
    ]  # fmt: skip


def _bound_ratios(experiment: Experiment) -> dict[str, float]:
    """Each method's bound over the paper's at its lowest, averaged where both are valid."""
    lowest = {
        d: min(experiment.mean(d, method, "bound_paper") for method in methods)
        for d in experiment.datasets
        if (methods := experiment.having("bound_paper", d))
    }
    return {
        method: fmean(experiment.mean(d, method, "bound") / lowest[d] for d in lowest)
        for method in experiment.methods
        if lowest and all(experiment.values(d, method, "bound") for d in lowest)
    }


def _gaps(experiment: Experiment) -> tuple[str, dict[str, list[float]]]:
    """The peer, and each machine's error above it on each data set."""
    peer = next((m for m in ("svm", "boosting") if m in experiment.having("error")), "")
    gaps = {m: list(mean_gaps(experiment, m, peer).values()) for m in machines(experiment)}
    return peer, {method: found for method, found in gaps.items() if found}


def guarantee_findings(experiment: Experiment) -> list[str]:
    found, ratios, (peer, gaps) = [], _bound_ratios(experiment), _gaps(experiment)
    if "scm-holdout" in ratios and len(ratios) > 1:
        best = min((m for m in ratios if m != "scm-holdout"), key=ratios.__getitem__)
        found.append(
            f"The bound of {best} averages {ratios[best]:.2f} times the paper's at its lowest. A "
            f"plain hold-out (scm-holdout) gives {ratios['scm-holdout']:.2f}."
        )
    if gaps:
        ranked = sorted(gaps, key=lambda method: fmean(gaps[method]))
        shown = dict.fromkeys([*ranked[:2], *(m for m in ranked if m == "scm")])
        found.append(
            f"Points of test error above {peer}, for the most accurate machines and the plain one: "
            + ", ".join(f"{m} {written(fmean(gaps[m]), 2, signed=True)}" for m in shown)
            + "."
        )
    return found


def _rivals(experiment: Experiment) -> list[Block]:
    ratios, (peer, gaps) = _bound_ratios(experiment), _gaps(experiment)
    records: list[dict[str, Cell | str]] = [
        {
            "Method": method,
            "Bound ÷ the paper's": number(ratios[method], 2) if method in ratios else "",
            f"Error above {peer}": number(fmean(found), 2, signed=True),
            INTERVAL: interval_cell(*over_units(found).interval, 2),
        }
        for method, found in gaps.items()
    ]
    caption = (
        "What a guarantee is worth, and what it costs: each bound over the paper's Bayes bound at "
        f"its lowest, and points of test error above {peer}, with an interval over data sets."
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
        *_rivals(experiment),
        *scores(experiment, "selection", caption, metrics),
        *bounds(experiment),
        *across_datasets(experiment),
    ]
