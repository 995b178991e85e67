"""The page that `evaluate` writes, in the reports' style."""

from itertools import cycle, islice

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from coverleaf.model.evaluation import DELTA, Evaluation, interval, share
from coverleaf.pages.canvas import BLUE, COLOURS, GUIDE, ORANGE, picture
from coverleaf.pages.document import Block, Bullets, Document, Section, TableCell, TableRow, table
from coverleaf.pages.numbers import INTERVAL, code_and_name, interval_cell, number

_TABLES = ("accuracy", "scores", "coding", "levels", "groups", "confused", "unknown", "codes")
_FIGURES = ("confidence", "levels", "groups")
FILES = (
    "index.html",
    *(f"tables/{name}.{ending}" for name in _TABLES for ending in ("csv", "tex")),
    *(f"figures/{name}.{ending}" for name in _FIGURES for ending in ("png", "pdf")),
)
PAIRS = 20
# Each further score's heading, decimals and meaning.
_SCORES = {
    "majority_error": (
        "Majority-class error (%)", 1, "of always giving the commonest label of these rows"
    ),
    "calibration_error_5": (
        "Calibration error (%)", 1,
        "the mean gap between confidence and accuracy, in five bins of equal size",
    ),
    "calibration_error_floor": (
        "Its floor (%)", 1, "the gap that true confidences would show by chance on so many rows"
    ),
    "log_loss": ("Log loss", 3, "the mean of −log of the right code's probability"),
    "prec": ("Prec (%)", 1, "the mean of 1 / the right code's rank"),
    "taxo": (
        "Taxo loss", 3,
        "half the steps through the tree to the right code, from the code that minimises them",
    ),
    "pacc": ("Parent acc. (%)", 1, "how often the most probable parent is right"),
}  # fmt: skip


def compose(
    evaluation: Evaluation, summary: dict[str, str], file: str, groups: pd.Series | None
) -> Document:
    """`groups` has each checked row's value for --by."""
    sections = [
        Section("warnings", "Warnings", [Bullets(evaluation.notes)] if evaluation.notes else []),
        Section("accuracy", "Accuracy", _accuracy(evaluation)),
        Section("confidence", "Confidence", _confidence(evaluation)),
        Section("levels", "Each level", _levels(evaluation)),
        *(
            []
            if groups is None
            else [Section("groups", f"By {groups.name}", _by(evaluation, groups))]
        ),
        Section("mistakes", "Mistakes", _mistakes(evaluation)),
        Section("codes", "Each code", _codes(evaluation)),
    ]
    lead = [f"{name}: {text}" for name, text in summary.items() if text]
    return Document(f"Evaluation on {file}", lead, [each for each in sections if each.blocks])


def _right(right: pd.Series, rows: pd.DataFrame) -> TableRow:
    if (ends := interval(right, rows)) is None:
        return {} if right.empty else {"Right (%)": _percent(right, rows)}
    low, high = 100 * np.array(ends)
    return {"Right (%)": _percent(right, rows), INTERVAL: interval_cell(low, high, 1, signed=False)}


def _percent(flags: pd.Series, rows: pd.DataFrame) -> TableCell | str:
    return number(100 * share(flags, rows), 1)


def _accuracy(evaluation: Evaluation) -> list[Block]:
    deepest = f"Level {evaluation.level.depth}" if evaluation.level.depth else "The code"
    depths = {**{level: level for level in evaluation.levels}, deepest: "right"}
    rows = evaluation.rows
    levels = [{"Down to": name} | _right(rows[column], rows) for name, column in depths.items()]
    scores: list[TableRow] = [
        {"Score": heading, "Value": number(evaluation.scores[name], places), "What": what}
        for name, (heading, places, what) in _SCORES.items()
        if name in evaluation.scores
    ]
    upper = ", or lies under the right node of a level above" if evaluation.levels else ""
    caption = f"The share of rows whose prediction is right{upper}."
    return table("accuracy", caption, levels) + table(
        "scores",
        "The other scores of the reports. All but the first two leave out rows whose label the "
        "model does not know.",
        scores,
        cards=True,
    )


def _curve(evaluation: Evaluation) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """The rows, and by each confidence the percent that reach it and that are right among those.

    Rows of equal confidence are coded together.
    """
    rows = evaluation.rows
    sums = pd.DataFrame({"all": rows.weight, "right": rows.weight * rows.right})
    above = sums.groupby(rows.confidence).sum()[::-1].cumsum()
    return rows, 100 * above["all"] / rows.weight.sum(), 100 * above["right"] / above["all"]


def _draw_curve(axes: Axes, evaluation: Evaluation, colour: str, key: str) -> None:
    """Accuracy against the share of rows coded, with the aim and the threshold, if any."""
    _, coded, right = _curve(evaluation)
    axes.plot(coded, right, color=colour, marker="o" if len(coded) < 30 else "", gid=key)
    if evaluation.accuracy:
        axes.axhline(100 * evaluation.accuracy, gid="the aim", **GUIDE)
    if (at := evaluation.threshold) < np.inf:
        axes.plot(coded[at], right[at], "s", color=ORANGE, gid="a certified threshold", zorder=3)
    axes.set(xlim=(0, 102), xlabel="Rows coded (%)", ylabel="Right among them (%)")


def _confidence(evaluation: Evaluation) -> list[Block]:
    rows, coded, _ = _curve(evaluation)

    def draw(axes: Axes, panel: str) -> None:
        if panel == "Calibration":
            tenths = rows.groupby(rows.confidence.rank(pct=True) * 9.999 // 1)
            said = np.array([100 * share(part.confidence, rows) for _, part in tenths])
            axes.plot([0, 100], [0, 100], **GUIDE)
            _with_bars(axes, said, [part.right for _, part in tenths], rows, BLUE, "")
            axes.set(xlabel="Confidence (%)", ylabel="Right (%)")
            return
        _draw_curve(axes, evaluation, BLUE, "")

    steps = coded.index[np.searchsorted(coded, np.arange(10, 101, 10) - 1e-9)].unique()
    records = [
        {"Confidence from": TableCell(str(step), {"": step}), "Coded (%)": number(coded[step], 1)}
        | _right(rows.right[rows.confidence >= step], rows)
        for step in steps
    ]
    caption = (
        "Accuracy against the share of rows coded, most confident first, and calibration. On the "
        f"right, a point is a tenth of the rows, with its {INTERVAL}; under the diagonal, the "
        "model is surer than it should be."
    )
    panels = ["Accuracy and share coded", "Calibration"]
    note = "The same in numbers. A line that is picked after looking has no guarantee."
    return picture("confidence", caption, panels, draw, height=2.8) + table("coding", note, records)


def _levels(evaluation: Evaluation) -> list[Block]:
    if not evaluation.above:
        return []
    levels = {
        f"Level {depth}": at_level
        for depth, at_level in enumerate([*evaluation.above, evaluation], start=1)
    }
    colours = [*islice(cycle(COLOURS[2:]), len(evaluation.above)), BLUE]

    def draw(axes: Axes, _: str) -> None:
        for (name, at_level), colour in zip(levels.items(), colours, strict=True):
            _draw_curve(axes, at_level, colour, name)

    records = []
    for name, at_level in levels.items():
        record: TableRow = {"Answers at": name, **_right(at_level.rows.right, at_level.rows)}
        if evaluation.accuracy and len(at_level.checked):
            at = at_level.threshold
            record["Threshold"] = TableCell(str(at), {"": at}) if at < np.inf else "none"
            record["Coded (%)"] = number(100 * (at_level.checked.confidence >= at).mean(), 1)
        records.append(record)
    caption = "Accuracy against the share of rows coded, if the model answers at each level."
    note = (
        "The answers of predict --level: the most probable node at that depth, which need not lie "
        "above the most probable code."
    )
    if evaluation.accuracy:
        note += f" Each threshold has its own {DELTA:.0%} risk, so choose the level beforehand."
    return picture("levels", caption, [""], draw, height=2.8) + table("levels", note, records)


def _with_bars(
    axes: Axes, x: np.ndarray, parts: list[pd.Series], rows: pd.DataFrame, colour: str, key: str
) -> None:
    ends = [interval(part, rows) or (np.nan, np.nan) for part in parts]
    axes.vlines(x, *100 * np.transpose(ends), color=colour, linewidth=0.8)
    shares = [100 * share(part, rows) for part in parts]
    axes.plot(x, shares, "o-", color=colour, markersize=3, gid=key)


def _by(evaluation: Evaluation, groups: pd.Series) -> list[Block]:
    parts = dict(
        iter(evaluation.rows.groupby(groups.loc[evaluation.rows.index].array, observed=True))
    )
    coded = {name: rows.confidence >= evaluation.threshold for name, rows in parts.items()}
    among = [parts[name].right[flags] for name, flags in coded.items()]
    certified, records = evaluation.threshold < np.inf, []
    for (name, rows), right in zip(parts.items(), among, strict=True):
        record: TableRow = {
            "Group": str(name),
            "Rows": number(len(rows), 0),
            **_right(rows.right, rows),
        }
        record |= {f"{level} (%)": _percent(rows[level], rows) for level in evaluation.levels}
        record["Mean confidence (%)"] = _percent(rows.confidence, rows)
        record["Unknown labels (%)"] = (
            "" if evaluation.rows.known.all() else _percent(~rows.known, rows)
        )
        if certified:
            record["Coded (%)"] = _percent(coded[name], rows)
            record["Right among them (%)"] = _percent(right, rows)
        records.append(record)

    def draw(axes: Axes, _: str) -> None:
        places = np.arange(len(parts))
        _with_bars(
            axes, places, [rows.right for rows in parts.values()], evaluation.rows, BLUE, "all rows"
        )
        if certified and evaluation.accuracy:
            _with_bars(axes, places, among, evaluation.rows, ORANGE, "at or above the threshold")
            axes.axhline(100 * evaluation.accuracy, gid="the aim", **GUIDE)
        step, names = len(parts) // 30 + 1, [str(name)[:20] for name in parts]
        slant: dict = {"rotation": 40, "ha": "right"} if len(parts) > 5 else {}
        axes.set_xticks(places[::step], names[::step], **slant)
        axes.set_xlim(-0.5, len(parts) - 0.5)

    caption = f"Accuracy by {groups.name}, with its {INTERVAL}."
    note = "Each group. A guarantee speaks of all rows together, and not of each group."
    drawn = picture("groups", caption, [""], draw, y="Right (%)", height=2.6)
    return drawn + table("groups", note, records)


def _mistakes(evaluation: Evaluation) -> list[Block]:
    rows = evaluation.rows

    def named(label: str) -> str:
        return code_and_name(label, *evaluation.level.names([label]))

    wrong = rows[rows.known & ~rows.right].groupby(["label", "prediction"])
    pairs = wrong.size()[wrong.weight.sum().nlargest(PAIRS).index]
    confused: list[TableRow] = [
        {"Rows": number(count, 0), "Right code": named(label), "Predicted": named(prediction)}
        for (label, prediction), count in pairs.items()
    ]
    unknown: list[TableRow] = [
        {"Label": label, "Rows": number(count, 0)}
        for label, count in rows.label[~rows.known].value_counts().items()
    ]
    return table("confused", "The pairs most often confused.", confused, cards=True) + table(
        "unknown", "Labels that the model does not know, and so cannot predict.", unknown
    )


def _codes(evaluation: Evaluation) -> list[Block]:
    rows = evaluation.rows
    sides = [rows.label[rows.known | rows.right], rows.prediction, rows.label[rows.right]]
    counts = pd.concat([side.value_counts() for side in sides[:2]], axis=1, ignore_index=True)
    labelled, predicted, right = (rows.weight.groupby(side).sum() for side in sides)
    precision, recall = (
        100 * right.reindex(total.index).fillna(0) / total for total in (predicted, labelled)
    )
    records: list[TableRow] = [
        {
            "Code": code,
            "Rows": number(count, 0),
            "Precision (%)": number(precision.get(code, np.nan), 1),
            "Recall (%)": number(recall.get(code, np.nan), 1),
            "Predicted": number(times, 0),
            "Name": name,
        }
        for (code, count, times), name in zip(
            counts.fillna(0).itertuples(), evaluation.level.names(counts.index), strict=True
        )
    ]
    caption = (
        "Each code, commonest first. Precision is the share of its predictions that are right, "
        "and recall the share of its rows that were found."
    )
    return table("codes", caption, records)
