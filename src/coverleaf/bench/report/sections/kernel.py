"""Kernel logistic regression: satimage, the paper's hierarchies, and the share of rows coded."""

from coverleaf.bench.report import published
from coverleaf.bench.report.figures.scores import dots, error_reject, gains_of_the_hierarchy
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import SPREAD, as_in_paper, scores
from coverleaf.bench.report.verdicts.compatible import details
from coverleaf.bench.report.verdicts.ranking import across_datasets
from coverleaf.pages.document import Block, Bullets

TREE_SCORES = ["accuracy", "prec", "taxo", "taxo_argmax", "pacc", "pacc_argmax"]
TREE_KEY: list[Block] = [
    "The scores:",
    Bullets(
        [
            "Accuracy: the share of rows given the right leaf of the taxonomy.",
            "Prec: the mean of 1 ÷ the rank of the right leaf. Higher is better.",
            "Taxo loss: half the path from the predicted leaf to the right one. Lower is better.",
            "Parent accuracy: the share of rows given a leaf with the right parent.",
            "Taxo loss and parent accuracy each use the decision of least expected loss. "
            "For the top leaf, they are those of the most probable leaf. For a method without "
            "probabilities the two are equal.",
        ]
    ),
]
_STAND_IN = (
    "These data only stand in for the paper's, so the differences between methods can be compared "
    "with its own, and the levels cannot:"
)
_COMPARED = ["accuracy", "prec", "taxo", "pacc"]
# The paper's tables on patents: a caption, the methods, and the metric of each group of columns.
_TABLES = {
    "table-1a": ("The paper's Table 1, first half, with our means.", "F1 H1 F2 H2",
                 {"acc (%)": "accuracy", "prec (%)": "prec", "taxo": "taxo"}),
    "table-1b": ("Its second half, where 0-1 is the decision for the top leaf.", "F1 H1 F2 H2",
                 {"taxo, 0-1": "taxo_argmax", "pacc (%)": "pacc", "pacc, 0-1 (%)": "pacc_argmax"}),
    "table-2": ("Its Table 2, timed on a 2.33 GHz machine of 2006: context, no baseline.", "F1 H1",
                {"Final fit (s)": "final_fit_seconds", "CV fold (s)": "cv_fold_seconds"}),
}  # fmt: skip


def satimage_beside_the_paper(experiment: Experiment) -> list[Block]:
    svms = published.table("satimage").query("method.str.contains('Hsu')").itertuples()
    caption = "Test error (%) beside the paper's, which quotes its SVMs: "
    caption += "; ".join(f"{svm.method}, {svm.test_error_percent:.2f}" for svm in svms) + "."
    columns = {experiment.method_titles[method]: (method, "error") for method in experiment.methods}
    return [
        "Seeger (JMLR 2008, section 6.2) learns RBF kernels by the gradient of the cross-validated "
        "likelihood. mc-tied has one kernel for all classes, mc-semi a variance for each class, "
        "and mc-sep a variance and a width for each. 1rest fits each class against the rest.",
        *as_in_paper(experiment, "errors", caption, ["satimage"], columns),
        *error_reject(experiment, 0.25),
    ]


def satimage(experiment: Experiment) -> list[Block]:
    metrics = ["error", "reject_error", "log_loss", "calibration_error", "fit_seconds"]
    caption = (
        f"All scores. {SPREAD} Repeats share the test rows and differ in their "
        "cross-validation folds. The error on the rows kept is averaged from 2.5% to 25% rejected. "
        "Time includes all learning or tuning."
    )
    return [
        *scores(experiment, "scores", caption, metrics),
        *dots(experiment, "errors", "Test error beside the paper's. Left is better.", ["error"]),
        *details(experiment),
        *across_datasets(experiment),
    ]


def _like_the_paper(experiment: Experiment, name: str) -> list[Block]:
    """The sections that the experiment has or, for other data, all of the paper's."""
    caption, methods, groups = _TABLES[name]
    columns = {f"{g}: {m}": (m, metric) for g, metric in groups.items() for m in methods.split()}
    sections = [] if published.papers_datasets(experiment) else published.table("wipo").section
    return as_in_paper(experiment, name, caption, sections, columns)


def hierarchy_beside_the_paper(experiment: Experiment) -> list[Block]:
    blocks: list[Block] = [
        "Seeger (JMLR 2008, Tables 1 and 2) classifies the patents of WIPO-alpha into a taxonomy, "
        "one section at a time. F1 is flat, with one learned variance. H1 is hierarchical: classes "
        "share what their ancestors learn, with one variance for each level. F2 and H2 have one "
        "for each subtree under the root. Taxo is half the path from the answer to the right leaf, "
        "prec the mean of 1 ÷ that leaf's rank, and pacc the share with the right parent."
    ]
    unlike = [d for d in experiment.datasets if published.stand_in(experiment, d)]
    if notes := dict.fromkeys(n for d in unlike for n in experiment.about(d).get("notes", ())):
        blocks += [_STAND_IN, Bullets(list(notes))]
    tables = [block for name in _TABLES for block in _like_the_paper(experiment, name)]
    return [*blocks, *tables, *gains_of_the_hierarchy(experiment, _COMPARED)]


def hierarchy(experiment: Experiment) -> list[Block]:
    base = experiment.method_titles.quoted("F1")
    gaps = f"Each score less that of {base} on the same split. Right is better, but for taxo loss."
    caption = f"Our models beside today's tuned peers. Time includes all tuning. {SPREAD}"
    is_small = len(experiment.datasets) <= 2
    return [
        *TREE_KEY,
        *scores(experiment, "scores", caption, [*_COMPARED, "fit_cpu_seconds"]),
        *(dots(experiment, "differences", gaps, _COMPARED, base="F1") if is_small else []),
        *details(experiment),
        *across_datasets(experiment),
    ]


def coding(experiment: Experiment) -> list[Block]:
    if "coded_90" not in experiment.metrics:
        return []
    caption = (
        "The share of test rows that can be coded automatically. Compare methods by the first "
        "figure: the largest share, surest first, that really is 90% right. The others use a "
        "threshold set on held-out training rows, as a user must, and a method that misses the "
        f"accuracy codes more for it. {SPREAD}"
    )
    metrics = ["hindsight_90", "coded_90", "coded_90_accuracy", "coded_95", "coded_95_accuracy"]
    title = "The largest share of rows that is 90% right. Right is better."
    figure = dots(experiment, "coded", title, ["hindsight_90"])
    return [*scores(experiment, "coded", caption, metrics), *figure]
