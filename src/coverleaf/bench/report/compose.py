"""The order of a report, which is that of a reader's questions.

First come the findings. A report on the papers then shows their tables and figures beside ours, the
grids and the verdicts. The details are folded.

A kind of section (the config's `section`) supplies these functions:

- In `_BODIES`, from one experiment to the blocks of its folded section.
- In `_BESIDE_THE_PAPER`, if it is a paper's experiment, to those of its open section.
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
    choices,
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
    "choices": choices.choices,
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
_BESIDE_THE_PAPER: dict[str, Callable[[Experiment], list[Block]]] = {
    "covering": covering.beside_the_paper,
    "satimage": kernel.satimage_beside_the_paper,
    "hierarchy": kernel.hierarchy_beside_the_paper,
}
_PAPERS = (
    "This report tests two papers. Laviolette, Marchand and Shah, “A PAC-Bayes approach to the Set "
    "Covering Machine” (NIPS 2005), classify by a few balls (SCM), with a margin too (SCM-PB). "
    "Seeger, “Cross-Validation Optimization for Large Scale Hierarchical Classification Kernel "
    "Methods” (NIPS 2006), learns the kernels of a logistic regression: one for each class "
    "(mc-sep), or one for each level of a taxonomy (H1). Its tables and sections are numbered here "
    "as in its long form (JMLR 2008). Ranges in brackets are 95% intervals."
)


def _openings(experiments: list[Experiment]) -> list[Opening]:
    kinds = [kind for kind in dict.fromkeys(e.section for e in experiments) if kind in _OPENINGS]
    return [_OPENINGS[kind]([e for e in experiments if e.section == kind]) for kind in kinds]


def _stemmed(stem: str, blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with `stem` before the name of each one that becomes a file."""
    return [
        replace(block, name=f"{stem} {block.name}") if isinstance(block, Table | Picture) else block
        for block in blocks
    ]


def _folded(name: str, title: str, blocks: Sequence[Block]) -> Section:
    return Section(name, title, _stemmed(name, blocks), folded=True)


def _first_screen(openings: list[Opening], stem: str) -> list[Section]:
    figures = [block for opening in openings for block in opening.figure]
    tables = [block for opening in openings for block in opening.table]
    findings = [block for opening in openings for block in opening.findings]
    return [
        Section("findings", "Findings", _stemmed(stem, [*findings, *figures[:1], *tables[:1]])),
        _folded("more", "More findings", [*figures[1:], *tables[1:]]),
    ]


def _beside_the_papers(experiments: list[Experiment]) -> list[Section]:
    """The open sections on the papers' experiments: each one's tables, and then all their grids."""
    sections, searched, said = [], [], set[str]()
    for e in experiments:
        blocks = choices.effects(e, experiments) if e.section == "choices" else []
        if e.section in _BESIDE_THE_PAPER:
            blocks = _BESIDE_THE_PAPER[e.section](e)
            if e.section in said:  # its opening words stand above
                del blocks[0]
            said.add(e.section)
            searched += _stemmed(e.name, grids.figures(e, f"{e.title}: "))
        sections.append(Section(f"{e.name}-results", e.title, _stemmed(e.name, blocks)))
    return [*sections, Section("grids", "The grids", grids.introduced(searched))]


def _body(experiment: Experiment) -> Section:
    blocks = _BODIES[experiment.section](experiment)
    order = ranking(experiment) if experiment.guests and experiment.section != "generic" else []
    # A section's opening words come before the key to its names.
    words = 1 if blocks and isinstance(blocks[0], str) else 0
    blocks[words:words] = [*introduce(experiment), *order, *asked_scores(experiment)]
    if experiment.section in (*_BESIDE_THE_PAPER, "choices"):
        return _folded(experiment.name, f"{experiment.title}: details", blocks)
    if experiment.section != "learning":  # which draws its grid with the gradient search on it
        blocks += grids.introduced(grids.figures(experiment))
    return _folded(experiment.name, experiment.title, blocks)


def _with_file_names(sections: list[Section]) -> list[Section]:
    """Give sections, tables and figures names that are safe and distinct as anchors and files."""
    taken: set[tuple[type, str]] = set()

    def renamed(item: Any) -> Any:
        stem = "-".join(re.findall("[a-z0-9]+", item.name.lower()))[:80] or "section"
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        name = next(name for name in names if (type(item), name) not in taken)
        taken.add((type(item), name))
        return replace(item, name=name)

    return [
        replace(
            renamed(section),
            blocks=[renamed(b) if isinstance(b, Table | Picture) else b for b in section.blocks],
        )
        for section in sections
    ]


def compose(
    run: dict[str, Any], experiments: list[Experiment], beside: Sequence[Experiment] = ()
) -> Document:
    """`beside` holds other suites' experiments, as `answers` takes them."""
    experiments = [experiment for experiment in experiments if experiment.pairs]
    on_claims = answers(experiments, beside)
    openings = [claims.opening(on_claims)] if on_claims else []
    openings += [*_openings(experiments), *(Opening(guests(e)) for e in experiments)]
    is_plain = all(experiment.section == "generic" for experiment in experiments)
    from_papers = any(answer.on("home", "preview") for answer in on_claims)
    notes = "Differences from the papers" if from_papers else "Notes on the data and protocol"
    findings, more = _first_screen(openings, "ranking" if is_plain else "findings")
    sections = [
        findings,
        *_beside_the_papers(experiments),
        Section(
            "verdicts", "Verdicts", _stemmed("claims", claims.verdicts(on_claims, run["suite"]))
        ),
        more,
        _folded("claims", "How each claim was tested", claims.details(on_claims)),
        _folded("targets", "Targets", speed.targets(experiments)),
        _folded(
            "gaps", closing.GAPS, [*closing.gaps(run, experiments), *grids.missing(experiments)]
        ),
        *map(_body, experiments),
        _folded("edges", "Parameters at the edge of their grid", closing.edges(experiments)),
        _folded("differences", notes, closing.notes(run)),
        _folded("provenance", "Provenance", closing.provenance(run)),
    ]
    lead = ([_PAPERS] if on_claims else []) + closing.warnings(run, experiments)
    named = _with_file_names([section for section in sections if section.blocks])
    return Document(f"Coverleaf report: {run['suite']}", lead, named)
