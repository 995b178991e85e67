"""Risk bounds: how tight they are, what they cost in accuracy, and how often they fail."""

from statistics import fmean

from coverleaf.report.document import Block, table
from coverleaf.report.figures.covering import bound_beside_error
from coverleaf.report.intervals import over_units
from coverleaf.report.numbers import INTERVAL, counted, heading, interval_cell, number, written
from coverleaf.report.run import Experiment, Pair
from coverleaf.report.tables import SPREAD, machines, score, scores, side_by_side, void_guarantees
from coverleaf.report.verdicts.ranking import across_datasets, mean_gaps


def bounds(experiment: Experiment) -> list[Block]:
    found = {metric.removeprefix("nominal_") for metric in experiment.metrics}
    names = sorted(name for name in found if name.partition("_")[0] == "bound")
    if not names:
        return []
    caption = f"Risk bounds beside test error. {SPREAD}"
    metrics = ["error", "majority_error", *names]
    return [
        "A bound is a ceiling on the true error, computed without the test rows, which holds with "
        "probability 95% over the draw of the training rows. Each holds on its own: picking the "
        "smallest afterwards is not covered. It says something only where it is under the "
        "majority-class error. The default bound is the one that a machine reports unless asked "
        "for another: the same figure as one of the named bounds.",
        *void_guarantees(experiment),
        *scores(experiment, "bounds", caption, metrics, methods=machines(experiment)),
        *bound_beside_error(experiment),
    ]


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


def findings(experiment: Experiment) -> list[str]:
    found, ratios, (peer, gaps) = [], _bound_ratios(experiment), _gaps(experiment)
    if (plain := ratios.pop("scm-holdout", None)) and ratios:
        best = min(ratios, key=ratios.__getitem__)
        found.append(
            f"The bound of {best} averages {ratios[best]:.2f} times the paper's at its lowest. A "
            f"plain hold-out (scm-holdout) gives {plain:.2f}."
        )
    if ranked := sorted((fmean(own), method) for method, own in gaps.items()):
        costs = ", ".join(f"{method} {written(gap, 2, signed=True)}" for gap, method in ranked)
        found.append(f"Points of test error above {peer}: {costs}.")
    return found


def guarantees(experiment: Experiment) -> list[Block]:
    ratios, (peer, gaps) = _bound_ratios(experiment), _gaps(experiment)
    rivals = [
        {
            "Method": method,
            "Bound ÷ the paper's": number(ratios[method], 2) if method in ratios else "",
            f"Error above {peer}": number(fmean(found), 2, signed=True),
            INTERVAL: interval_cell(*over_units(found).interval, 2),
        }
        for method, found in gaps.items()
    ]
    worth = (
        "What a guarantee is worth, and what it costs: each bound over the paper's Bayes bound at "
        f"its lowest, and points of test error above {peer}, with an interval over data sets."
    )
    selection = (
        "Selection by bound beside selection by cross-validation. Compare scm-bound with scm, and "
        f"scm-pb-bound with scm-pb; scm-holdout is the plain hold-out baseline. {SPREAD}"
    )
    metrics = ["error", "balls", "bound", "majority_error", "fit_seconds", "peak_memory_mb"]
    return [
        "A covering machine can certify its own error, and can choose its parameters by that "
        "certificate in place of cross-validation. This section shows how tight the certificates "
        "are, and what small, certified models cost in accuracy.",
        *side_by_side(experiment, "errors", f"Test error (%). {SPREAD}", "error"),
        *table("gap", worth, rivals),
        *scores(experiment, "selection", selection, metrics),
        *bounds(experiment),
        *across_datasets(experiment),
    ]


def _trials(experiment: Experiment) -> dict[Pair, list[float]]:
    names = ("trials", "failures", "delta")
    found = {pair: [experiment.mean(*pair, name) for name in names] for pair in experiment.pairs}
    return {pair: counts for pair, counts in found.items() if counts[0] > 0}


def simulation(experiment: Experiment) -> list[Block]:
    records = [
        {"Distribution": pair[0], "Machine / bound": experiment.label(*pair)}
        | {"Trials": number(trials, 0), "Void": number(experiment.mean(*pair, "void"), 0)}
        | {"Failures": number(failures, 0)}
        | {"Failed (%)": number(100 * failures / trials, 1), "δ (%)": number(100 * delta, 1)}
        | {heading(m): score(experiment, *pair, m) for m in ("mean_bound", "mean_risk")}
        for pair, (trials, failures, delta) in _trials(experiment).items()
    ]
    return [
        "Each trial draws a fresh training set from a distribution whose true risk can be "
        "computed, fits a machine, and asks whether its true risk exceeds its bound. A valid bound "
        "fails in at most a share δ of trials. A loose one never fails, so read the mean bound "
        "beside the mean risk. In a void trial the pipeline withheld the bound, with a reason.",
        *table("failures", "How often each bound fails.", records),
    ]


def simulation_findings(experiment: Experiment) -> list[str]:
    cases = sorted(_trials(experiment).values(), key=lambda case: case[1] / case[0] - case[2])
    return [
        f"Of {counted(len(cases), 'simulated case')}, the worst bound failed in {failures:.0f} of "
        f"{trials:.0f} trials. It may fail in {delta:.0%}."
        for trials, failures, delta in cases[-1:]
    ]
