"""The order of a report: verdicts, then each experiment, then what limits them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from coverleaf.report.document import Block, Bullets, Document, Picture, Section, Table
from coverleaf.report.run import Experiment
from coverleaf.report.sections import (
    closing,
    covering,
    generic,
    guarantees,
    kernel,
    panel,
    speed,
    text,
    tuning,
)
from coverleaf.report.sections.claims import claims
from coverleaf.report.tables import introduce
from coverleaf.report.verdicts.claims import topics
from coverleaf.report.verdicts.ranking import ranking

_BODIES: dict[str, Callable[[Experiment], list[Block]]] = {
    "covering": covering.covering,
    "guarantees": guarantees.guarantees,
    "panel": panel.panel,
    "satimage": kernel.satimage,
    "hierarchy": kernel.hierarchy,
    "text": text.text,
    "curve": text.curve,
    "tuning": tuning.tuning,
    "simulation": guarantees.simulation,
    "speed": speed.speed,
    "limits": speed.limits,
    "scaling": speed.scaling,
    "generic": generic.generic,
}
_FINDINGS: dict[str, Callable[[Experiment], list[str]]] = {
    "guarantees": guarantees.findings,
    "panel": panel.findings,
    "simulation": guarantees.simulation_findings,
    "text": text.findings,
    "tuning": tuning.findings,
}
_PAPERS = (
    "This report tests Laviolette, Marchand and Shah, “A PAC-Bayes approach to the Set Covering "
    "Machine” (NIPS 2005), and Seeger, “Cross-Validation Optimization for Large Scale Structured "
    "Classification Kernel Methods” (NIPS 2006; in full, JMLR 2008). SCM classifies by a few "
    "balls, and SCM-PB also seeks a margin. Seeger's mc-sep learns a kernel for each class in one "
    "model, and 1rest fits each class against the rest."
)


def _findings(experiments: list[Experiment]) -> list[Block]:
    found = [(e, _FINDINGS[e.section](e)) for e in experiments if e.section in _FINDINGS]
    sentences = [Bullets(items, e.title) for e, items in found if items]
    return [*sentences, *speed.all_races(experiments)]


def _body(experiment: Experiment, order: list[Block]) -> Section:
    blocks = _BODIES[experiment.section](experiment)
    # A section's opening words come before the key to its names.
    words = 1 if blocks and isinstance(blocks[0], str) else 0
    blocks[words:words] = [*introduce(experiment), *order]
    return Section(experiment.name, experiment.title, blocks)


def _with_file_names(sections: list[Section]) -> list[Section]:
    """Give sections, tables and figures names that are safe and distinct as anchors and files."""
    taken: set[tuple[type, str]] = set()

    def unique(item: Section | Table | Picture, *words: str) -> str:
        stem = "-".join(re.findall("[a-z0-9]+", " ".join(words).lower()))[:80] or "section"
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        name = next(name for name in names if (type(item), name) not in taken)
        taken.add((type(item), name))
        return name

    named = []
    for section in sections:
        name = unique(section, section.name)
        blocks = [
            replace(b, name=unique(b, name, b.name)) if isinstance(b, Table | Picture) else b
            for b in section.blocks
        ]
        named.append(Section(name, section.title, blocks))
    return named


def compose(
    run: dict[str, Any], experiments: list[Experiment], beside: Sequence[Experiment] = ()
) -> Document:
    """`beside` holds other suites' experiments, which may say whether a claim generalises."""
    experiments = [experiment for experiment in experiments if experiment.pairs]
    from_papers = any(topic.is_home(e) for e in experiments for topic in topics())
    answer = Section("claims", "Do the papers hold up?", claims(experiments, list(beside)))
    opening = [
        Section("findings", "Findings", _findings(experiments)),
        Section("targets", "Targets", speed.targets(experiments)),
    ]
    opening.insert(0 if from_papers else 2, answer)
    orders = {e.name: ranking(e) for e in experiments if e.section == "generic"}
    if not any(section.blocks for section in opening):
        opening = [Section("ranking", "Ranking", [b for own in orders.values() for b in own])]
        orders = {}
    notes = "Differences from the papers" if from_papers else "Notes on the data and protocol"
    sections = [
        *opening,
        Section("gaps", closing.GAPS, closing.gaps(run, experiments)),
        *(_body(experiment, orders.get(experiment.name, [])) for experiment in experiments),
        Section("edges", "Parameters at the edge of their grid", closing.edges(experiments)),
        Section("differences", notes, closing.notes(run)),
        Section("provenance", "Provenance", closing.provenance(run)),
    ]
    lead = [_PAPERS] * from_papers + closing.warnings(run, experiments)
    named = _with_file_names([section for section in sections if section.blocks])
    return Document(f"Coverleaf report: {run['suite']}", lead, named)
