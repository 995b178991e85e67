"""The words that open a report on the papers, its verdicts, and the estimates behind them."""

from coverleaf.bench.report.figures.claims import estimates
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.verdicts.answers import PREVIEW, REFERENCE, Answer, Ground
from coverleaf.bench.report.verdicts.claims import Claim
from coverleaf.bench.report.verdicts.finding import Finding, toned
from coverleaf.bench.report.verdicts.remarks import remarks
from coverleaf.bench.report.verdicts.sentences import sentences
from coverleaf.pages.document import Block, Bullets, TableCell, TableRow, as_cell, table
from coverleaf.pages.numbers import INTERVAL

_PREVIEW = (
    f"This is a preview: {PREVIEW} runs a few repeats on samples of the data, so its verdicts can "
    f"be wrong. These findings are those of our reference run of the suite {REFERENCE}. The tables "
    "and figures are the preview's own, and the verdicts are given for both."
)
_KEY = (
    "A claim has one verdict on each kind of data. It holds if all its tests do, and does not if "
    "any fails. On the paper's data or a stand-in, a verdict covers the noise of seeds; with * it "
    "is undecided once the noise of the test rows is counted too. On other data it speaks of the "
    "average data set. The wording of the claims is ours."
)
_METHOD = (
    f"A test holds when its whole {INTERVAL} meets the condition, does not hold when none of it "
    "does, and is otherwise undecided, which is no evidence against it. The margins are ours. "
    "Differences are paired by split, and a ratio is a geometric mean. On the paper's data, a t "
    "interval is over seeded repeats. The interval with test rows adds the variance under "
    "resampling of those rows, with the fitted models as given; sizes and times have none. On "
    "other data, a t interval is over data sets, one mean each, and losses that differ in scale "
    "are compared in percent. That was decided after absolute differences had left those claims "
    "undecided, and before the seeds of this run were used."
)


def opening(answers: list[Answer]) -> Opening:
    preview: list[Block] = [_PREVIEW] if any(answer.on("preview") for answer in answers) else []
    return Opening([*preview, *sentences(answers)])


def _verdict(ground: Ground, claim: Claim) -> TableCell:
    verdict = ground.verdict(claim)
    star = "" if ground.verdict(claim, with_rows=True) == verdict else "*"
    return TableCell(verdict + star, tone=toned(verdict).tone)


def _verdict_table(answer: Answer) -> list[Block]:
    changes, records = answer.turned, []
    for claim in answer.topic.wholes:
        record: TableRow = {"Claim": claim.text, "Whose": claim.whose, "Place": claim.place}
        record |= {f"On {ground.title}": _verdict(ground, claim) for ground in answer.grounds}
        turning = [f"{title} ({v})" for title, v in changes.get(claim.text, {}).items()]
        records.append(record | {"Turns on": "; ".join(turning)})
    caption = f"{answer.topic.paper}: {answer.topic.subject}."
    return table(f"verdicts-{answer.topic.section}", caption, records, cards=True)


def _times(answer: Answer) -> list[Block]:
    """The claim of a tenth of the time, at the paper's settings and at ours."""
    records = []
    for ground in answer.grounds:
        record: TableRow = {"On": ground.title}
        for finding in (f for f in ground.findings if f.claim.settings and f.units):
            cells, claim = finding.cells(), finding.claim
            value, interval = as_cell(cells["Our estimate"]), as_cell(cells[INTERVAL])
            text = f"{value.text}{'%' if claim.relative else ''} ({interval.text})"
            record[f"{claim.settings}: {claim.part}"] = TableCell(
                text, value.parts | interval.parts
            )
        if len(record) > 1:
            records.append(record)
    caption = (
        f"H1 against today's tuned peers, with {INTERVAL}s: its taxo loss less the best peer's, "
        "and its CPU time as a share of the fastest peer's, all tuning included. Our settings are "
        "those of coverleaf fit: a looser tolerance, an earlier stop, at most 3000 held-out rows, "
        "and calibration. They are meant for large tables, which the suite speed times. On small "
        "ones, calibration can cost more than they save."
    )
    return table("times", caption, records, grouped=True)


def _sources(answers: list[Answer], suite: str) -> str:
    grounds = [ground for answer in answers for ground in answer.grounds]
    borrowed = dict.fromkeys(g.source for g in grounds if g.experiments[0].run["suite"] != suite)
    said = ""
    if borrowed:
        said += f" Some verdicts come from runs that ship with Coverleaf: {'; '.join(borrowed)}."
    for name in dict.fromkeys(a.topic.suite for a in answers if not a.on("wider", "preview")):
        said += f" To see what generalises, give coverleaf run {name}."
    return said


def verdicts(answers: list[Answer], suite: str) -> list[Block]:
    blocks: list[Block] = [_KEY + _sources(answers, suite)] if answers else []
    for answer in answers:
        blocks += [*_verdict_table(answer), *_times(answer)]
        if said := remarks(answer):
            blocks.append(Bullets(said))
    return blocks


def _record(ground: Ground, finding: Finding) -> TableRow:
    claim, cells, wider = finding.claim, finding.cells(), finding.on_new_rows
    return {
        "Test": claim.title,
        "On": ground.title,
        "Holds when": claim.condition,
        "Outcome": cells["Verdict"],
        "Our estimate": cells["Our estimate"],
        INTERVAL: cells[INTERVAL],
        "With test rows": wider.cells()[INTERVAL] if wider else "",
        "In the paper": cells["In the paper"],
        "From": finding.where,
    }


def details(answers: list[Answer]) -> list[Block]:
    """Every test of every claim, in a figure for each topic and in one table."""
    records = [
        _record(ground, finding)
        for answer in answers
        for claim in answer.topic.claims
        for ground in answer.grounds
        for finding in ground.findings
        if finding.claim.title == claim.title
    ]
    figures = [block for answer in answers for block in estimates(answer)]
    tests = table("tests", "Every test, on each kind of data.", records, cards=True)
    return [_METHOD, *figures, *tests] if records else []
