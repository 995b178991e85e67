"""Which experiments answer for each of the papers' claims, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass

from coverleaf.bench.report import published
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts import judge
from coverleaf.bench.report.verdicts.claims import Claim, Topic, topics
from coverleaf.bench.report.verdicts.finding import Finding

PREVIEW, REFERENCE = "quick", "paper"  # a suite on samples, and the suite that it previews


@dataclass(frozen=True)
class ClaimTest:
    """A claim's findings. None stands for a question that this report does not ask."""

    claim: Claim
    preview: Finding | None
    replicates: Finding | None
    generalises: Finding | None


@dataclass(frozen=True)
class Answer:
    """A topic's tests, on the paper's data (`home`), on samples of it, and on `wider` data."""

    topic: Topic
    preview: Experiment | None
    home: Experiment | None
    wider: list[Experiment]
    tests: list[ClaimTest]

    @property
    def source(self) -> str:
        """The runs on wider data."""
        runs = {e.run["suite"]: e.run["provenance"].get("commit") or "unknown" for e in self.wider}
        return ", ".join(f"suite {suite} at commit {commit}" for suite, commit in runs.items())


def stand_ins(experiment: Experiment) -> dict[str, str]:
    """The titles of the tested data sets that are not the paper's input, and how they differ."""
    tested = published.papers_datasets(experiment) or experiment.datasets
    return {
        experiment.dataset_titles[d]: how
        for d in tested
        if (how := published.stand_in(experiment, d))
    }


def _home(topic: Topic, experiments: Sequence[Experiment]) -> Experiment | None:
    homes = filter(topic.is_home, experiments)
    return max(homes, key=lambda e: len(published.papers_datasets(e)), default=None)


def _answer(topic: Topic, experiments: list[Experiment], beside: Sequence[Experiment]) -> Answer:
    preview, home = None, _home(topic, experiments)
    wider = [e for e in experiments if e.name in topic.wider]
    wider = wider or [e for e in beside if e.name in topic.wider and home]
    if home and home.run["suite"] == PREVIEW:
        preview, home = home, _home(topic, beside)
    tests = [
        ClaimTest(
            claim,
            judge.replicate(preview, claim) if preview else None,
            judge.replicate(home, claim) if home else None,
            # Wider data have none of the sets to leave out, so this would repeat its neighbour.
            judge.generalise(wider, claim) if wider and not claim.without else None,
        )
        for claim in topic.claims
    ]
    asked = [test for test in tests if test.preview or test.replicates or test.generalises]
    return Answer(topic, preview, home, wider, asked)


def answers(experiments: list[Experiment], beside: Sequence[Experiment]) -> list[Answer]:
    """`beside` holds other suites' experiments: those on wider data, and a preview's reference."""
    return [answer for topic in topics() if (answer := _answer(topic, experiments, beside)).tests]
