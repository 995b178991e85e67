"""How often a bound, a threshold or a count fails where the truth is known."""

from scipy.stats import binomtest

from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment, Pair
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.tables import score
from coverleaf.pages.document import Block, Bullets, table
from coverleaf.pages.numbers import INTERVAL, LEVEL, counted, number


def _cases(experiment: Experiment) -> tuple[list[Pair], list[Pair]]:
    """The cases in which a bound was given at least once, and those in which it never was."""
    tried = [
        pair
        for pair in experiment.pairs
        if all(experiment.values(*pair, metric) for metric in ("failures", "delta"))
        and experiment.mean(*pair, "trials") > 0
    ]
    void = [p for p in tried if experiment.mean(*p, "void") == experiment.mean(*p, "trials")]
    return [pair for pair in tried if pair not in void], void


def _refusals(experiment: Experiment) -> list[str]:
    """Only the cases of independent draws count their refusals."""
    counts = {
        pair: [experiment.mean(*pair, name) for name in ("refused", "trials")]
        for pair in experiment.pairs
        if experiment.values(*pair, "refused") and experiment.mean(*pair, "trials") > 0
    }
    if not counts:
        return []
    refused, trials = map(sum, zip(*counts.values(), strict=True))
    sentence = (
        f"Of {trials:,.0f} honest samples, {refused:,.0f} ({refused / trials:.1%}) were refused."
    )
    if refused:
        share, (name, method) = max((k / n, pair) for pair, (k, n) in counts.items())
        sentence += f" The most was {share:.1%}, for {method} on “{name}”."
    return [sentence]


def _findings(experiment: Experiment) -> list[str]:
    (given, void), sentences, tests = _cases(experiment), [], {}
    for pair in given:
        failures, trials = (round(experiment.mean(*pair, n)) for n in ("failures", "trials"))
        tests[pair] = binomtest(failures, trials, experiment.mean(*pair, "delta"), "greater")
    if tests:
        pair = min(tests, key=lambda case: tests[case].pvalue)
        worst = tests[pair]
        low, high = binomtest(worst.k, worst.n).proportion_ci(LEVEL)
        # The worst of many valid bounds looks bad by chance, so Bonferroni's correction applies.
        is_false = worst.pvalue * len(tests) < 1 - LEVEL
        sentences.append(
            f"Of {counted(len(tests), 'simulated case')}, the most suspect is "
            f"{experiment.method_titles.quoted(pair[1])} on "
            f"“{experiment.dataset_titles[pair[0]]}”. It failed in {worst.k} of {worst.n} "
            f"trials ({INTERVAL} {low:.1%} to {high:.1%}), and may fail in "
            f"{experiment.mean(*pair, 'delta'):.0%}. "
            + ("That is more than chance explains." if is_false else "Chance can explain that.")
        )
    if void:
        sentences.append(
            f"In {counted(len(void), 'other case')}, the premises did not stand, and the "
            "guarantee was withheld in every trial."
        )
    return sentences + _refusals(experiment)


def opening(experiments: list[Experiment]) -> Opening:
    return Opening([Bullets(items, e.title) for e in experiments if (items := _findings(e))])


def simulation(experiment: Experiment) -> list[Block]:
    (given, void), records = _cases(experiment), []
    for pair in given:
        trials, failures = (experiment.mean(*pair, name) for name in ("trials", "failures"))
        records.append(
            {
                "Distribution": experiment.dataset_titles[pair[0]],
                "Guarantee": experiment.label(*pair),
            }
            | {"Trials": number(trials, 0), "Void": number(experiment.mean(*pair, "void"), 0)}
            | {"Refused": number(experiment.mean(*pair, "refused"), 0)}
            | {"Failures": number(failures, 0), "Failed (%)": number(100 * failures / trials, 1)}
            | {"δ (%)": number(100 * experiment.mean(*pair, "delta"), 1)}
            | {heading(m): score(experiment, *pair, m) for m in ("mean_bound", "mean_risk")}
        )
    withheld = []
    for name in dict.fromkeys(distribution for distribution, _ in void):
        is_partly = any(distribution == name for distribution, _ in given)
        machines = experiment.method_titles.listed(
            m for distribution, m in void if distribution == name
        )
        withheld.append(f"{experiment.dataset_titles[name]}: {machines if is_partly else 'all'}")
    return [
        "Each trial draws a fresh sample from a population whose truth can be computed, and asks "
        "whether what Coverleaf prints is false: a machine's bound, a certified threshold, or the "
        "interval for one code's count. That may happen in a share δ of trials. A loose bound "
        "never fails, so read the mean bound beside the mean risk. In a void trial nothing was "
        "promised, and the reason was given. An honest sample is one of independent draws. It is "
        "refused if it is void for a doubt of its premises, and not for having too few rows.",
        *table("failures", "How often each guarantee fails.", records),
        *([Bullets(withheld, "Void in every trial")] if withheld else []),
    ]
