"""What a reader should know beside the verdicts, where the results give cause."""

import math
from statistics import fmean

from coverleaf.bench.report import published
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts import judge
from coverleaf.bench.report.verdicts.claims import Claim
from coverleaf.bench.report.verdicts.finding import Finding
from coverleaf.pages.numbers import counted, listed, written


def row_noise(home: Experiment, findings: list[Finding]) -> list[str]:
    """The verdicts that the noise of the test rows would undo."""
    undone = []
    for finding in findings:
        if (wider := finding.on_new_rows) and wider.verdict != finding.verdict:
            undone.append(finding.claim.quoted)
            method, metric = finding.claim.first
            if metric == "error" and len(home.datasets) == 1:
                rows = home.mean(home.datasets[0], method, "test_rows")
                lead = written(abs(finding.estimate.value) * rows / 100, 0)
                undone[-1] += f", where the methods are {lead} of {rows:.0f} rows apart"
    return undone


def silent_bounds(experiments: list[Experiment], claims: list[Claim]) -> list[str]:
    said = []
    for claim in (claim for claim in claims if claim.given):
        places = [
            e.dataset_titles.listed(names)
            if len(names) < 4
            else f"{len(names)} of the {len(e.datasets)} tables"
            for e in experiments
            if (names := judge.says_nothing(e, claim))
        ]
        if places:
            said.append(
                f"On {', and on '.join(places)}, the bound says nothing: in most fits no machine's "
                "beats the empty one's. These are left out of the test of the trade-off."
            )
    return said


def size_at_least_bound(experiments: list[Experiment], claims: list[Claim]) -> list[str]:
    """A trade-off may be found among machines that are all very small."""
    sizes = [
        e.mean(dataset, claim.first[0], "balls")
        for claim in claims
        for e in experiments
        for dataset in (judge.by_dataset(e, claim) if claim.given else ())
    ]
    size = fmean(sizes or [math.nan])
    said = f"Where it says something, the bound is least at {size:.1f} balls on average."
    return [said] if size > 0 else []


def papers_misses(findings: list[Finding]) -> list[str]:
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
        said.append(claim.quoted + met if values else claim.quoted)
    return [f"On these data the paper's own figure fails {listed(said)}."] if said else []


def row_solver(experiments: list[Experiment]) -> list[str]:
    cells = [(e, d, m) for e in experiments for d, m in e.pairs]
    used = [
        (e.dataset_titles.quoted(d), e.method_titles.quoted(m))
        for e, d, m in cells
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
