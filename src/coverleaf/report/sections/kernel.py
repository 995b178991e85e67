"""Kernel logistic regression: satimage, the paper's hierarchies, and text against peers."""

from coverleaf.report import published
from coverleaf.report.document import Block, Bullets, Cell, table
from coverleaf.report.figures.scores import calibration, dots, error_reject
from coverleaf.report.intervals import reject_errors
from coverleaf.report.numbers import heading, number, summary, written
from coverleaf.report.run import Experiment
from coverleaf.report.tables import SPREAD, scores
from coverleaf.report.verdicts.judge import claims_by_dataset
from coverleaf.report.verdicts.ranking import across_datasets, ranking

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
_MODELS = (
    "F1 is flat kernel logistic regression with one learned variance. H1 is hierarchical: classes "
    "share what their ancestors learn, with one variance for each level. "
)


def _rejects(experiment: Experiment) -> list[Block]:
    records: list[dict[str, Cell | str]] = [
        {
            "Data set": dataset,
            "Method": experiment.label(dataset, method),
            "Mean error on the rows kept (%)": summary(errors.values(), "error"),
        }
        for dataset, method in experiment.pairs
        if (errors := reject_errors(experiment, dataset, method))
    ]
    caption = f"The error-reject curves, averaged from 2.5% to 25% rejected. {SPREAD}"
    return table("reject", caption, records)


def _distance_from_paper(experiment: Experiment) -> list[Block]:
    gaps = [
        f"{method} {written(experiment.mean(dataset, method, 'error') - paper, 2, signed=True)}"
        for dataset in experiment.datasets
        for method in experiment.having("error", dataset)
        if (paper := published.figure(experiment, dataset, method, "error"))
    ]
    see = "“Differences from the papers” lists what may explain a gap."
    return [f"Our error minus the paper's, in points: {'; '.join(gaps)}. {see}"] if gaps else []


def satimage(experiment: Experiment) -> list[Block]:
    metrics = ["error", "log_loss", "calibration_error", "fit_seconds", "evaluations"]
    caption = (
        f"Scores beside the paper's. {SPREAD} Repeats share the test rows and differ in their "
        "cross-validation folds. Time includes all learning or tuning."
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
        *_distance_from_paper(experiment),
        f"The paper quotes its SVM errors, of which the table has the best. They are {theirs}.",
        *dots(
            experiment,
            "errors",
            "Test error beside the paper's. Left is better.",
            ["error"],
            paper=True,
        ),
        *error_reject(experiment, 0.25),
        *_rejects(experiment),
        *claims_by_dataset(experiment),
        *across_datasets(experiment),
    ]


def _sections_not_run(experiment: Experiment) -> list[Block]:
    """Keep the paper's other sections in view, and say how to fill them in."""
    ran = {experiment.about(dataset).get("published") for dataset in experiment.datasets}
    wipo = published.table("wipo").query("method in ['F1', 'H1']")
    wipo = wipo[~wipo.section.isin(ran)]
    records: list[dict[str, Cell | str]] = [
        {"Data set": f"WIPO section {row.section}", "Method": row.method}
        | {heading("accuracy"): number(row.acc, 1), heading("prec"): number(row.prec, 1)}
        | {heading("taxo"): number(row.taxo, 2), heading("pacc"): number(row.pacc, 1)}
        for row in wipo.itertuples()
    ]
    absent = experiment.run.get("absent", {})
    listed = experiment.run["config"].get("experiments", {}).get(experiment.name, {})
    wanted = [*experiment.spec["datasets"], *listed.get("datasets", [])]
    caption = "The paper's own figures for the sections of WIPO-alpha that this run lacks."
    return [
        *dict.fromkeys(absent[name] for name in wanted if name in absent),
        *table("paper-only", caption, records),
    ]


def hierarchy(experiment: Experiment) -> list[Block]:
    def beside(name: str, caption: str, metrics: list[str]) -> list[Block]:
        return scores(experiment, name, f"{caption} {SPREAD}", metrics, paper=metrics)

    remarks = {d: published.stand_in(experiment, d) for d in experiment.datasets}
    stand_ins = ", ".join(f"{d} ({remark})" for d, remark in remarks.items() if remark)
    times = ["final_fit_seconds", "cv_fold_seconds", "fit_seconds"]
    return [
        f"Seeger (JMLR 2008, Tables 1 and 2) classifies patents into a taxonomy. {_MODELS}"
        "F2 and H2 have one variance for each subtree under the root, and H1-v1 is H1 with its "
        "variances fixed at 1.",
        *(
            [f"Not the paper's input: {stand_ins}. Compare the differences between methods with "
             "the paper's, not the levels."] if stand_ins else []
        ),
        *TREE_KEY,
        *beside("accuracy", "Accuracy and precision, as in the paper's Table 1.", TREE_SCORES[:2]),
        *beside("taxonomy", "Scores that count near misses, as in its Table 1.", TREE_SCORES[2:]),
        *beside(
            "times",
            "Times, as in its Table 2. The paper's are from a 2.33 GHz machine of 2006: context, "
            "not a baseline. The last column includes all learning or tuning.",
            times,
        ),
        *dots(
            experiment, "scores",
            "Our scores by method. See whether the hierarchical models (H) lie right of the flat "
            "ones (F), or left for taxo loss. The claims compare methods split by split, so they "
            "can separate two whose bars overlap.",
            ["accuracy", "prec", "taxo", "pacc"] if len(remarks) < 3 else ["taxo"],
        ),
        *_sections_not_run(experiment),
        *claims_by_dataset(experiment),
        *across_datasets(experiment),
    ]  # fmt: skip


def coding(experiment: Experiment) -> list[Block]:
    if "coded_90" not in experiment.metrics:
        return []
    caption = (
        "The share of test rows that can be coded automatically at 90% and at 95% accuracy. The "
        "confidence threshold is set on cross-validated predictions, so the accuracy reached on "
        f"the test rows, shown beside each share, may fall short. {SPREAD}"
    )
    metrics = ["coded_90", "coded_90_accuracy", "coded_95", "coded_95_accuracy"]
    return [
        *scores(experiment, "coded", caption, metrics),
        *dots(
            experiment,
            "coded",
            "Rows coded automatically at 90% accuracy. Right is better.",
            ["coded_90"],
        ),
    ]


def text(experiment: Experiment) -> list[Block]:
    caption = (
        "Probabilities and cost. Lower is better throughout. Log loss is over the test rows whose "
        "class occurs in training; calibration error is the mean gap between confidence and "
        f"accuracy. {SPREAD}"
    )
    costs = ["log_loss", "calibration_error", "fit_seconds", "peak_memory_mb"]
    return [
        f"Our models against what analysts would use instead, on the same features and folds. "
        f"{_MODELS}Each peer is tuned by cross-validation.",
        *TREE_KEY,
        *scores(experiment, "scores", f"Accuracy and the taxonomy's scores. {SPREAD}", TREE_SCORES),
        *dots(experiment, "taxo", "Taxo loss by method. Left is better.", ["taxo"]),
        *scores(experiment, "probabilities", caption, costs),
        *calibration(experiment),
        *coding(experiment),
        *error_reject(experiment, 0.9),
        *ranking(experiment),
        *across_datasets(experiment),
    ]
