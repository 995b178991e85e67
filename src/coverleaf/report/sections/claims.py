"""The answer that opens a report on the papers: sentences, one figure, then the tables."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from coverleaf.report import published
from coverleaf.report.document import Block, Bullets, Cell, Row, Table, table, toned
from coverleaf.report.figures.claims import all_claims
from coverleaf.report.numbers import INTERVAL
from coverleaf.report.run import Experiment
from coverleaf.report.verdicts import judge
from coverleaf.report.verdicts.claims import FAILS, HOLDS, UNDECIDED, UNTESTED, Topic, topics
from coverleaf.report.verdicts.judge import Finding

_MIXED = "mixed"
_OPENERS = {HOLDS: "{}s", _MIXED: "Mixed", FAILS: "Does not {}", UNDECIDED: "Undecided"}
_OPENERS |= {UNTESTED: "Not tested"}
_METHOD = (
    f"A claim holds when its whole {INTERVAL} meets the condition, does not hold when none of it "
    "does, and is otherwise undecided, which is no evidence against it. The margins are ours. "
    "Differences are paired by split, and a ratio is a geometric mean. “Replicates” speaks of the "
    "paper's data alone, by a t interval over seeded repeats. “Generalises” speaks of the average "
    "other data set, by a t interval over data sets, one mean each."
)


@dataclass(frozen=True)
class _Answer:
    """A topic's findings. `source` names the runs on other data, if there are any."""

    topic: Topic
    home: Experiment | None
    source: str
    replicates: list[Finding]
    generalises: list[Finding]


def _answer(topic: Topic, experiments: list[Experiment], beside: list[Experiment]) -> _Answer:
    homes = filter(topic.is_home, experiments)
    home = max(homes, key=lambda e: len(published.papers_datasets(e)), default=None)
    wider = [e for e in experiments if e.name in topic.wider]
    wider = wider or [e for e in beside if e.name in topic.wider and home]
    near = [Finding(c, "the suite paper answers") for c in topic.claims]
    far = [Finding(c, f"the suite {topic.suite} answers") for c in topic.claims]
    near = [judge.replicate(home, c) for c in topic.claims] if home else near
    far = [judge.generalise(wider, c) for c in topic.claims] if wider else far
    runs = {e.run["suite"]: e.run["provenance"].get("commit") or "unknown" for e in wider}
    source = ", ".join(f"suite {suite} at commit {commit}" for suite, commit in runs.items())
    return _Answer(topic, home, source, near, far)


def _by_verdict(findings: list[Finding], verb: str) -> list[str]:
    """A sentence for the claims of each verdict. A claim whose parts differ is mixed."""
    phrases: dict[str, list[str]] = {verdict: [] for verdict in _OPENERS}
    for text, group in groupby(findings, lambda finding: finding.claim.text):
        first, *_ = parts = list(group)
        verdict = first.verdict if len({part.verdict for part in parts}) == 1 else _MIXED
        remarks = [f"{part.claim.part}: {part.verdict}" for part in parts if verdict == _MIXED]
        remarks += dict.fromkeys(part.where for part in parts if verdict == UNTESTED)
        phrase = text if text[1].isupper() else text[0].lower() + text[1:]
        phrase += ", as we read the paper" if first.claim.reading else ""
        phrases[verdict].append(f"{phrase} ({', '.join(remarks)})" if remarks else phrase)
    found = {_OPENERS[verdict].format(verb): own for verdict, own in phrases.items() if own}
    return [f"{opener.capitalize()}: {'; '.join(own)}." for opener, own in found.items()]


def _tally(findings: list[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings)
    words = {HOLDS: "passed", FAILS: "failed", UNDECIDED: "undecided", UNTESTED: "not tested"}
    return ", ".join(f"{counts[verdict]} {words[verdict]}" for verdict in words if counts[verdict])


def _sentences(paper: str, answers: list[_Answer]) -> Bullets:
    near = [f for a in answers if a.home for f in a.replicates]
    far = [f for a in answers if a.source for f in a.generalises]
    homes = [a.home for a in answers if a.home]
    items = _by_verdict(near, "replicate") or _by_verdict(far, "generalise")
    sizes = [f"{max(f.units for f in a.generalises)} {a.topic.data}" for a in answers if a.source]
    if sizes:
        failed = "; ".join(f.claim.title for f in far if f.verdict == FAILS and near)
        items.append(f"On {' and '.join(sizes)}: {_tally(far)}.")
        items[-1] += f" Failed there: {failed}." if failed else ""
    if runs := [f"“coverleaf run {a.topic.suite}”" for a in answers if not a.source]:
        items.append(f"To see what generalises, run this suite again after {' and '.join(runs)}.")
    numbers = [record["Compatible"] for home in homes for record in judge.compatibility(home)]
    inside, outside = (numbers.count(toned(word)) for word in ("yes", "no"))
    if inside or outside:
        items.append(f"{inside} of {inside + outside} published results lie in our runs' range.")
    tested = [(e, d) for e in homes for d in published.papers_datasets(e) or e.datasets]
    stand_ins = {d: how for e, d in tested if (how := published.stand_in(e, d))}
    limits = [a.topic.caveat for a in answers if a.home and a.topic.caveat]
    limits += [f"{d} is not the paper's input ({how})." for d, how in stand_ins.items()]
    items += [f"Limits: {' '.join(limits)}"] if limits else []
    data = "its data or a stand-in" if stand_ins else "its data"
    return Bullets(items, f"{paper}. Tests on {data}: {_tally(near)}." if near else paper)


def _tables(answers: list[_Answer]) -> list[Block]:
    verdicts, in_full, near, far = [], [], [], []
    for answer in answers:
        for ours, wider in zip(answer.replicates, answer.generalises, strict=True):
            claim: Row = {"Claim": ours.claim.title}
            cells, other = ours.cells(), wider.cells() | {"Tested on": wider.where}
            both = {"Replicates": cells["Verdict"], "Generalises": other["Verdict"]}
            condition, where = {"Holds when": ours.claim.condition}, {"Tested on": ours.where}
            verdicts.append(claim | condition | both)
            near += [claim | cells | where] if answer.home else []
            far += [claim | other] if answer.source else []
            del other["Verdict"], other["In the paper"]
            other = {f"Other data: {k}": v for k, v in (other | {"Source": answer.source}).items()}
            whole = claim | cells | condition | where | {"Paper": answer.topic.paper} | both | other
            in_full.append([c if isinstance(c, Cell) else Cell(c) for c in whole.values()])
    # Empty columns stay, so that a program finds the same ones in every report.
    csv = Table("verdicts", "", list(whole), in_full)
    return [
        *table("verdicts", "The verdicts on every claim.", verdicts, cards=True, in_full=csv),
        _METHOD,
        *table("replicates", "Does it replicate, on the paper's data?", near, cards=True),
        *table("generalises", "Does it generalise to other data?", far, cards=True),
    ]


def claims(experiments: list[Experiment], beside: list[Experiment]) -> list[Block]:
    """`beside` holds other suites' experiments, which answer where this run has no wider data."""
    answers = [a for t in topics() if (a := _answer(t, experiments, beside)).home or a.source]
    papers = {paper: list(own) for paper, own in groupby(answers, lambda a: a.topic.paper)}
    rows = {
        paper: [pair for a in own for pair in zip(a.replicates, a.generalises, strict=True)]
        for paper, own in papers.items()
    }
    sources = "; ".join(dict.fromkeys(a.source for a in answers if a.source))
    sentences = [_sentences(paper, own) for paper, own in papers.items()]
    return [*sentences, *all_claims(rows, sources), *_tables(answers)] if answers else []
