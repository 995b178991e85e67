"""What each method of an experiment searched: a figure of its grid, and where its choice lies."""

import numpy as np

from coverleaf.bench.report.earlier_runs import lost_its_grid
from coverleaf.bench.report.figures.grids import heat_maps, lines
from coverleaf.bench.report.grids import GridView, label_of
from coverleaf.bench.report.run import Experiment
from coverleaf.pages.document import Block, Bullets
from coverleaf.pages.numbers import counted, listed

_MOST_ROWS = 8  # of heat maps; more data sets are shown as their mean


def introduced(grids: list[Block]) -> list[Block]:
    words = (
        "These figures show what each search could choose from. Cross-validation (CV) sees only "
        "the training rows. The test error at every point is measured afterwards, and chooses "
        "nothing: the best of so many looks better than it would on new rows. grid.csv.gz has "
        "every point."
    )
    return [words, *grids] if grids else []


def figures(experiment: Experiment, heading: str = "") -> list[Block]:
    """A figure of each method's grid, with `heading` before its caption."""
    return [
        block for method in experiment.methods for block in _figure(experiment, method, heading)
    ]


def missing(experiments: list[Experiment]) -> list[Block]:
    """For the report's list of gaps: grids that were not kept, and points that failed."""
    lost, failed = [], []
    for e in experiments:
        methods = dict.fromkeys(pair[1] for pair in e.pairs if lost_its_grid(e, pair))
        if methods:
            lost.append(f"{e.title}: {e.method_titles.listed(methods)}")
        points: dict[tuple[str, str], dict[str, None]] = {}
        for job in (job for job in e.cells if job.get("failed_points")):
            named = points.setdefault((job["dataset"], job["method"]), {})
            named |= dict.fromkeys(job["failed_points"])
        failed += [
            f"{e.method_titles[method]} on {e.dataset_titles[dataset]}: {'; '.join(named)}"
            for (dataset, method), named in points.items()
        ]
    blocks: list[Block] = []
    if lost:
        blocks += ["This run's files hold no grid for these; run them again:", Bullets(lost)]
    if failed:
        why = "These points of a grid failed in some repeat, and were left out there. The job's log"
        blocks += [f"{why} says why:", Bullets(failed)]
    return blocks


def _figure(experiment: Experiment, method: str, heading: str) -> list[Block]:
    datasets = [d for d in experiment.datasets if (d, method) in experiment.views]
    views = {experiment.dataset_titles[d]: experiment.views[d, method][0] for d in datasets}
    # A search may have other parameters on another kind of data.
    groups: dict[tuple[str, ...], dict[str, GridView]] = {}
    for title, view in views.items():
        if view.mean["chosen"].size > 1:
            groups.setdefault(tuple(view.axes), {})[title] = view
    blocks = []
    for axes, group in groups.items():
        caption, first = _caption(experiment, method, group), next(iter(group.values()))
        caption = f"{heading}the {caption}" if heading else f"The {caption}"
        is_alike = all(view.axes == first.axes for view in group.values())
        if len(axes) == 2 and len(group) > _MOST_ROWS and is_alike:
            group = {f"Mean of {len(group)} data sets": GridView.pooled(list(group.values()))}
        blocks += (lines if len(axes) == 1 else heat_maps)(f"grid-{method}", caption, group)
    return blocks


def _caption(experiment: Experiment, method: str, views: dict[str, GridView]) -> str:
    first = next(iter(views.values()))
    repeats = {metric: int(np.nanmax(count)) for metric, count in first.repeats.items()}
    over = listed([label_of(name) for name in first.axes])
    text = f"grid of {experiment.method_titles.quoted(method)}, over {over}"
    text += f": means of {counted(repeats['chosen'], 'repeat')}"
    if repeats.get("error", repeats["chosen"]) < repeats["chosen"]:
        bound = first.bound()
        also = " and the bound" if bound and repeats[bound] == repeats["error"] else ""
        text += f", and for the test error{also}, of the first {repeats['error']}"
    sentences = [f"{text}."]
    jobs = [job for job in experiment.cells if job["method"] == method]
    rest = dict.fromkeys(n for job in jobs for n in job.get("grid", ()) if n not in first.axes)
    if rest:
        others = listed([label_of(name) for name in rest])
        sentences.append(f"At each point, each repeat's search chooses {others}.")
    if len(first.axes) == 1:
        sentences.append("Bands are the standard deviation.")
    else:
        sentences.append("Pale is near the panel's best.")
        if any(np.isnan(mean).any() for view in views.values() for mean in view.mean.values()):
            sentences.append("Grey is not measured.")
    if any("cv_score" in view.mean or "cv_brier" in view.mean for view in views.values()):
        sentences.append("The search chooses by another score than the error.")
    if any((view.bound() or "").startswith("nominal") for view in views.values()):
        sentences.append("A nominal bound is no guarantee.")
    edges = [f"{title} ({', '.join(v.edges())})" for title, v in views.items() if v.edges()]
    if edges:
        sentences.append(
            f"At least half of the choices lie at an edge of the grid on {listed(edges)}. If there "
            "are values beyond it, they might do better."
        )
    return " ".join(sentences)
