"""The answer that opens a report on the papers, and the tables behind it."""

from coverleaf.bench.report.figures.claims import all_claims
from coverleaf.bench.report.sections import Opening
from coverleaf.bench.report.verdicts.answers import PREVIEW, REFERENCE, Answer, ClaimTest
from coverleaf.bench.report.verdicts.claims import UNDECIDED
from coverleaf.bench.report.verdicts.finding import Finding, toned
from coverleaf.bench.report.verdicts.sentences import sentences
from coverleaf.pages.document import Block, Table, TableRow, as_cell, table
from coverleaf.pages.numbers import INTERVAL

_ROWS = "With test rows"
_PREVIEW = (
    f"This is a preview: {PREVIEW} runs a few repeats on samples of the data, so its verdicts can "
    f"be wrong. Beside each stands that of the reference run of the suite {REFERENCE}. "
    "The findings below are the reference's, unless they name the preview."
)
_REPLICATES = (
    "“Replicates” covers the noise of seeds on the paper's data, not the noise of which test rows "
    "were collected."
)
_BOTH = f" A second, wider interval covers both, and gives the column “{_ROWS}”."
_GENERALISES = " “Generalises” speaks of the average data set that the paper did not use."
_BORROWED = " Those verdicts come from the reference run that ships with Coverleaf."
_METHOD = (
    f"A claim holds when its whole {INTERVAL} meets the condition, does not hold when none of it "
    "does, and is otherwise undecided, which is no evidence against it. The margins are ours. "
    "Differences are paired by split, and a ratio is a geometric mean. On the paper's data, a t "
    "interval is over seeded repeats. The interval with test rows adds the variance under "
    "resampling of those rows, with the fitted models as given; sizes and times have none. On "
    "other data, a t interval is over data sets, one mean each, and losses that differ in scale "
    "are compared in percent. That was decided after absolute differences had left those claims "
    "undecided, and before the seeds of this run were used."
)


def _asked(tests: list[ClaimTest]) -> dict[str, list[Finding | None]]:
    """The findings under each column's title, but for a column in which nothing was tested."""
    is_preview = any(test.preview for test in tests)
    columns = {
        "This preview": [test.preview for test in tests],
        "Reference: replicates" if is_preview else "Replicates": [t.replicates for t in tests],
        _ROWS: [test.replicates and test.replicates.on_new_rows for test in tests],
        "Reference: generalises" if is_preview else "Generalises": [t.generalises for t in tests],
    }
    return {
        title: column for title, column in columns.items() if any(f and f.units for f in column)
    }


def _in_full(answer: Answer, test: ClaimTest) -> TableRow:
    """Empty columns stay, so that a program finds the same ones in every report."""
    claim = test.claim
    near = test.preview or test.replicates or Finding(claim, f"the suite {REFERENCE} answers")
    far = test.generalises or Finding(claim, "")
    ours, other = near.cells(), far.cells()
    rows = (near.on_new_rows or Finding(claim, "")).cells()
    reference = test.replicates if test.preview else None
    return {
        "Claim": claim.title,
        **ours,
        "Holds when": near.claim.condition,
        "Tested on": near.where,
        "Paper": answer.topic.paper,
        "Replicates": ours["Verdict"],
        "Generalises": other["Verdict"] if test.generalises or not claim.without else "",
        "Other data: Our estimate": other["Our estimate"],
        f"Other data: {INTERVAL}": other[INTERVAL],
        "Other data: Tested on": far.where,
        "Other data: Source": answer.source,
        "Other data: Holds when": far.claim.condition if test.generalises else "",
        "Place": claim.place,
        _ROWS: rows["Verdict"] if near.on_new_rows else "",
        f"{_ROWS}: {INTERVAL}": rows[INTERVAL],
        "Reference: replicates": reference.verdict if reference else "",
    }


def _verdicts(answers: list[Answer]) -> list[Block]:
    tests = [test for answer in answers for test in answer.tests]
    columns, records = _asked(tests), []
    for index, test in enumerate(tests):
        record: TableRow = {"Claim": test.claim.title, "Place": test.claim.place}
        for title, findings in columns.items():
            record[title] = toned(finding.verdict) if (finding := findings[index]) else ""
        far = test.generalises
        is_open = far and far.verdict == UNDECIDED and not test.preview
        records.append(
            record | {"Why undecided on other data": far.where if far and is_open else ""}
        )
    whole = [_in_full(answer, test) for answer in answers for test in answer.tests]
    cells = [list(map(as_cell, row.values())) for row in whole]
    caption = (
        "The verdict on every claim, with its place in the paper; for 2006, in its long form. “Our "
        "reading” marks a test that goes beyond the paper's words."
    )
    csv = Table("verdicts", "", list(whole[0]), cells)
    return table("verdicts", caption, records, cards=True, in_full=csv)


def _is_borrowed(answer: Answer) -> bool:
    """Whether the verdicts on wider data are those of another run than the report's own."""
    reported = answer.preview or answer.home
    return reported is not None and any(wider.run is not reported.run for wider in answer.wider)


def opening(answers: list[Answer]) -> Opening:
    tests = [test for answer in answers for test in answer.tests]
    key = _REPLICATES if any(test.replicates for test in tests) else ""
    if _ROWS in _asked(tests):
        key += _BOTH
    if any(test.generalises for test in tests):
        key += _GENERALISES
    if any(map(_is_borrowed, answers)):
        key += _BORROWED
    if suites := dict.fromkeys(a.topic.suite for a in answers if not (a.wider or a.preview)):
        runs = " and ".join(f"“coverleaf run {suite}”" for suite in suites)
        key += f" To see what generalises, give {runs}."
    preview = _PREVIEW if any(answer.preview for answer in answers) else ""
    words: list[Block] = [preview, *sentences(answers), key.strip()]
    return Opening([block for block in words if block], all_claims(answers), _verdicts(answers))


def _record(finding: Finding) -> TableRow:
    record: TableRow = {"Claim": finding.claim.title, "Holds when": finding.claim.condition}
    cells, wider = finding.cells(), finding.on_new_rows
    paper = {"In the paper": cells.pop("In the paper"), "Tested on": finding.where}
    return record | cells | {_ROWS: wider.cells()[INTERVAL] if wider else ""} | paper


def details(answers: list[Answer], suite: str) -> list[Block]:
    """The estimates of this `suite`'s own experiments. Another suite's are in its own report."""
    near = [t.preview or t.replicates for a in answers for t in a.tests]
    answered_here = [a for a in answers if any(e.run["suite"] == suite for e in a.wider)]
    far = [test.generalises for answer in answered_here for test in answer.tests]
    tables = [
        ("replicates", "Does it replicate, on the paper's data or its stand-in?", near),
        ("generalises", "Does it generalise to other data?", far),
    ]
    blocks = [
        block
        for name, caption, findings in tables
        for block in table(name, caption, [_record(f) for f in findings if f], cards=True)
    ]
    return [_METHOD, *blocks] if blocks else []
