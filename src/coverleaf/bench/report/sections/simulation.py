"""How often each bound fails where the true risk is known."""

from scipy.stats import binomtest

from coverleaf.bench.report.metrics import heading
from coverleaf.bench.report.run import Experiment, Pair
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.tables import score
from coverleaf.pages.document import Block, Bullets, table
from coverleaf.pages.numbers import INTERVAL, LEVEL, counted, number


def _cases(experiment: Experiment) -> tuple[list[Pair], list[Pair]]:
    """The cases in which a bound was given at least once, and those in which it never was."""
    tried = [pair for pair in experiment.pairs if experiment.mean(*pair, "trials") > 0]
    void = [p for p in tried if experiment.mean(*p, "void") == experiment.mean(*p, "trials")]
    return [pair for pair in tried if pair not in void], void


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
            f"“{experiment.dataset_titles[pair[0]]}”. Its bound failed in {worst.k} of {worst.n} "
            f"trials ({INTERVAL} {low:.1%} to {high:.1%}), and may fail in "
            f"{experiment.mean(*pair, 'delta'):.0%}. "
            + ("That is more than chance explains." if is_false else "Chance can explain that.")
        )
    if void:
        sentences.append(
            f"In {counted(len(void), 'other case')}, the bound's conditions were not met, and it "
            "was withheld in every trial."
        )
    return sentences


def opening(experiments: list[Experiment]) -> Opening:
    return Opening([Bullets(items, e.title) for e in experiments if (items := _findings(e))])


def simulation(experiment: Experiment) -> list[Block]:
    (given, void), records = _cases(experiment), []
    for pair in given:
        trials, failures = (experiment.mean(*pair, name) for name in ("trials", "failures"))
        records.append(
            {
                "Distribution": experiment.dataset_titles[pair[0]],
                "Machine / bound": experiment.label(*pair),
            }
            | {"Trials": number(trials, 0), "Void": number(experiment.mean(*pair, "void"), 0)}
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
        withheld.append(
            f"{experiment.dataset_titles[name]}: {machines if is_partly else 'all machines'}"
        )
    return [
        "Each trial draws a fresh training set from a distribution whose true risk can be "
        "computed, fits a machine, and asks whether its true risk exceeds its bound. A valid bound "
        "fails in at most a share δ of trials. A loose one never fails, so read the mean bound "
        "beside the mean risk. In a void trial the pipeline withheld the bound, with a reason.",
        *table("failures", "How often each bound fails.", records),
        *([Bullets(withheld, "Void in every trial")] if withheld else []),
    ]
