"""Measurements that are not scores: the simulation of the bounds, speed, limits and scaling."""

from statistics import fmean

from coverleaf.report.document import Block, Cell, Section, table
from coverleaf.report.figures.speed import growth
from coverleaf.report.numbers import counted, decimals, heading, number, written
from coverleaf.report.run import Experiment
from coverleaf.report.tables import SPREAD, score, scores
from coverleaf.report.timing import Race, curve, exponent, races

Record = dict[str, Cell | str]
_GROWING = {"fit_seconds": "Time", "products": "Products", "peak_memory_mb": "Memory"}


def simulation(experiment: Experiment) -> list[Block]:
    records: list[Record] = []
    for pair in experiment.pairs:
        trials, failures, delta = (
            experiment.mean(*pair, m) for m in ("trials", "failures", "delta")
        )
        if trials > 0:
            records.append(
                {"Distribution": pair[0], "Machine / bound": experiment.label(*pair)}
                | {"Trials": number(trials, 0), "Failures": number(failures, 0)}
                | {
                    "Failed (%)": number(100 * failures / trials, 1),
                    "δ (%)": number(100 * delta, 1),
                }
                | {heading(m): score(experiment, *pair, m) for m in ("mean_bound", "mean_risk")}
            )
    return [
        "Each trial draws a fresh training set from a distribution whose true risk can be "
        "computed, fits a machine, and asks whether its true risk exceeds its bound. A valid bound "
        "fails in at most a share δ of trials. A loose one never fails, so read the mean bound "
        "beside the mean risk.",
        *table("failures", "How often each bound fails.", records),
    ]


def simulation_findings(experiment: Experiment) -> list[str]:
    runs = [
        [experiment.mean(*p, m) for m in ("failures", "trials", "delta")] for p in experiment.pairs
    ]
    runs = [run for run in runs if run[1] > 0]
    if not runs:
        return []
    failures, trials, delta = max(runs, key=lambda run: run[0] / run[1] - run[2])
    return [
        f"Of {counted(len(runs), 'simulated case')}, the worst bound failed in {failures:.0f} of "
        f"{trials:.0f} trials. It may fail in {delta:.0%}."
    ]


def _errors(experiment: Experiment, race: Race) -> list[float]:
    """Our test error and the peer's; NaN where the race has none."""
    sides = [race.ours] * len(race.datasets), race.peers
    return [
        fmean(map(lambda d, m: experiment.mean(d, m, "error"), race.datasets, s)) for s in sides
    ]


def speed_findings(experiment: Experiment) -> list[str]:
    found = []
    for race in (race for race in races(experiment) if race.ratio > 0):
        ours, theirs = _errors(experiment, race)
        found.append(
            f"{race.title}, on {race.where}, runs {written(race.ratio)} times as fast as "
            f"{', '.join(dict.fromkeys(race.peers))}"
            + (f", and errs {ours:.1f}% against {theirs:.1f}%." if ours + theirs >= 0 else ".")
        )
    return found


def targets(experiments: list[Experiment]) -> list[Section]:
    """The comparisons to which a config gives a `target`."""
    records: list[Record] = []
    for race in (race for experiment in experiments for race in races(experiment)):
        if race.target is not None:
            met = round(race.ratio - race.target, 9) >= 0
            outcome = Cell("met", tone="good") if met else Cell("missed", tone="bad")
            records.append(
                {"Target": f"{race.title}: the peer's time ÷ ours"}
                | {"Outcome": outcome if race.ratio >= 0 else Cell("not measured", tone="unsure")}
                | {"Measured": number(race.ratio, 2), "Goal": number(race.target), "On": race.where}
            )
    caption = "The config's targets. An outcome compares means, so read a narrow one as a tie."
    blocks = table("outcomes", caption, records, cards=True)
    return [Section("targets", "Targets", blocks)] if blocks else []


def speed(experiment: Experiment) -> list[Block]:
    records: list[Record] = [
        {
            "Work": race.title,
            "On": race.where,
            "Our time (s)": number(race.our_seconds),
            "Fastest peer": ", ".join(dict.fromkeys(race.peers)),
            "Its time (s)": number(race.peer_seconds),
            "Ratio": number(race.ratio, 2),
            "Our error (%)": number(_errors(experiment, race)[0], 2),
            "Its error (%)": number(_errors(experiment, race)[1], 2),
        }
        for race in races(experiment)
    ]
    metrics = ["fit_seconds", "fit_cpu_seconds", "peak_memory_mb", "error", "objective", "products"]
    return [
        *table("ratios", "Wall time on the same rows. Above 1, ours is the faster.", records),
        *scores(
            experiment, "runs",
            "Time beside memory and score, since speed bought with accuracy does not count. "
            f"CPU time leaves out the workers of a peer with several jobs. {SPREAD}",
            metrics,
        ),
    ]  # fmt: skip


def limits(experiment: Experiment) -> list[Block]:
    caption = (
        "How much speed is left to gain. A kernel product can hardly outrun this machine's plain "
        "matrix product (sgemm), and time spent outside products is overhead."
    )
    return scores(experiment, "rates", caption, experiment.metrics)


def scaling(experiment: Experiment) -> list[Block]:
    measured = ["fit_seconds", "peak_memory_mb"]
    others = [metric for metric in experiment.metrics if metric not in ("size", *measured)]
    points: list[Record] = []
    slopes: list[Record] = []
    for name, axis in experiment.pairs:
        start: Record = {"Curve": name, "Growing": experiment.label(name, axis)}
        found = {m: experiment.values(name, axis, m) for m in ("size", *measured, *others)}
        points += [
            start
            | {
                heading(m): number(v[point], decimals(m)) if point in v else ""
                for m, v in found.items()
            }
            for point in sorted(set().union(*found.values()))
        ]
        exponents: Record = {
            f"{title} exponent": number(exponent(curve(experiment, name, axis, metric)), 2)
            for metric, title in _GROWING.items()
        }
        if exponents["Time exponent"]:
            slopes.append(start | exponents)
    caption = (
        "The exponent k of the best fit of size to the power k: 1 is linear, 2 quadratic. A fit "
        "is a number of kernel products, so the time exponent less the products exponent is that "
        "of one product. Memory includes the interpreter and its libraries, which lowers its "
        "exponent."
    )
    return [
        *table("exponents", caption, slopes),
        *(block for metric in measured for block in growth(experiment, metric)),
        *table("points", "Each measured point.", points),
    ]
