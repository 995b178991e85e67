"""Kernel logistic regression: satimage, the paper's hierarchies, and text against peers."""

from coverleaf.report import published
from coverleaf.report.document import Block, Bullets
from coverleaf.report.figures.scores import dots, error_reject
from coverleaf.report.run import Experiment
from coverleaf.report.tables import SPREAD, as_in_paper, scores
from coverleaf.report.verdicts.judge import claims_by_dataset, compatibility_table
from coverleaf.report.verdicts.ranking import across_datasets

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
            "“Top leaf” is the same score for the most probable leaf. For a method without "
            "probabilities the two are equal.",
        ]
    ),
]


def satimage(experiment: Experiment) -> list[Block]:
    metrics = ["error", "reject_error", "log_loss", "calibration_error", "fit_seconds"]
    caption = (
        f"Scores beside the paper's. {SPREAD} Repeats share the test rows and differ in their "
        "cross-validation folds. The error on the rows kept is averaged from 2.5% to 25% rejected. "
        "Time includes all learning or tuning."
    )
    quoted = published.table("satimage").query("method.str.contains('Hsu')")
    theirs = "; ".join(
        f"{row.method}: {row.test_error_percent:.2f}%" for row in quoted.itertuples()
    )
    return [
        "Seeger (JMLR 2008, section 6.2) learns RBF kernels by the gradient of the cross-validated "
        "likelihood. mc-tied has one kernel for all classes, mc-semi a variance for each class, "
        "and mc-sep a variance and a width for each. 1rest fits each class against the rest.",
        *scores(experiment, "scores", caption, metrics, paper=["error"]),
        *compatibility_table(experiment),
        f"The paper quotes its SVM errors, of which the table has the best. They are {theirs}.",
        *dots(experiment, "errors", "Test error beside the paper's. Left is better.", ["error"]),
        *error_reject(experiment, 0.25),
        *claims_by_dataset(experiment),
        *across_datasets(experiment),
    ]


def _tables_of_the_paper(experiment: Experiment) -> list[Block]:
    def layout(name: str, caption: str, methods: str, groups: dict[str, str]) -> list[Block]:
        columns = {
            f"{g}: {m}": (m, metric) for g, metric in groups.items() for m in methods.split()
        }
        return as_in_paper(experiment, name, caption, published.table("wipo").section, columns)

    return [
        *layout(
            "table-1a", "The paper's Table 1, first half, with our means.", "F1 H1 F2 H2",
            {"acc (%)": "accuracy", "prec (%)": "prec", "taxo": "taxo"},
        ),
        *layout(
            "table-1b", "Its second half. “0-1” is the decision for the top leaf.", "F1 H1 F2 H2",
            {"taxo, 0-1": "taxo_argmax", "pacc (%)": "pacc", "pacc, 0-1 (%)": "pacc_argmax"},
        ),
        *layout(
            "table-2", "Its Table 2. The paper's times are from a 2.33 GHz machine of 2006: "
            "context, not a baseline.", "F1 H1",
            {"Final fit (s)": "final_fit_seconds", "CV fold (s)": "cv_fold_seconds"},
        ),
    ]  # fmt: skip


def hierarchy(experiment: Experiment) -> list[Block]:
    metrics = ["accuracy", "prec", "taxo", "pacc"]
    gaps = "Each score less F1's on the same split. Right is better, except for taxo loss."
    caption = f"Our models beside today's tuned peers. Time includes all tuning. {SPREAD}"
    return [
        "Seeger (JMLR 2008, Tables 1 and 2) classifies patents into a taxonomy. F1 is flat kernel "
        "logistic regression with one learned variance. H1 is hierarchical: classes share what "
        "their ancestors learn, with one variance for each level. F2 and H2 have one variance for "
        "each subtree under the root, and H1-v1 is H1 with its variances fixed at 1. On data "
        "that only stand in for the paper's, compare the differences between methods, not levels.",
        *TREE_KEY,
        *_tables_of_the_paper(experiment),
        *scores(experiment, "scores", caption, [*metrics, "fit_cpu_seconds"]),
        *dots(experiment, "differences", gaps, metrics, base="F1"),
        *compatibility_table(experiment),
        *claims_by_dataset(experiment),
        *across_datasets(experiment),
    ]


def coding(experiment: Experiment) -> list[Block]:
    if "coded_90" not in experiment.metrics:
        return []
    caption = (
        "The share of test rows that can be coded automatically at 90% and at 95% accuracy. The "
        "confidence threshold is set on cross-validated predictions, so the accuracy reached on "
        f"the test rows, shown beside each share, may fall short. {SPREAD}"
    )
    metrics = ["coded_90", "coded_90_accuracy", "coded_95", "coded_95_accuracy"]
    title = "Rows coded automatically at 90% accuracy. Right is better."
    figure = dots(experiment, "coded", title, ["coded_90"])
    return [*scores(experiment, "coded", caption, metrics), *figure]
