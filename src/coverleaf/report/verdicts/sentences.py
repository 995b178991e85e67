"""The verdicts on one paper, in words."""

import math
from collections import Counter
from itertools import groupby

from coverleaf.report import published
from coverleaf.report.document import Bullets, toned
from coverleaf.report.numbers import counted, listed, written
from coverleaf.report.run import Experiment
from coverleaf.report.verdicts import judge
from coverleaf.report.verdicts.answers import Answer, Test, stand_ins
from coverleaf.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Claim
from coverleaf.report.verdicts.compatible import compatibility, why_scm_trails
from coverleaf.report.verdicts.finding import Finding

_COUNTED = {HOLDS: "passed", FAILS: "failed", UNDECIDED: "undecided", UNTESTED: "not tested"}


def _quoted(claim: Claim) -> str:
    return f"“{claim.title}”"


def _tally(where: str, findings: list[Finding]) -> list[str]:
    """How many tests passed. Those that failed, or could not be made, are named."""
    counts = Counter(finding.verdict for finding in findings)
    tally = ", ".join(f"{counts[v]} {word}" for v, word in _COUNTED.items() if counts[v])
    said = [f"{where}: {tally}."]
    if failed := [_quoted(f.claim) for f in findings if f.verdict == FAILS]:
        said.append(f"Failed: {'; '.join(failed)}.")
    if reasons := dict.fromkeys(f.where for f in findings if f.verdict == UNTESTED):
        said.append(f"Not tested, since {'; '.join(reasons)}.")
    return [" ".join(said)] if findings else []


def _headline(tests: list[Test]) -> list[str]:
    """The verdicts on what the paper's abstract claims."""
    said = []
    for test in (test for test in tests if test.claim.place == "Abstract"):
        near = "on a stand-in" if test.replicates and "stand-in" in test.replicates.where else ""
        findings = {near or "on its data": test.replicates, "on other data": test.generalises}
        verdicts = [f"{f.verdict} {where}" for where, f in findings.items() if f and f.units]
        said += [f"{_quoted(test.claim)}: {', '.join(verdicts)}."] * bool(verdicts)
    return [f"The abstract's claim, {' '.join(said)}"] if said else []


def _preview(tests: list[Test]) -> list[str]:
    own = [test.preview for test in tests if test.preview]
    said = _tally("This preview, on samples", own)
    contrary = [
        _quoted(test.claim)
        for test in tests
        if test.preview
        and test.replicates
        and {test.preview.verdict, test.replicates.verdict} == {HOLDS, FAILS}
    ]
    if contrary:
        said[0] += (
            f" It contradicts the reference, which is the one to trust, on {listed(contrary)}."
        )
    return said


def _row_noise(home: Experiment, findings: list[Finding]) -> list[str]:
    """The verdicts that the noise of the test rows would undo."""
    undone = []
    for finding in findings:
        if (wider := finding.on_new_rows) and wider.verdict != finding.verdict:
            undone.append(_quoted(finding.claim))
            method, metric = finding.claim.first
            if metric == "error" and len(home.datasets) == 1:
                rows = home.mean(home.datasets[0], method, "test_rows")
                lead = written(abs(finding.estimate.value) * rows / 100, 0)
                undone[-1] += f", where the methods are {lead} of {rows:.0f} rows apart"
    return undone


def _silent_bounds(experiments: list[Experiment], claims: list[Claim]) -> list[str]:
    said = []
    for claim in (claim for claim in claims if claim.given):
        places = [
            listed(names) if len(names) < 4 else f"{len(names)} of the {len(e.datasets)} tables"
            for e in experiments
            if (names := judge.says_nothing(e, claim))
        ]
        said += [
            f"On {', and on '.join(places)}, the bound says nothing: in most fits no machine's "
            "beats the empty one's. These are left out of the test of the trade-off."
        ] * bool(places)
    return said


def _papers_misses(findings: list[Finding]) -> list[str]:
    """Tests that the paper's own figure fails, and its record over all sections of its patents."""
    sections = published.table("wipo").section.unique()
    said = []
    for finding in findings:
        claim, paper = finding.claim, finding.figures[3]
        if math.isnan(paper) or claim.is_met(paper):
            continue
        values = [judge.in_the_paper(claim, section) for section in sections]
        values = [math.exp(v) if claim.ratio else v for v in values if not math.isnan(v)]
        met = f" (it passes on {sum(map(claim.is_met, values))} of {len(values)} sections)"
        said.append(_quoted(claim) + met * bool(values))
    return [f"On these data the paper's own figure fails {listed(said)}."] if said else []


def _row_solver(experiments: list[Experiment]) -> list[str]:
    cells = [(e, d, m) for e in experiments for d, m in e.pairs]
    used = [(d, m) for e, d, m in cells if e.mean(d, m, "row_solver") > 0]
    if not used:
        return []
    datasets, methods = (list(dict.fromkeys(names)) for names in zip(*used, strict=True))
    where = listed(datasets) if len(datasets) < 4 else counted(len(datasets), "data set")
    return [
        f"On {where}, fits of {listed(methods)} ran on our row solver, not on the paper's Newton "
        "steps. It reaches the same minimum, so the scores are the model's but the times are ours."
    ]


def _on_the_papers_data(answers: list[Answer]) -> list[str]:
    homes = [(a.home, [t.replicates for t in a.tests if t.replicates]) for a in answers if a.home]
    findings = [finding for _, own in homes for finding in own]
    data = "its data or a stand-in" if any(stand_ins(home) for home, _ in homes) else "its data"
    is_reference = any(answer.preview for answer in answers)
    said = _tally(f"The reference run, on {data}" if is_reference else f"On {data}", findings)
    if undone := [each for home, own in homes for each in _row_noise(home, own)]:
        said.append(f"With the noise of the test rows, these are undecided: {'; '.join(undone)}.")
    return said


def _beside_the_paper(answers: list[Answer]) -> list[str]:
    homes = [answer.home for answer in answers if answer.home]
    numbers = [record["Compatible"] for home in homes for record in compatibility(home)]
    said = [sentence for home in homes for sentence in why_scm_trails(home)]
    if numbers:
        inside = numbers.count(toned("yes"))
        said.append(f"{inside} of {len(numbers)} published results lie in our runs' range.")
    return said + _papers_misses([t.replicates for a in answers for t in a.tests if t.replicates])


def _on_paper(paper: str, answers: list[Answer]) -> Bullets:
    tests = [test for answer in answers for test in answer.tests]
    items = [*_headline(tests), *_on_the_papers_data(answers)]
    sizes = [f"{sum(len(e.datasets) for e in a.wider)} {a.topic.data}" for a in answers if a.wider]
    items += _tally(f"On {' and '.join(sizes)}", [t.generalises for t in tests if t.generalises])
    items += _preview(tests)
    experiments = [e for a in answers for e in (a.home or a.preview, *a.wider) if e]
    items += _silent_bounds(experiments, [test.claim for test in tests])
    items += _beside_the_paper(answers)
    limits = [answer.topic.caveat for answer in answers if answer.topic.caveat]
    unlike = {d: how for a in answers if a.home for d, how in stand_ins(a.home).items()}
    limits += [f"{d} is not the paper's input ({how})." for d, how in unlike.items()]
    limits += _row_solver(experiments)
    return Bullets(items + [f"Limits: {' '.join(limits)}"] * bool(limits), paper)


def sentences(answers: list[Answer]) -> list[Bullets]:
    papers = groupby(answers, lambda answer: answer.topic.paper)
    return [_on_paper(paper, list(own)) for paper, own in papers]
