"""The answer that opens a report on the papers: sentences, one figure, then the tables."""

from collections import Counter
from dataclasses import dataclass, replace

from coverleaf.report import published
from coverleaf.report.document import Block, Bullets, Cell, Row, Section, Table, table
from coverleaf.report.figures.claims import all_claims
from coverleaf.report.numbers import INTERVAL, counted
from coverleaf.report.run import Experiment
from coverleaf.report.verdicts import judge
from coverleaf.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Topic, topics
from coverleaf.report.verdicts.judge import Finding

_OPENERS = {HOLDS: "Replicates", FAILS: "Does not replicate", UNDECIDED: "Undecided"}
_METHOD = (
    f"A claim holds when its whole {INTERVAL} meets the condition, does not hold when none of it "
    "does, and is otherwise undecided, which is no evidence against it. The margins are ours. "
    "Differences are paired by split, and a ratio is a geometric mean. “Replicates” speaks of the "
    "paper's data alone, by a t interval over seeded repeats. “Generalises” speaks of the average "
    "other data set, by a t interval over data sets, one mean each."
)


@dataclass(frozen=True)
class _Answer:
    """A topic's findings, with the experiments that they come from."""

    topic: Topic
    home: Experiment | None
    wider: list[Experiment]
    replicates: list[Finding]
    generalises: list[Finding]

    @property
    def source(self) -> str:
        runs = {e.run["suite"]: e.run["provenance"].get("commit") or "unknown" for e in self.wider}
        return ", ".join(f"suite {suite} at commit {commit}" for suite, commit in runs.items())


def _answer(topic: Topic, experiments: list[Experiment], beside: list[Experiment]) -> _Answer:
    homes = [e for e in experiments if topic.is_home(e)]
    home = max(homes, key=lambda e: len(published.papers_datasets(e)), default=None)
    wider = [e for e in experiments if e.name in topic.wider]
    wider = wider or [e for e in beside if e.name in topic.wider and home]
    near = [Finding(c, "the suite paper answers") for c in topic.claims]
    far = [Finding(c, f"the suite {topic.suite} answers") for c in topic.claims]
    near = [judge.replicate(home, c) for c in topic.claims] if home else near
    far = [judge.generalise(wider, c) for c in topic.claims] if wider else far
    return _Answer(topic, home, wider, near, far)


def _listed(findings: list[Finding], verdict: str, unit: str = "repeat") -> str:
    """The claims with a verdict, in a sentence. Parts are named only where they differ."""
    phrases = []
    for text in dict.fromkeys(f.claim.text for f in findings if f.verdict == verdict):
        parts = [f for f in findings if f.claim.text == text]
        found = [f for f in parts if f.verdict == verdict]
        remarks = [f.claim.part for f in found if len(found) < len(parts)]
        remarks += [f.where if verdict == UNTESTED else f.remedy(unit) for f in found]
        remark = ", ".join(filter(None, dict.fromkeys(remarks)))
        start = text[0].lower() if not text[1].isupper() else text[0]
        phrases.append(start + text[1:] + f" ({remark})" * bool(remark))
    return "; ".join(phrases)


def _tally(findings: list[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings)
    words = {HOLDS: "hold", FAILS: "fail", UNDECIDED: "undecided", UNTESTED: "not tested"}
    return ", ".join(f"{counts[verdict]} {words[verdict]}" for verdict in words if counts[verdict])


def _sentences(answers: list[_Answer]) -> list[Block]:
    """One paper's answer."""
    near = [f for a in answers if a.home for f in a.replicates]
    far = [f for a in answers if a.wider for f in a.generalises]
    homes = [a.home for a in answers if a.home]
    items = [
        f"{opener}: {claims}."
        for verdict, opener in (_OPENERS | {UNTESTED: "Not tested"}).items()
        if (claims := _listed(near, verdict))
    ]
    if far:
        others = [
            f" {verdict.capitalize()} there: {claims}."
            for verdict in (FAILS, UNTESTED) + (() if near else (HOLDS, UNDECIDED))
            if (claims := _listed(far, verdict, "data set"))
        ]
        sizes = " and ".join(
            f"{max(f.units for f in a.generalises)} {a.topic.data}" for a in answers if a.wider
        )
        items.append(f"On {sizes}: {_tally(far)}.{''.join(others)}")
    if suites := [a.topic.suite for a in answers if not a.wider]:
        runs = " and ".join(f"“coverleaf run {suite}”" for suite in suites)
        items.append(f"Other data are not in this run. To see what generalises, add {runs}.")
    numbers = Counter(
        cell.text
        for home in homes
        for record in judge.compatibility(home)
        if isinstance(cell := record["Compatible"], Cell)
    )
    if compared := numbers["yes"] + numbers["no"]:
        items.append(f"{numbers['yes']} of {compared} published results lie in our runs' range.")
    tested = [(e, d) for e in homes for d in published.papers_datasets(e) or e.datasets]
    stand_ins = {d: how for e, d in tested if (how := published.stand_in(e, d))}
    limits = [a.topic.caveat for a in answers if a.home and a.topic.caveat]
    limits += [f"{d} is not the paper's input ({how})." for d, how in stand_ins.items()]
    if limits:
        items.append(f"Limits: {' '.join(limits)}")
    count = counted(len(near or far), "test")
    data = "its data or a stand-in" if stand_ins else "its data"
    where = f" on {data}: {_tally(near)}" if near else " on other data"
    return [Bullets(items, f"{answers[0].topic.paper}. {count} of its claims{where}.")]


def _tables(answers: list[_Answer]) -> list[Block]:
    verdicts, in_full, near, far = [], [], [], []
    for answer in answers:
        for ours, wider in zip(answer.replicates, answer.generalises, strict=True):
            claim: Row = {"Claim": ours.claim.title}
            both = {"Replicates": ours.cells()["Verdict"], "Generalises": wider.cells()["Verdict"]}
            tested = {"Holds when": ours.claim.condition, "Tested on": ours.where}
            other = wider.cells() | {"Tested on": wider.where, "Source": answer.source}
            verdicts.append(claim | {"Holds when": ours.claim.condition} | both)
            near += [claim | ours.cells() | {"Tested on": ours.where}] * bool(answer.home)
            far += [claim | other] * bool(answer.wider)
            del other["Verdict"], other["In the paper"]
            in_full.append(
                claim | ours.cells() | tested | {"Paper": answer.topic.paper} | both
                | {f"Other data: {title}": cell for title, cell in other.items()}
            )  # fmt: skip
    # A program that reads this file finds every column in every report.
    shapes = {INTERVAL: (" low", " high"), f"Other data: {INTERVAL}": (" low", " high")}
    rows = [
        [_padded(cell, shapes.get(title, ())) for title, cell in record.items()]
        for record in in_full
    ]
    whole = Table("verdicts", "", list(in_full[0]), rows)
    return [
        *table("verdicts", "The verdicts on every claim.", verdicts, cards=True, in_full=whole),
        _METHOD,
        *table("replicates", "Does it replicate, on the paper's data?", near, cards=True),
        *table("generalises", "Does it generalise to other data?", far, cards=True),
    ]


def _padded(cell: Cell | str, suffixes: tuple[str, ...]) -> Cell:
    cell = cell if isinstance(cell, Cell) else Cell(cell)
    return replace(cell, parts=dict.fromkeys(suffixes, "") | cell.parts)


def claims_section(experiments: list[Experiment], beside: list[Experiment]) -> list[Section]:
    """`beside` holds other suites' experiments, which answer where this run has no wider data."""
    answers = [_answer(topic, experiments, beside) for topic in topics()]
    answers = [answer for answer in answers if answer.home or answer.wider]
    if not answers:
        return []
    papers = {
        a.topic.paper: [b for b in answers if b.topic.paper == a.topic.paper] for a in answers
    }
    columns = {
        "Replicates?": [f for a in answers for f in a.replicates],
        "Generalises?": [f for a in answers for f in a.generalises],
    }
    names = [a.topic.paper for a in answers for _ in a.topic.claims]
    sources = "; ".join(dict.fromkeys(a.source for a in answers if a.wider))
    blocks = [block for own in papers.values() for block in _sentences(own)]
    blocks += [*all_claims(names, columns, sources), *_tables(answers)]
    return [Section("claims", "Do the papers hold up?", blocks)]
