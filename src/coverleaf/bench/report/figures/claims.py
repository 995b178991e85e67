"""The tests of a topic's claims, each with its interval and its margin."""

import math

import numpy as np
from matplotlib.axes import Axes

from coverleaf.bench.report.figures.looks import PAPER
from coverleaf.bench.report.verdicts.answers import Answer, Ground
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS, Claim
from coverleaf.bench.report.verdicts.finding import Finding
from coverleaf.pages.canvas import picture
from coverleaf.pages.document import Block, TableCell
from coverleaf.pages.lettering import wrapped
from coverleaf.pages.numbers import INTERVAL, written

_MARKS = {HOLDS: ("#00694A", "o"), FAILS: ("#C24E00", "X")}
_ZONE, _GREY = "#cdeee2", "#555555"


def _row(axes: Axes, row: int, finding: Finding) -> None:
    """Claims differ in their units, so each has a scale of its own, centred on its margin."""
    color, marker = _MARKS.get(finding.verdict, (_GREY, "s"))
    wider = finding.on_new_rows or finding
    verdict = finding.verdict if wider.verdict == finding.verdict else f"{finding.verdict}*"
    axes.text(1.95, row, verdict, color=color, va="center", weight="bold")
    estimate, claim = finding.cells()["Our estimate"], finding.claim
    if not isinstance(estimate, TableCell):
        return
    limits = [limit for limit in (claim.above, claim.below) if math.isfinite(limit)]
    points = np.array([*finding.figures, *wider.figures[1:3], *limits])
    points = np.log(points.clip(1e-9)) if claim.ratio else points
    points -= points[6:].mean()
    value, low, high, paper, lower, higher, *edges = 0.9 * points / (np.nanmax(abs(points)) or 1)
    left = edges[0] if claim.above in limits else -1
    right = edges[-1] if claim.below in limits else 1
    axes.barh(row, right - left, 0.86, left, color=_ZONE)
    axes.vlines(edges, row - 0.43, row + 0.43, color="black", linewidth=0.6)
    axes.plot([lower, higher], [row, row], color=color, linewidth=0.7)
    axes.plot([low, high], [row, row], color=color, linewidth=2.4, solid_capstyle="butt")
    axes.plot(value, row, marker, color=color, markersize=4.5, zorder=4)
    axes.plot(paper, row, color="black", **PAPER)
    sign = "±" if len(limits) == 2 else "> " if claim.above in limits else "< "
    axes.text(-1.05, row, sign + written(limits[-1]), color=_GREY, ha="right", va="center")
    text = f"{written(finding.figures[0], 1, signed=True)}%" if claim.relative else estimate.text
    axes.text(1.85, row, text, ha="right", va="center")


def _labels(claims: list[Claim]) -> list[str]:
    """A claim of several parts is written out at its first."""
    labels, above = [], ""
    for claim in claims:
        whole = f"Ours: {claim.title}" if claim.reading else claim.title
        labels.append(f"… {claim.part}" if claim.text == above else wrapped(whole, 52))
        above = claim.text
    return labels


def estimates(answer: Answer) -> list[Block]:
    """A row for each test of a topic, and a panel for each ground."""
    grounds = [ground for ground in answer.grounds if any(f.units for f in ground.findings)]
    # A preview is read beside the reference at home, and the page has room for three panels.
    grounds, claims = grounds[:3], answer.topic.claims
    rows = {claim.title: row for row, claim in enumerate(claims)}
    has_rows = any(finding.on_new_rows for ground in grounds for finding in ground.findings)

    def draw(axes: Axes, ground: Ground) -> None:
        axes.set_yticks(range(len(claims)), _labels(claims) if ground is grounds[0] else [])
        for finding in ground.findings:
            _row(axes, rows[finding.claim.title], finding)
        axes.plot([], [], "o-", color=_GREY, linewidth=2.4, gid=f"estimate and {INTERVAL}")
        if has_rows:
            axes.plot([], [], color=_GREY, linewidth=0.7, gid="with the test rows' noise")
        axes.plot([], [], color=_ZONE, linewidth=9, gid="where the test holds")
        axes.plot([], [], color="black", gid="the paper's value", **PAPER)
        axes.set(xlim=(-1.75, 3.6), ylim=(len(claims) - 0.5, -0.5), xticks=[], frame_on=False)
        axes.tick_params(length=0)
        axes.grid(visible=False)

    caption = (
        f"{answer.topic.paper}: every test on {answer.topic.subject}. Each row has its own scale, "
        "centred on the margin that is printed to its left; ratios are on a log scale."
    )
    if has_rows:
        caption += " A test with * is undecided once the noise of the test rows is counted."
    return picture(
        f"tests-{answer.topic.section}",
        caption,
        grounds,
        draw,
        title=lambda ground: f"On {ground.title}",
        height=0.4 + 0.31 * len(claims),
        width=3.7 + 2.9 * len(grounds),
    )
