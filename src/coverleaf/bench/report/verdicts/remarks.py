"""What a reader should know beside a topic's verdicts, where the results give cause."""

import math

from coverleaf.bench.report import published
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts import judge
from coverleaf.bench.report.verdicts.answers import Answer, Ground
from coverleaf.bench.report.verdicts.choices import USUAL
from coverleaf.bench.report.verdicts.claims import UNDECIDED, UNTESTED, Claim
from coverleaf.bench.report.verdicts.compatible import why_scm_trails
from coverleaf.pages.numbers import counted, listed, written


def remarks(answer: Answer) -> list[str]:
    experiments = [e for ground in answer.on("home", "wider") for e in ground.experiments]
    said = [remark for ground in answer.grounds for remark in _untested(ground)]
    said += [remark for ground in answer.on("home") for remark in _rows_apart(ground)]
    said += [remark for home in answer.homes for remark in why_scm_trails(home)]
    readings = [claim for claim in answer.topic.claims if claim.reading]
    said += [remark for claim in readings for remark in _papers_misses(claim)]
    said += _fewer_repeats(answer)
    return [*said, *filter(None, [answer.topic.caveat]), *_row_solver(experiments)]


def _untested(ground: Ground) -> list[str]:
    reasons = dict.fromkeys(f.where for f in ground.findings if f.verdict == UNTESTED)
    return [f"Not tested on {ground.title}, since {'; '.join(reasons)}."] if reasons else []


def _rows_apart(ground: Ground) -> list[str]:
    """How few rows a verdict rests on, if the noise of the test rows would undo it."""
    said, home = [], ground.experiments[0]
    for finding in ground.findings:
        method, metric = finding.claim.first
        is_undone = finding.on_new_rows and finding.on_new_rows.verdict != finding.verdict
        if is_undone and metric == "error" and len(home.datasets) == 1:
            rows = home.mean(home.datasets[0], method, "test_rows")
            lead = written(abs(finding.estimate.value) * rows / 100, 0)
            said.append(f"{finding.claim.title}: the methods are {lead} of {rows:.0f} rows apart.")
    return said


def _fewer_repeats(answer: Answer) -> list[str]:
    """The claims that the experiment on open choices is too short to settle."""
    if not answer.choices:
        return []
    short, whole = answer.choices[USUAL], answer.on("home")[0]
    return [
        f"{claim.text}: on the few splits on which other choices were tried, even the usual ones "
        "leave this undecided, so that experiment could miss a choice that turns it."
        for claim in answer.topic.wholes
        if short.verdict(claim) == UNDECIDED != whole.verdict(claim)
    ]


def _papers_misses(claim: Claim) -> list[str]:
    """The sections of its patents on which the paper's own figures fail a reading of ours."""
    values = {s: judge.in_the_paper(claim, s) for s in published.table("wipo").section.unique()}
    values = {s: math.exp(v) if claim.ratio else v for s, v in values.items() if not math.isnan(v)}
    failed = [section for section, value in values.items() if not claim.is_met(value)]
    if not failed:
        return []
    where = f"{len(failed)} of {len(values)} sections ({listed(failed)})"
    return [f"{claim.title}: the paper's own figures fail this test on {where}."]


def _row_solver(experiments: list[Experiment]) -> list[str]:
    used = [
        (e.dataset_titles.quoted(d), e.method_titles.quoted(m))
        for e in experiments
        for d, m in e.pairs
        if e.mean(d, m, "row_solver") > 0
    ]
    if not used:
        return []
    datasets, methods = (list(dict.fromkeys(names)) for names in zip(*used, strict=True))
    where = listed(datasets) if len(datasets) < 4 else counted(len(datasets), "data set")
    return [
        f"On {where}, fits of {listed(methods)} ran on our row solver, not on the paper's Newton "
        "steps. It reaches the same minimum, so the scores are the model's but the times are ours."
    ]
