"""Every claim in one figure."""

import math

import numpy as np
from matplotlib.axes import Axes

from coverleaf.bench.report.figures.looks import PAPER
from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.verdicts.answers import Answer, stand_ins
from coverleaf.bench.report.verdicts.claims import FAILS, HOLDS
from coverleaf.bench.report.verdicts.finding import Finding
from coverleaf.pages.canvas import picture
from coverleaf.pages.document import Block, TableCell
from coverleaf.pages.numbers import INTERVAL, written

_MARKS = {HOLDS: ("#00694A", "o"), FAILS: ("#C24E00", "X")}
_ZONE, _GREY = "#cdeee2", "#555555"
# A panel's rows: a heading that names the data, a finding, or nothing.
PanelRows = list[str | Finding | None]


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


def _data(experiment: Experiment | None, otherwise: str) -> str:
    if experiment is None:
        return ""
    unlike = [f"{dataset} ({how})" for dataset, how in stand_ins(experiment).items()]
    return "stand-in data" if len(unlike) > 1 else "".join(unlike) or otherwise


def _labels(answer: Answer) -> list[str]:
    """A claim of several parts is written out at its first."""
    labels, above = [f"{answer.topic.paper}: {answer.topic.subject}"], ""
    for claim in (test.claim for test in answer.tests):
        whole = ": ".join(filter(None, [claim.text, claim.part]))
        label = f"… {claim.part}" if claim.text == above else whole
        labels.append(f"{label} (our reading)" if claim.reading else label)
        above = claim.text
    return labels


def _columns(answers: list[Answer]) -> dict[str, PanelRows]:
    preview: PanelRows = []
    near: PanelRows = []
    far: PanelRows = []
    for answer in answers:
        count = sum(len(experiment.datasets) for experiment in answer.wider)
        preview += [_data(answer.preview, "a few splits"), *(test.preview for test in answer.tests)]
        near += [
            _data(answer.home, "the paper's data"),
            *(test.replicates for test in answer.tests),
        ]
        far += [f"{count} {answer.topic.data}" if count else ""]
        far += [test.generalises for test in answer.tests]
    columns = {"Replicates?": near, "Generalises?": far}
    if any(answer.preview for answer in answers):
        columns = {"This preview, on samples": preview, "The reference: replicates?": near}
    return {
        title: column
        for title, column in columns.items()
        if any(getattr(f, "units", 0) for f in column)
    }


def all_claims(answers: list[Answer]) -> list[Block]:
    """A row for each claim, and a panel for each question."""
    labels, columns = [label for a in answers for label in _labels(a)], _columns(answers)
    has_rows = any(getattr(f, "on_new_rows", None) for column in columns.values() for f in column)

    def draw(axes: Axes, title: str) -> None:
        is_first = title == next(iter(columns))
        axes.set_yticks(range(len(labels)), labels if is_first else [])
        for row, entry in enumerate(columns[title]):
            if isinstance(entry, Finding):
                _row(axes, row, entry)
            elif entry is not None:
                axes.text(-1, row, entry, color=_GREY, style="italic", va="center")
        axes.plot([], [], "o-", color=_GREY, linewidth=2.4, gid=f"estimate and {INTERVAL}")
        if has_rows:
            axes.plot([], [], color=_GREY, linewidth=0.7, gid="with the test rows' noise")
        axes.plot([], [], color=_ZONE, linewidth=9, gid="where the claim holds")
        axes.plot([], [], color="black", gid="the paper's value", **PAPER)
        axes.set(xlim=(-1.75, 3.6), ylim=(len(labels) - 0.5, -0.5), xticks=[], frame_on=False)
        axes.tick_params(length=0)
        axes.grid(visible=False)
        for label, entry in zip(axes.get_yticklabels(), columns[title], strict=False):
            label.set_fontweight("bold" if isinstance(entry, str) else "normal")

    sources = "; ".join(dict.fromkeys(answer.source for answer in answers if answer.source))
    caption = (
        "Every claim. Each row has its own scale, centred on the margin that is printed to its "
        "left; ratios are on a log scale. “How each claim was tested” gives the units."
    )
    if has_rows:
        caption += " A verdict with * is undecided once the noise of the test rows is counted."
    if "Generalises?" in columns:
        caption += f" Other data come from {sources}."
    height, width = 0.3 + 0.21 * len(labels), 3.9 + 3.1 * len(columns)
    return picture("all", caption, list(columns), draw, height=height, width=width)
