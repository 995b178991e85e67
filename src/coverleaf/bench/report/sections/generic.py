"""Any methods on any data, with whichever scores they have."""

from coverleaf.bench.report.figures.scores import calibration, dots, error_reject
from coverleaf.bench.report.further import class_recalls, two_class_scores
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.sections.guarantees import bounds
from coverleaf.bench.report.sections.kernel import TREE_KEY, TREE_SCORES, coding
from coverleaf.bench.report.tables import SPREAD, scores
from coverleaf.bench.report.verdicts.baseline import loss
from coverleaf.bench.report.verdicts.ranking import across_datasets, in_words, ranking
from coverleaf.bench.report.verdicts.winner import winner
from coverleaf.pages.document import Block, Bullets, Listing

_METRICS = [
    "error", "majority_error", "weighted_error", "majority_weighted_error", "log_loss",
    "calibration_error", "conditions", "balls", "support_vectors", "fit_seconds", "peak_memory_mb",
]  # fmt: skip


def opening(experiments: list[Experiment]) -> Opening:
    return Opening(
        [Bullets(items, e.title) for e in experiments if (items := winner(e))],
        [block for experiment in experiments for block in _figure(experiment)],
        [block for experiment in experiments for block in ranking(experiment)],
    )


def _figure(experiment: Experiment) -> list[Block]:
    metric = loss(experiment)
    caption = f"{experiment.title}: {in_words(metric)} by method. Left is better."
    return dots(experiment, "errors", caption, [metric])


def generic(experiment: Experiment) -> list[Block]:
    caption = (
        f"Scores on the test rows; lower is better throughout. {SPREAD} The majority-class error "
        "is that of always giving the commonest class. Time includes all learning or tuning."
    )
    if "weighted_error" in experiment.metrics:
        caption += " The weighted error counts each row by the cost of missing its class."
    method, dataset = experiment.method_titles.quoted, experiment.dataset_titles.quoted
    blocks = scores(experiment, "scores", caption, _METRICS)
    blocks += [*two_class_scores(experiment), *class_recalls(experiment)]
    blocks += [
        Listing(f"The rule that {method(m)} found on the first split of {dataset(d)}", rule)
        for (d, m), rule in experiment.first_rules().items()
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
