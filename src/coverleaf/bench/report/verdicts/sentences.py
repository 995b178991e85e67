"""The verdicts on one paper, in words."""

from collections import Counter
from itertools import groupby

from coverleaf.bench.report.verdicts import remarks
from coverleaf.bench.report.verdicts.answers import Answer, ClaimTest, stand_ins
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED
from coverleaf.bench.report.verdicts.compatible import compatibility, why_scm_trails
from coverleaf.bench.report.verdicts.finding import Finding, toned
from coverleaf.pages.document import Bullets
from coverleaf.pages.numbers import listed

_COUNTED = {HOLDS: "passed", FAILS: "failed", UNDECIDED: "undecided", UNTESTED: "not tested"}


def _tally(where: str, findings: list[Finding]) -> list[str]:
    """How many tests passed. Those that failed, or could not be made, are named."""
    counts = Counter(finding.verdict for finding in findings)
    tally = ", ".join(f"{counts[v]} {word}" for v, word in _COUNTED.items() if counts[v])
    said = [f"{where}: {tally}."]
    if failed := [f.claim.quoted for f in findings if f.verdict == FAILS]:
        said.append(f"Failed: {'; '.join(failed)}.")
    if reasons := dict.fromkeys(f.where for f in findings if f.verdict == UNTESTED):
        said.append(f"Not tested, since {'; '.join(reasons)}.")
    return [" ".join(said)] if findings else []


def _headline(tests: list[ClaimTest]) -> list[str]:
    """The verdicts on what the paper's abstract claims."""
    said = []
    for test in (test for test in tests if test.claim.place == "Abstract"):
        near = "on a stand-in" if test.replicates and "stand-in" in test.replicates.where else ""
        findings = {near or "on its data": test.replicates, "on other data": test.generalises}
        verdicts = [f"{f.verdict} {where}" for where, f in findings.items() if f and f.units]
        verdicts = [f"is {v}" if v.startswith(UNDECIDED) else v for v in verdicts]
        if verdicts:
            said.append(f"{test.claim.quoted} {' and '.join(verdicts)}.")
    return [f"From the abstract: {' '.join(said)}"] if said else []


def _preview(tests: list[ClaimTest]) -> list[str]:
    previews = [test.preview for test in tests if test.preview]
    said = _tally("This preview, on samples", previews)
    contrary = [
        test.claim.quoted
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


def _on_the_papers_data(answers: list[Answer]) -> list[str]:
    homes = [(a.home, [t.replicates for t in a.tests if t.replicates]) for a in answers if a.home]
    findings = [finding for _, at_home in homes for finding in at_home]
    data = "its data or a stand-in" if any(stand_ins(home) for home, _ in homes) else "its data"
    is_reference = any(answer.preview for answer in answers)
    said = _tally(f"The reference run, on {data}" if is_reference else f"On {data}", findings)
    if undone := [each for home, at_home in homes for each in remarks.row_noise(home, at_home)]:
        said.append(f"With the noise of the test rows, these are undecided: {'; '.join(undone)}.")
    return said


def _beside_the_paper(answers: list[Answer]) -> list[str]:
    homes = [answer.home for answer in answers if answer.home]
    numbers = [record["Compatible"] for home in homes for record in compatibility(home)]
    said = [sentence for home in homes for sentence in why_scm_trails(home)]
    if numbers:
        inside = numbers.count(toned("yes"))
        said.append(f"{inside} of {len(numbers)} published results lie in our runs' range.")
    findings = [test.replicates for answer in answers for test in answer.tests if test.replicates]
    return said + remarks.papers_misses(findings)


def _on_paper(paper: str, answers: list[Answer]) -> Bullets:
    tests = [test for answer in answers for test in answer.tests]
    items = [*_headline(tests), *_on_the_papers_data(answers)]
    sizes = [f"{sum(len(e.datasets) for e in a.wider)} {a.topic.data}" for a in answers if a.wider]
    items += _tally(f"On {' and '.join(sizes)}", [t.generalises for t in tests if t.generalises])
    items += _preview(tests)
    experiments = [e for a in answers for e in (a.home or a.preview, *a.wider) if e]
    claims = [test.claim for test in tests]
    bounds = remarks.silent_bounds(experiments, claims)
    bounds += remarks.size_at_least_bound(experiments, claims)
    if bounds:
        items.append(" ".join(bounds))
    items += _beside_the_paper(answers)
    limits = [answer.topic.caveat for answer in answers if answer.topic.caveat]
    unlike = {d: how for a in answers if a.home for d, how in stand_ins(a.home).items()}
    limits += [f"{d} is not the paper's input ({how})." for d, how in unlike.items()]
    limits += remarks.row_solver(experiments)
    if limits:
        items.append(f"Limits: {' '.join(limits)}")
    return Bullets(items, paper)


def sentences(answers: list[Answer]) -> list[Bullets]:
    papers = groupby(answers, lambda answer: answer.topic.paper)
    return [_on_paper(paper, list(on_paper)) for paper, on_paper in papers]
