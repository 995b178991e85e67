"""Which experiments answer for each of the papers' claims, and what they find."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from coverleaf.bench.report import published
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts import judge
from coverleaf.bench.report.verdicts.choices import USUAL, under_each_choice
from coverleaf.bench.report.verdicts.claims import UNTESTED, Claim, Topic, of_all_parts, topics
from coverleaf.bench.report.verdicts.finding import Finding
from coverleaf.pages.numbers import listed

PREVIEW, REFERENCE = "quick", "paper"  # a suite on samples, and the suite that it previews
# Samples of the paper's data; those data or their stand-ins; data that the paper did not use.
Kind = Literal["preview", "home", "wider"]


@dataclass(frozen=True)
class Ground:
    """Data on which a topic is judged, with a finding for each part of each claim.

    `title` can follow the word "on".
    """

    kind: Kind
    title: str
    experiments: list[Experiment]
    findings: list[Finding]

    def parts(self, claim: Claim) -> list[Finding]:
        return [finding for finding in self.findings if finding.claim.text == claim.text]

    def verdict(self, claim: Claim, with_rows: bool = False) -> str:
        """The one verdict on a claim; `with_rows`, once the noise of the test rows is counted."""
        return of_all_parts([replace(f, with_rows=with_rows).verdict for f in self.parts(claim)])

    @property
    def source(self) -> str:
        run = self.experiments[0].run
        return f"suite {run['suite']} at commit {run['provenance'].get('commit') or 'unknown'}"


@dataclass(frozen=True)
class Answer:
    """A topic on each of its grounds. `choices` has the first home under each open choice."""

    topic: Topic
    grounds: list[Ground]
    choices: dict[str, Ground]

    def on(self, *kinds: Kind) -> list[Ground]:
        return [ground for ground in self.grounds if ground.kind in kinds]

    @property
    def homes(self) -> list[Experiment]:
        return [ground.experiments[0] for ground in self.on("home")]

    @property
    def turned(self) -> dict[str, dict[str, str]]:
        """For each claim whose verdict turns on a choice, its verdict under each that turns it.

        The choices have fewer repeats. A verdict that the usual ones get there too turns nothing.
        """
        changes: dict[str, dict[str, str]] = {}
        for claim in self.topic.wholes:
            for title, ground in self.choices.items():
                usual = self.on("home")[0].verdict(claim), self.choices[USUAL].verdict(claim)
                if (verdict := ground.verdict(claim)) not in (*usual, UNTESTED):
                    changes.setdefault(claim.text, {})[title] = verdict
        return changes


def at_home(topic: Topic, experiment: Experiment, kind: Kind = "home") -> Ground:
    data = [published.stand_in(experiment, d) for d in published.tested_datasets(experiment)]
    title = listed(dict.fromkeys(name or "the paper's data" for name in data))
    findings = [judge.replicate(experiment, claim) for claim in topic.claims]
    return Ground(kind, "this preview" if kind == "preview" else title, [experiment], findings)


def _wider(topic: Topic, experiments: list[Experiment]) -> Ground:
    count = sum(len(experiment.datasets) for experiment in experiments)
    # Wider data have none of the sets to leave out, so such a part would repeat its neighbour.
    findings = [judge.generalise(experiments, claim) for claim in topic.claims if not claim.without]
    return Ground("wider", f"{count} {topic.data}", experiments, findings)


def _homes(topic: Topic, experiments: Sequence[Experiment]) -> list[Experiment]:
    """Those on the paper's data or their stand-ins or, failing that, the first of its kind."""
    homes = list(filter(topic.is_home, experiments))
    return list(filter(published.papers_datasets, homes)) or homes[:1]


def _told_apart(grounds: list[Ground]) -> list[Ground]:
    counts = Counter(ground.title for ground in grounds)
    return [
        replace(g, title=f"{g.title} ({g.experiments[0].name})") if counts[g.title] > 1 else g
        for g in grounds
    ]


def _answer(topic: Topic, experiments: list[Experiment], beside: Sequence[Experiment]) -> Answer:
    homes, grounds = _homes(topic, experiments), []
    wider = [e for e in experiments if e.name in topic.wider]
    wider = wider or [e for e in beside if e.name in topic.wider and homes]
    if homes and homes[0].run["suite"] == PREVIEW:
        grounds = [at_home(topic, experiment, "preview") for experiment in homes]
        homes = _homes(topic, beside)
    grounds += [at_home(topic, experiment) for experiment in homes]
    if wider:
        grounds.append(_wider(topic, wider))
    varied = [e for e in (*experiments, *beside) if homes and e.varies(homes[0])]
    under = under_each_choice(homes[0], varied[0]) if varied else {}
    choices = {title: at_home(topic, experiment) for title, experiment in under.items()}
    return Answer(topic, _told_apart(grounds), choices)


def answers(experiments: list[Experiment], beside: Sequence[Experiment]) -> list[Answer]:
    """`beside` holds other suites' experiments: those on wider data, and a preview's reference."""
    return [answer for topic in topics() if (answer := _answer(topic, experiments, beside)).grounds]
