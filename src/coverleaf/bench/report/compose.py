"""The order of a report: its findings, one figure and one table, and then the details, folded.

A kind of section (the config's `section`) supplies two functions:

- In `_BODIES`, from one experiment to the blocks of its folded section.
- In `_OPENINGS`, from all of a run's experiments of that kind to an `Opening`. The first screen
  shows every kind's findings, and the first figure and the first table in the suite's order.
  Other kinds' figures and tables go to the folded section "More findings".

A section finds its rivals by `Experiment.peers`, so that a user's method can be one. A method
that joined an experiment is also ranked among its methods here, whatever the section shows.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from coverleaf.bench.report.further import asked_scores
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.sections import (
    Opening,
    claims,
    closing,
    covering,
    curve,
    generic,
    grids,
    guarantees,
    kernel,
    learning,
    panel,
    simulation,
    speed,
    text,
    text_findings,
    wider,
)
from coverleaf.bench.report.tables import introduce
from coverleaf.bench.report.verdicts.answers import answers
from coverleaf.bench.report.verdicts.ranking import ranking
from coverleaf.bench.report.verdicts.winner import guests
from coverleaf.pages.document import Block, Document, Picture, Section, Table

_BODIES: dict[str, Callable[[Experiment], list[Block]]] = {
    "covering": covering.covering,
    "wider": wider.wider,
    "guarantees": guarantees.guarantees,
    "panel": panel.panel,
    "satimage": kernel.satimage,
    "hierarchy": kernel.hierarchy,
    "learning": learning.learning,
    "text": text.text,
    "curve": curve.curve,
    "simulation": simulation.simulation,
    "speed": speed.speed,
    "limits": speed.limits,
    "scaling": speed.scaling,
    "generic": generic.generic,
}


_OPENINGS: dict[str, Callable[[list[Experiment]], Opening]] = {
    "generic": generic.opening,
    "guarantees": guarantees.opening,
    "panel": panel.opening,
    "simulation": simulation.opening,
    "speed": speed.opening,
    "text": text_findings.opening,
}
_PAPERS = (
    "This report tests Laviolette, Marchand and Shah, “A PAC-Bayes approach to the Set Covering "
    "Machine” (NIPS 2005), and Seeger, “Cross-Validation Optimization for Large Scale Structured "
    "Classification Kernel Methods” (NIPS 2006; in full, JMLR 2008). SCM classifies by a few "
    "balls, and SCM-PB also seeks a margin. Seeger's mc-sep learns a kernel for each class in one "
    "model, and 1rest fits each class against the rest. On text, F1 and F2 are flat, and H1 and H2 "
    "hierarchical."
)


def _openings(experiments: list[Experiment]) -> list[Opening]:
    kinds = [kind for kind in dict.fromkeys(e.section for e in experiments) if kind in _OPENINGS]
    return [_OPENINGS[kind]([e for e in experiments if e.section == kind]) for kind in kinds]


def _first_screen(openings: list[Opening]) -> list[Section]:
    figures = [block for opening in openings for block in opening.figure]
    tables = [block for opening in openings for block in opening.table]
    findings = [block for opening in openings for block in opening.findings]
    return [
        Section("findings", "Findings", [*findings, *figures[:1], *tables[:1]]),
        Section("more", "More findings", [*figures[1:], *tables[1:]], folded=True),
    ]


def _body(experiment: Experiment) -> Section:
    blocks = _BODIES[experiment.section](experiment)
    order = ranking(experiment) if experiment.guests and experiment.section != "generic" else []
    # A section's opening words come before the key to its names.
    words = 1 if blocks and isinstance(blocks[0], str) else 0
    blocks[words:words] = [*introduce(experiment), *order, *asked_scores(experiment)]
    if experiment.section != "learning":  # which draws its grid with the gradient search on it
        blocks += grids.grids(experiment)
    return Section(experiment.name, experiment.title, blocks)


def _with_file_names(sections: list[Section], first_stem: str) -> list[Section]:
    """Give sections, tables and figures names that are safe and distinct as anchors and files.

    A file's name starts with that of its section, or on the first screen with `first_stem`.
    """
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
        stem = name if section.folded else first_stem
        blocks = [
            replace(b, name=unique(b, stem, b.name)) if isinstance(b, Table | Picture) else b
            for b in section.blocks
        ]
        named.append(replace(section, name=name, blocks=blocks))
    return named


def compose(
    run: dict[str, Any], experiments: list[Experiment], beside: Sequence[Experiment] = ()
) -> Document:
    """`beside` holds other suites' experiments, as `answers` takes them."""
    experiments = [experiment for experiment in experiments if experiment.pairs]
    claim_answers = answers(experiments, beside)
    from_papers = any(answer.home or answer.preview for answer in claim_answers)
    openings = [claims.opening(claim_answers)] if claim_answers else []
    openings += [*_openings(experiments), *(Opening(guests(e)) for e in experiments)]
    is_plain = all(experiment.section == "generic" for experiment in experiments)
    first_stem = "claims" if claim_answers else "ranking" if is_plain else "findings"
    notes = "Differences from the papers" if from_papers else "Notes on the data and protocol"
    gaps = [*closing.gaps(run, experiments), *grids.missing_grids(experiments)]
    folded = [
        Section("claims", "How each claim was tested", claims.details(claim_answers, run["suite"])),
        Section("targets", "Targets", speed.targets(experiments)),
        Section("gaps", closing.GAPS, gaps),
        *map(_body, experiments),
        Section("edges", "Parameters at the edge of their grid", closing.edges(experiments)),
        Section("differences", notes, closing.notes(run)),
        Section("provenance", "Provenance", closing.provenance(run)),
    ]
    sections = [*_first_screen(openings), *(replace(section, folded=True) for section in folded)]
    lead = ([_PAPERS] if claim_answers else []) + closing.warnings(run, experiments)
    named = _with_file_names([section for section in sections if section.blocks], first_stem)
    return Document(f"Coverleaf report: {run['suite']}", lead, named)
