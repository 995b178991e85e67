"""The table of targets that opens a report."""

from collections import Counter

from coverleaf.report.document import Block, Section, table
from coverleaf.report.numbers import counted
from coverleaf.report.run import Experiment
from coverleaf.report.targets.covering import guarantee_targets, simulation_targets
from coverleaf.report.targets.speed import (
    largest_task,
    letter_targets,
    scaling_targets,
    speed_targets,
)
from coverleaf.report.targets.target import MET, MISSED, UNMEASURED
from coverleaf.report.targets.text import text_targets

_TARGETS = {
    "text": text_targets,
    "guarantees": guarantee_targets,
    "simulation": simulation_targets,
    "generic": letter_targets,
    "speed": speed_targets,
    "scaling": scaling_targets,
}


def targets_section(experiments: list[Experiment]) -> list[Section]:
    kinds = [e for e in experiments if e.pairs and e.section in _TARGETS]
    targets = [
        target for experiment in kinds for target in _TARGETS[experiment.section](experiment)
    ]
    targets += largest_task(experiments)
    if not targets:
        return []
    tally = Counter(target.outcome for target in targets)
    outcomes = [f"{tally[o]} {o}" for o in (MET, MISSED, UNMEASURED) if tally[o]]
    caption = "The project's targets, beside what this run measured."
    blocks: list[Block] = [
        f"{counted(len(targets), 'target')}: {', '.join(outcomes)}. These are goals that Coverleaf "
        "set itself, not claims of the papers. An outcome compares means and is no test of "
        "significance, so read a narrow one as a tie.",
        *table("outcomes", caption, [target.cells() for target in targets], cards=True),
    ]
    return [Section("targets", "The project's targets", blocks)]
