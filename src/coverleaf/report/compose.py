"""The order of a report: verdicts, then each experiment, then what limits them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from coverleaf.report.document import Block, Bullets, Document, Picture, Section, Table
from coverleaf.report.numbers import counted
from coverleaf.report.run import Experiment
from coverleaf.report.sections import closing, covering, generic, guarantees, kernel, speed
from coverleaf.report.sections.claims import claims_section
from coverleaf.report.tables import introduce
from coverleaf.report.verdicts.claims import topics
from coverleaf.report.verdicts.ranking import ranking

_BODIES: dict[str, Callable[[Experiment], list[Block]]] = {
    "covering": covering.covering,
    "guarantees": guarantees.guarantees,
    "satimage": kernel.satimage,
    "hierarchy": kernel.hierarchy,
    "text": kernel.text,
    "simulation": guarantees.simulation,
    "speed": speed.speed,
    "limits": speed.limits,
    "scaling": speed.scaling,
    "generic": generic.generic,
}
_FINDINGS: dict[str, Callable[[Experiment], list[str]]] = {
    "guarantees": guarantees.findings,
    "simulation": guarantees.simulation_findings,
}


def _lead(run: dict[str, Any], experiments: list[Experiment], *, from_papers: bool) -> list[str]:
    papers = (
        "This report tests Laviolette, Marchand and Shah, “A PAC-Bayes approach to the Set "
        "Covering Machine” (NIPS 2005), and Seeger, “Cross-Validation Optimization for Large "
        "Scale Structured Classification Kernel Methods” (NIPS 2006; in full, JMLR 2008)."
    )
    lead = [papers] if from_papers else []
    if run.get("only"):
        lead.append(f"This is a partial run, of {run['only']} only.")
    unread = dict.fromkeys(d for e in experiments for d in closing.unread_datasets(e))
    if unread:
        lead.append(f"Missing, since they could not be fetched or read: {', '.join(unread)}.")
    if troubled := closing.troubled_cells(experiments):
        lead.append(
            f"{counted(len(troubled), 'job')} failed, timed out or did not converge: see “Missing "
            "and unconverged results”."
        )
    return lead


def _findings(experiments: list[Experiment]) -> list[Section]:
    found = [(e, _FINDINGS[e.section](e)) for e in experiments if e.section in _FINDINGS]
    blocks = [
        *(Bullets(items, e.title) for e, items in found if items),
        *speed.all_races(experiments),
    ]
    return [Section("findings", "Findings", blocks)] if blocks else []


def _body(experiment: Experiment, *, ranked: bool) -> Section:
    blocks = _BODIES[experiment.section](experiment)
    # A section's opening words come before the key to its names.
    words = 1 if blocks and isinstance(blocks[0], str) else 0
    order = ranking(experiment) if experiment.section == "generic" and not ranked else []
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
    claims = claims_section(experiments, list(beside))
    from_papers = any(topic.is_home(e) for e in experiments for topic in topics())
    findings = [*_findings(experiments), *speed.targets(experiments)]
    opening = [*claims, *findings] if from_papers else [*findings, *claims]
    ranked = not opening
    if ranked and (order := [b for e in experiments if e.section == "generic" for b in ranking(e)]):
        opening = [Section("ranking", "Ranking", order)]
    sections = [
        *opening,
        *closing.gaps(run, experiments),
        *(_body(experiment, ranked=ranked) for experiment in experiments),
        *closing.edges(experiments),
        *closing.differences(run, from_papers=from_papers),
        closing.provenance(run),
    ]
    lead = _lead(run, experiments, from_papers=from_papers)
    return Document(f"Coverleaf report: {run['suite']}", lead, _with_file_names(sections))
