"""Every claim in one figure."""

import math

import numpy as np
from matplotlib.axes import Axes

from coverleaf.report.document import Block, Cell
from coverleaf.report.figures.canvas import PAPER, picture
from coverleaf.report.numbers import INTERVAL, written
from coverleaf.report.verdicts.claims import FAILS, HOLDS
from coverleaf.report.verdicts.judge import Finding

_MARKS = {HOLDS: ("#00694A", "o"), FAILS: ("#C24E00", "X")}
_ZONE, _GREY = "#cdeee2", "#555555"


def _row(axes: Axes, row: int, finding: Finding) -> None:
    """Claims differ in their units, so each has a scale of its own, centred on its margin."""
    color, marker = _MARKS.get(finding.verdict, (_GREY, "s"))
    axes.text(1.8, row, finding.verdict, color=color, va="center", weight="bold")
    estimate, claim = finding.cells()["Our estimate"], finding.claim
    if not isinstance(estimate, Cell):
        return
    limits = [limit for limit in (claim.above, claim.below) if math.isfinite(limit)]
    points = np.array([*finding.figures, *limits])
    points = np.log(points.clip(1e-9)) if claim.ratio else points
    points -= points[4:].mean()
    value, low, high, paper, *edges = 0.8 * points / (np.nanmax(np.abs(points)) or 1)
    left = edges[0] if claim.above in limits else -1
    right = edges[-1] if claim.below in limits else 1
    axes.barh(row, right - left, 0.86, left, color=_ZONE)
    axes.vlines(edges, row - 0.43, row + 0.43, color="black", linewidth=0.6)
    axes.plot([low, high], [row, row], color=color, linewidth=1.8)
    axes.plot(value, row, marker, color=color, zorder=4)
    axes.plot(paper, row, color="black", **PAPER)
    sign = "±" if len(limits) == 2 else "> " if claim.above in limits else "< "
    axes.text(-1.05, row, sign + written(limits[-1]), color=_GREY, ha="right", va="center")
    axes.text(1.7, row, estimate.text, ha="right", va="center")


def all_claims(papers: dict[str, list[tuple[Finding, Finding]]], sources: str) -> list[Block]:
    """A row for each claim of each paper, and a panel for each of the two questions."""
    labels: list[str] = []
    columns: dict[str, dict[int, Finding]] = {"Replicates?": {}, "Generalises?": {}}
    for paper, claims in papers.items():
        labels.append(paper)
        for near, far in claims:
            columns["Replicates?"][len(labels)], columns["Generalises?"][len(labels)] = near, far
            labels.append(": ".join(filter(None, [near.claim.text, near.claim.part])))

    def draw(axes: Axes, question: str) -> None:
        for row, finding in columns[question].items():
            _row(axes, row, finding)
        axes.plot([], [], "o-", color=_GREY, gid=f"estimate and {INTERVAL}")
        axes.plot([], [], color=_ZONE, linewidth=9, gid="where the claim holds")
        axes.plot([], [], color="black", gid="the paper's value", **PAPER)
        axes.set(xlim=(-1.6, 3.35), ylim=(len(labels) - 0.5, -0.5), xticks=[], frame_on=False)
        axes.set_yticks(range(len(labels)), labels if question == panels[0] else [])
        axes.tick_params(length=0)
        axes.grid(visible=False)
        for label in axes.get_yticklabels():
            label.set_fontweight("bold" if label.get_text() in papers else "normal")

    panels = [title for title, own in columns.items() if any(f.units for f in own.values())]
    caption = (
        "Every claim, on the paper's data and on other data. Each row has its own scale, centred "
        "on the margin that is printed to its left; ratios are on a log scale. The table below "
        "gives the units." + f" Other data come from {sources}." * bool(sources)
    )
    height, width = 0.3 + 0.225 * len(labels), 3.8 + 3 * len(panels)
    return picture("all", caption, panels, draw, height=height, width=width)
