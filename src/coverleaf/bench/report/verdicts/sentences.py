"""A few plain sentences on each paper: first on what it claims, then on our own readings."""

from itertools import groupby

from coverleaf.bench.report.verdicts import bound, compatible
from coverleaf.bench.report.verdicts.answers import Answer, Ground
from coverleaf.bench.report.verdicts.choices import turned, under_each_choice
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Claim
from coverleaf.pages.document import Block, Bullets
from coverleaf.pages.numbers import counted, listed, written

_VERBS = {HOLDS: "holds", FAILS: "does not hold", UNDECIDED: "is undecided"}


def turns(answer: Answer) -> dict[str, dict[str, str]]:
    """The verdicts that turn on what the paper leaves open, as `turned` gives them."""
    if answer.choices is None:
        return {}
    return turned(answer.topic, under_each_choice(answer.homes[0], answer.choices))


def _trade_off(answer: Answer) -> list[str]:
    if not (near := bound.trade_off(answer.homes[:1])):
        return []
    margin = (
        f"Does the bound reward a margin? Its least value has one in {near.in_words(bound.MARGIN)} "
        f"of fits, on the {counted(near.tables, 'table')} where some machine beats the empty one."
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


def _tally(ground: Ground, claims: list[Claim]) -> str:
    """How many claims hold on this ground. The others that were tested are named."""
    verdicts = {claim.text: ground.verdict(claim) for claim in claims}
    holding = sum(verdict == HOLDS for verdict in verdicts.values())
    said = f"On {ground.title}, {holding} of {len(claims)} {'holds' if holding == 1 else 'hold'}"
    asides = []
    for verdict in (FAILS, UNDECIDED):
        if named := [_within(text) for text in verdicts if verdicts[text] == verdict]:
            asides.append(f"{'fails' if verdict == FAILS else verdict}: {'; '.join(named)}")
    if untested := sum(verdict == UNTESTED for verdict in verdicts.values()):
        asides.append(f"{untested} not tested")
    if weak := sum(ground.verdict(c, with_rows=True) != HOLDS == verdicts[c.text] for c in claims):
        asides.append(f"{weak} of them within the noise of the test rows")
    return f"{said} ({'; '.join(asides)})." if asides else f"{said}."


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
    said = f"The paper's claims on {answer.topic.subject}: "
    said += "; ".join(_within(claim.text) for claim in claims)
    items = [f"{said}. {' '.join(_tally(ground, claims) for ground in grounds)}"]
    return items + [f"{c.text}.{_turning(c.text, changes)}" for c in claims if c.text in changes]


def _reading(answer: Answer, claim: Claim, changes: dict[str, dict[str, str]]) -> list[str]:
    grounds: dict[str, list[str]] = {}
    for ground in answer.on("home", "wider") or answer.grounds:
        grounds.setdefault(ground.verdict(claim), []).append(ground.title)
    said = [f"{_VERBS[v]} on {listed(titles)}" for v, titles in grounds.items() if v in _VERBS]
    return [f"{claim.text}: {'; '.join(said)}.{_turning(claim.text, changes)}"] if said else []


def _times(answer: Answer) -> list[str]:
    """The share of a tuned peer's time, at the paper's settings and at ours."""
    said = []
    for ground in answer.on("home", "wider"):
        times = [f for f in ground.findings if f.claim.settings and f.claim.ratio and f.units]
        if len(times) == 2:
            papers, ours = (written(finding.figures[0], 2) for finding in times)
            said.append(f"{papers} and {ours} on {ground.title}")
    opening = "At the paper's settings and at ours, H1's share of the fastest tuned peer's time is"
    return [f"{opening} {'; '.join(said)}."] if said else []


def _preview(answers: list[Answer]) -> list[str]:
    contrary = [
        _within(claim.text)
        for answer in answers
        for preview in answer.on("preview")
        for claim in answer.topic.wholes
        if any(
            {preview.verdict(claim), g.verdict(claim)} == {HOLDS, FAILS} for g in answer.on("home")
        )
    ]
    said = "This preview contradicts the reference, which is the one to trust, on: "
    return [f"{said}{'; '.join(contrary)}."] if contrary else []


def _on_paper(paper: str, answers: list[Answer]) -> list[Block]:
    theirs, ours = [], []
    for answer in answers:
        changes = turns(answer)
        theirs += [*_trade_off(answer), *_claims(answer, changes)]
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
