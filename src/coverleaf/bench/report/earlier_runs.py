"""What is asked of a run's searches, answered also for runs from before grids were kept."""

from collections import defaultdict
from statistics import fmean

from coverleaf.bench.report.grids import MARGIN_AND_SIZE, SMALL_SIZES, short_name
from coverleaf.bench.report.run import Experiment, Pair

# What such a run did not mark as a chosen setting.
_SETTINGS = {
    "C", "width", "variance", "margin", "penalty", "disjunction", "temperature", "max_features",
    "maxn",
}  # fmt: skip


def settings(experiment: Experiment, pair: Pair) -> set[str]:
    """The metrics of a cell that say what its fits chose, as run.json marks them."""
    jobs = experiment.jobs(*pair)
    if all("settings" in job for job in jobs):
        return {name for job in jobs for name in job["settings"]}
    return _SETTINGS | _searched(experiment, pair)


def lost_its_grid(experiment: Experiment, pair: Pair) -> bool:
    """Whether a method searched a grid, of which the run's files have nothing."""
    if pair in experiment.views or pair not in experiment.scores:
        return False
    jobs = experiment.jobs(*pair)
    if all("settings" in job for job in jobs):
        return any(job["grid"] for job in jobs)
    return bool(_searched(experiment, pair)) or "conditions" in experiment.scores[pair]


def slices(experiment: Experiment, pair: Pair) -> dict[str, float]:
    """The means of a covering machine's grid that `verify` compares, such as `gibbs@MARGIN@BALLS`.

    Earlier runs kept these few figures as metrics, under those names.
    """
    by_repeat: dict[str, dict[int, float]] = defaultdict(dict)
    for metric, values in experiment.scores[pair].items():
        if "@" in metric:
            by_repeat[metric.removeprefix("nominal_")] |= values
    means = {name: fmean(values.values()) for name, values in by_repeat.items()}
    views = experiment.views.get(pair, [])
    if not views or tuple(views[0].axes) != MARGIN_AND_SIZE:
        return means
    (margins, sizes), bound = views[0].axes.values(), views[0].bound() or ""
    for at, margin in enumerate(margins):
        if "cv_error" in views[1].mean:
            means[f"cv_error@{margin:g}"] = views[1].mean["cv_error"][at]
            means[f"balls@{margin:g}"] = views[1].mean["max_balls"][at]
        for size in set(SMALL_SIZES).intersection(sizes) if "gibbs" in bound else ():
            means[f"gibbs@{margin:g}@{size}"] = views[0].mean[bound][at, sizes.index(size)]
    return means


def _searched(experiment: Experiment, pair: Pair) -> set[str]:
    """The parameters of a config's grid, and those that were watched for its edge."""
    watched = [name for name in experiment.scores.get(pair, ()) if name.startswith("edge_")]
    listed = experiment.entry(pair[1]).get("grid") or ()
    return {*map(short_name, listed), *(name.removeprefix("edge_") for name in watched)}
