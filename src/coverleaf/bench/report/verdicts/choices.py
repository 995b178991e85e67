"""An experiment as it would be under each other reading of what its paper leaves open."""

from coverleaf.bench.report.run import Experiment, Scores
from coverleaf.bench.report.verdicts.answers import at_home
from coverleaf.bench.report.verdicts.claims import UNTESTED, Topic

USUAL = "Our usual choices"


def _replaced(home: Experiment, varied: Experiment, choice: dict[str, str]) -> Scores | None:
    """The scores of `home` on the repeats of `varied`, which supplies those that `choice` changes.

    None if it has not got them all.
    """
    repeats = {repeat for job in varied.cells for repeat in job["repeats"]}
    scores: Scores = {}
    for dataset, method in home.scores:
        pair = choice.get(dataset, dataset), choice.get(method, method)
        cell = (home if pair == (dataset, method) else varied).scores.get(pair)
        if cell is not None:
            scores[dataset, method] = {
                metric: {repeat: value for repeat, value in values.items() if repeat in repeats}
                for metric, values in cell.items()
            }
        elif dataset in varied.config["datasets"] and method in varied.config["methods"]:
            return None
    return scores


def under_each_choice(home: Experiment, varied: Experiment) -> dict[str, Experiment]:
    """By title, the usual choices first."""
    choices = {USUAL: {}} | varied.config.get("choices", {})
    scores = {title: _replaced(home, varied, choice) for title, choice in choices.items()}
    return {title: Experiment(home.name, home.run, s, {}) for title, s in scores.items() if s}


def turned(topic: Topic, experiments: dict[str, Experiment]) -> dict[str, dict[str, str]]:
    """For each claim whose verdict turns on a choice, its verdict under each choice that turns it.

    The usual choices are judged on the same repeats, so that fewer repeats turn nothing.
    """
    grounds = {title: at_home(topic, experiment) for title, experiment in experiments.items()}
    changes: dict[str, dict[str, str]] = {}
    for claim in topic.wholes:
        for title, ground in grounds.items():
            if ground.verdict(claim) not in (grounds[USUAL].verdict(claim), UNTESTED):
                changes.setdefault(claim.text, {})[title] = ground.verdict(claim)
    return changes
