"""A few plain sentences on each paper: first on what it claims, then on our own readings."""

from itertools import groupby

from coverleaf.bench.report.verdicts import bound, compatible
from coverleaf.bench.report.verdicts.answers import Answer, Ground
from coverleaf.bench.report.verdicts.choices import (
    USUAL,
    mean_over_tables,
    papers_mean,
)
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Claim
from coverleaf.pages.document import Block, Bullets, as_cell
from coverleaf.pages.numbers import INTERVAL, counted, listed, written

_VERBS = {HOLDS: "holds", FAILS: "fails", UNDECIDED: "is undecided"}


def _trade_off(answer: Answer) -> list[str]:
    if not (near := bound.trade_off(answer.homes[:1])):
        return []
    margin = (
        f"Does the bound reward a margin? Its least value has one in {near.in_words(bound.MARGIN)} "
        f"of fits, on the {counted(near.tables, 'table')} where a machine usually beats the "
        "empty one."
    )
    both = (
        "Does it give up sparsity for that margin? It has a margin and more than one ball in "
        f"{near.in_words(bound.BOTH)}."
    )
    for ground in answer.on("wider"):
        if far := bound.trade_off(ground.experiments, over_tables=True):
            shares = " and ".join(map(far.in_words, (bound.MARGIN, bound.BOTH)))
            both += f" On {far.tables} other such tables the two shares are {shares}."
    return [margin, f"{both} We chose these measures after looking, so they get no verdict."]


def _shortfall(ground: Ground, claim: Claim) -> str:
    """The tests by which a claim fails, each with its estimate and what it had to be."""
    said = []
    for finding in (f for f in ground.parts(claim) if f.verdict == FAILS):
        cells = finding.cells()
        value, interval = (as_cell(cells[name]).text for name in ("Our estimate", INTERVAL))
        said.append(f"{finding.claim.contrast} is {value} ({interval}), not {finding.claim.limit}")
    return "; ".join(said)


def _tally(ground: Ground, claims: list[Claim]) -> str:
    """How many claims hold on this ground. The others that were tested are named."""
    by_verdict: dict[str, list[Claim]] = {HOLDS: [], FAILS: [], UNDECIDED: [], UNTESTED: []}
    for claim in claims:
        by_verdict[ground.verdict(claim)].append(claim)
    count = len(by_verdict[HOLDS])
    share = f"all {count}" if count == len(claims) else f"{count} of the {len(claims)}"
    said = f"On {ground.title}, {share} {'holds' if count == 1 else 'hold'}"
    if weak := sum(ground.verdict(c, with_rows=True) != HOLDS for c in by_verdict[HOLDS]):
        said += f", though {weak} by less than the noise of the test rows"
    if untested := len(by_verdict[UNTESTED]):
        said += f", with {untested} not tested"
    said += "."
    for claim in by_verdict[FAILS]:
        said += f" It does not hold that {_within(claim.text)}: {_shortfall(ground, claim)}."
    if by_verdict[UNDECIDED]:
        open_questions = listed([f"whether {_within(c.text)}" for c in by_verdict[UNDECIDED]])
        said += f" It is undecided {open_questions}."
    return said


def _within(sentence: str) -> str:
    """Without its capital, unless it starts with a name."""
    first = sentence.split()[0]
    return sentence[0].lower() + sentence[1:] if first.istitle() and first.isalpha() else sentence


def _turning(text: str, changes: dict[str, dict[str, str]]) -> str:
    if text not in changes:
        return ""
    choices = "; ".join(f"{_within(title)}: {verdict}" for title, verdict in changes[text].items())
    return f" That verdict turns on what the paper leaves open ({choices})."


def _claims(answer: Answer, changes: dict[str, dict[str, str]]) -> list[str]:
    claims = [claim for claim in answer.topic.wholes if not claim.reading]
    grounds = answer.on("home", "wider") or answer.grounds
    made = listed([f"that {_within(claim.text)}" for claim in claims])
    tallies = " ".join(_tally(ground, claims) for ground in grounds)
    items = [f"Of {answer.topic.subject}, the paper claims {made}. {tallies}"]
    return items + [f"{c.text}.{_turning(c.text, changes)}" for c in claims if c.text in changes]


def _open_choices(answer: Answer, changes: dict[str, dict[str, str]]) -> list[str]:
    """How far the size of SCM-PB, in which we differ most from the paper, is our own doing."""
    experiments = {title: ground.experiments[0] for title, ground in answer.choices.items()}
    if len(experiments) < 2:
        return []
    sizes = [mean_over_tables(e, "scm-pb", "balls").value for e in experiments.values()]
    theirs = papers_mean(experiments[USUAL], "scm-pb", "balls")
    turning = counted(len(changes), "verdict") if changes else "no verdict"
    said = f"We tried {len(sizes) - 1} other ways to settle what the paper leaves open, which turn "
    said += f"{turning}."
    if theirs > 0 and min(sizes) >= 0:
        span = f"{written(min(sizes), 1)} to {written(max(sizes), 1)}"
        said += f" They give SCM-PB from {span} balls on average, where the paper has {theirs:.1f}."
    return [said]


def _reading(answer: Answer, claim: Claim, changes: dict[str, dict[str, str]]) -> list[str]:
    grounds: dict[str, list[str]] = {}
    for ground in answer.on("home", "wider") or answer.grounds:
        grounds.setdefault(ground.verdict(claim), []).append(f"on {ground.title}")
    said = [f"{_VERBS[v]} {listed(titles)}" for v, titles in grounds.items() if v in _VERBS]
    if not said:
        return []
    return [f"{claim.text}: this {', and '.join(said)}.{_turning(claim.text, changes)}"]


def _times(answer: Answer) -> list[str]:
    """The share of a tuned peer's time, at the paper's settings and at ours."""
    said = []
    for ground in answer.on("home", "wider"):
        times = [f for f in ground.findings if f.claim.settings and f.claim.ratio and f.units]
        if len(times) == 2:
            papers, ours = (written(finding.figures[0], 2) for finding in times)
            said.append(f"{papers} and {ours} on {ground.title}")
    opening = "H1's share of the fastest peer's time, at the paper's settings and at ours, is"
    return [f"{opening} {'; '.join(said)}."] if said else []


def _contradicts(verdict: str, references: set[str]) -> bool:
    return {HOLDS: FAILS, FAILS: HOLDS}.get(verdict) in references and verdict not in references


def _preview(answers: list[Answer]) -> list[str]:
    contrary = [
        _within(claim.text)
        for answer in answers
        for preview in answer.on("preview")
        for claim in answer.topic.wholes
        if _contradicts(preview.verdict(claim), {g.verdict(claim) for g in answer.on("home")})
    ]
    said = "This preview contradicts the reference, which is the one to trust, on: "
    return [f"{said}{'; '.join(contrary)}."] if contrary else []


def _on_paper(paper: str, answers: list[Answer]) -> list[Block]:
    theirs, ours = [], []
    for answer in answers:
        changes = answer.turned
        theirs += [*_trade_off(answer), *_claims(answer, changes), *_open_choices(answer, changes)]
        for claim in answer.topic.wholes:
            ours += _reading(answer, claim, changes) if claim.reading else []
        ours += _times(answer)
    homes = [home for answer in answers for home in answer.homes]
    theirs += [said for home in homes for said in bound.says_something(home)]
    theirs += [*compatible.tally(homes), *filter(None, (a.topic.beyond for a in answers))]
    blocks: list[Block] = [Bullets([*theirs, *_preview(answers)], paper)]
    if ours:
        blocks += [
            "Our own readings, which the paper does not claim in these terms:",
            Bullets(ours),
        ]
    return blocks


def sentences(answers: list[Answer]) -> list[Block]:
    papers = groupby(answers, lambda answer: answer.topic.paper)
    return [block for paper, on_paper in papers for block in _on_paper(paper, list(on_paper))]
