"""Seeger's gradient search beside a grid, on the same folds and by the same criterion."""

from statistics import geometric_mean

from coverleaf.bench.report.figures.learning import path_on_grid
from coverleaf.bench.report.metrics import heading, summary
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import SPREAD
from coverleaf.pages.document import Block, TableRow, table
from coverleaf.pages.numbers import counted, number

_SCORES = ("evaluations", "fit_cpu_seconds", "error", "log_loss")


def learning(experiment: Experiment) -> list[Block]:
    caption = (
        f"Each way, on the repeats that all have. {SPREAD} An evaluation fits every fold at one "
        "setting; the gradient search's also give the slope. The variance and width are geometric "
        "means."
    )
    records = [row for dataset in experiment.datasets for row in _ways(experiment, dataset)]
    return [
        "Seeger sets a kernel's parameters by following the gradient of the cross-validated "
        "likelihood. With one or two parameters, a grid can do the same job, and shows what the "
        "gradient search had to find. With one for each class or level, it cannot.",
        *table("ways", caption, records),
        *(block for pair in experiment.views for block in _figures(experiment, *pair)),
    ]


def _ways(experiment: Experiment, dataset: str) -> list[TableRow]:
    methods = experiment.having("error", dataset)
    ran = [set(experiment.values(dataset, method, "error")) for method in methods]
    shared = set.intersection(*ran) if ran else set()
    rows = []
    for method in methods:
        row = experiment.named(dataset, method) | {"Repeats": number(len(shared), 0)}
        for metric in (*_SCORES, "variance", "width"):
            by_repeat = experiment.values(dataset, method, metric)
            values = [value for repeat, value in by_repeat.items() if repeat in shared]
            is_setting = values and metric not in _SCORES
            cell = number(geometric_mean(values)) if is_setting else summary(values, metric)
            row[heading(metric)] = cell
        rows.append(row)
    return rows


def _figures(experiment: Experiment, dataset: str, method: str) -> list[Block]:
    view = experiment.views[dataset, method][0]
    jobs = [job for job in experiment.cells if job["dataset"] == dataset and job.get("path")]
    if not jobs or "cv_log_loss" not in view.mean or "variance" not in view.axes:
        return []
    path, repeat = jobs[0]["path"], jobs[0]["repeats"][0]
    end = {name: experiment.values(dataset, jobs[0]["method"], name)[repeat] for name in view.axes}
    repeats = int(view.repeats["chosen"].max())
    caption = (
        f"{experiment.dataset_titles[dataset]}: what both ways minimise, and the test error, which "
        f"neither sees. The grid has {view.mean['chosen'].size} points, and the gradient search "
        f"took {counted(len(path), 'evaluation')}."
    )
    caption += " Its marks say where it looked; its own scores are in the table."
    if sampled := sum(step["rows"] < path[-1]["rows"] for step in path):
        caption += (
            f" It made the first {sampled} on a sample of {path[0]['rows']} rows, which cost "
            "little and are not counted in the table."
        )
    if repeats > 1:
        tested = int(view.repeats["error"].max()) if "error" in view.repeats else 0
        caption += f" The grid's log loss is a mean of {repeats} repeats"
        caption += f", and its test error of {tested}" if 0 < tested < repeats else ""
        caption += "; the path is the first's."
    if edges := view.edges():
        caption += f" The grid's choice lies at its edge ({', '.join(edges)})."
    return path_on_grid(f"path-{dataset}", caption, view, path, end)
