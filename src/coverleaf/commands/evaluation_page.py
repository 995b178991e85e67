"""What `evaluate` says: a few sentences for the terminal, and a page in the reports' style."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import betaincinv

from coverleaf.commands.estimates import majority, recalls
from coverleaf.model.evaluation import DELTA, Evaluation
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.saved import Model
from coverleaf.report.document import Block, Bullets, Cell, Document, Section, table
from coverleaf.report.figures.canvas import GUIDE, picture
from coverleaf.report.numbers import INTERVAL, LEVEL, decimals, heading, interval_cell, number

_TABLES = ("accuracy", "scores", "coding", "groups", "confused", "unknown", "codes")
FILES = (
    "index.html",
    *(f"tables/{name}.{ending}" for name in _TABLES for ending in ("csv", "tex")),
    *(f"figures/{name}.{ending}" for name in ("confidence", "groups") for ending in ("png", "pdf")),
)
PAIRS = 20
_BLUE, _ORANGE = "#0072B2", "#D55E00"
_MEANINGS = {
    "majority_error": "of always giving the commonest label of these rows",
    "calibration_error": "the mean gap between confidence and accuracy",
    "log_loss": "the mean of −log of the right code's probability",
    "prec": "the mean of 1 / the right code's rank",
    "taxo": "half the steps through the tree to the right code, from the code that minimises them",
    "pacc": "how often the most probable parent is right",
}
Record = dict[str, Cell | str]


def interval(right: int, rows: int) -> tuple[float, float]:
    """Clopper and Pearson's exact interval for a share."""
    low = betaincinv(right, rows - right + 1, (1 - LEVEL) / 2) if right else 0
    high = betaincinv(right + 1, rows - right, (1 + LEVEL) / 2) if right < rows else 1
    return float(low), float(high)


def summary(model: Model, found: Evaluation, file: str) -> dict[str, str]:
    rows = found.rows
    low, high = interval(rows.right.sum(), len(rows))
    return {
        "Rows": f"{len(rows):,} of {file}, for the model {model.id}",
        "Accuracy": f"{rows.right.mean():.1%} ({INTERVAL}: {low:.1%} to {high:.1%}), "
        f"against {majority(found.outcomes)}",
        "Recall": recalls(found.outcomes.recalls),
        "By level": ", ".join(f"{rows[level].mean():.1%}" for level in [*found.levels, "right"])
        * bool(found.levels),
        "Threshold": _guarantee(found) if found.accuracy else "",
    }


def _guarantee(found: Evaluation) -> str:
    rows, aim = found.checked, f"{100 * (found.accuracy or 0):.12g}%"
    if rows.empty:
        return "none, since the model has seen every one of these rows."
    if found.rows_needed:
        return (
            f"none: {len(rows):,} checked rows are too few to show {aim}. About "
            f"{found.rows_needed:,} would do, if they are like these."
        )
    if found.threshold == np.inf:
        least = math.ceil(math.log(DELTA, found.accuracy or 0)) + 1
        few = f" Even with no mistake, it takes {least:,} checked rows." * (len(rows) < least)
        return f"none: no confidence gives clearly more than {aim} on these rows.{few}"
    coded = rows[rows.confidence >= found.threshold]
    unseen = " and are not among the training rows" if found.leaked else ""
    checked = Outcomes(*(rows[name].to_numpy() for name in ("label", "right", "confidence")))
    missed = checked.missed_at(found.threshold)
    caveat = f" That is over all classes: {missed}." if missed else ""
    return (
        f"{found.threshold}. With {1 - DELTA:.0%} confidence, at least {aim} of new rows at or "
        f"above it are right, if they are drawn like these{unseen}. Here it codes {len(coded):,} "
        f"of {len(rows):,} rows ({len(coded) / len(rows):.1%}), and {coded.right.mean():.1%} of "
        f"them are right.{caveat} Apply it with `predict --threshold {found.threshold}`."
    )


def compose(model: Model, found: Evaluation, file: str, groups: pd.Series | None) -> Document:
    sections = [
        Section("warnings", "Warnings", [Bullets(found.notes)] if found.notes else []),
        Section("accuracy", "Accuracy", _accuracy(found)),
        Section("confidence", "Confidence", _confidence(found)),
        *([] if groups is None else [Section("groups", f"By {groups.name}", _by(found, groups))]),
        Section("mistakes", "Mistakes", _mistakes(model, found.rows)),
        Section("codes", "Each code", _codes(model, found.rows)),
    ]
    lead = [f"{name}: {text}" for name, text in summary(model, found, file).items() if text]
    return Document(f"Evaluation on {file}", lead, [each for each in sections if each.blocks])


def _right(right: pd.Series) -> Record:
    if right.empty:
        return {}
    low, high = 100 * np.array(interval(right.sum(), len(right)))
    return {"Right (%)": _percent(right), INTERVAL: interval_cell(low, high, 1, signed=False)}


def _percent(flags: pd.Series) -> Cell | str:
    return number(100 * flags.mean(), 1)


def _accuracy(found: Evaluation) -> list[Block]:
    depths = {**{level: level for level in found.levels}, "The code": "right"}
    levels = [{"Down to": name} | _right(found.rows[column]) for name, column in depths.items()]
    scores: list[Record] = [
        {"Score": heading(name), "Value": number(found.scores[name], decimals(name)), "What": what}
        for name, what in _MEANINGS.items()
        if name in found.scores
    ]
    caption = "The share of rows whose prediction is right" + ", at each level" * bool(found.levels)
    return table("accuracy", f"{caption}.", levels) + table(
        "scores",
        "The other scores of the reports. All but the first two leave out rows whose label the "
        "model does not know.",
        scores,
        cards=True,
    )


def _confidence(found: Evaluation) -> list[Block]:
    rows = found.checked if len(found.checked) else found.rows
    # Rows of equal confidence are coded together, so the curve has a point for each confidence.
    above = rows.groupby("confidence").right.agg(["sum", "size"])[::-1].cumsum()
    coded, right = 100 * above["size"] / len(rows), 100 * above["sum"] / above["size"]

    def draw(axes: Axes, panel: str) -> None:
        if panel == "Calibration":
            tenths = rows.groupby(rows.confidence.rank(pct=True) * 9.999 // 1)
            said = 100 * tenths.confidence.mean()
            axes.plot([0, 100], [0, 100], **GUIDE)
            _with_bars(axes, said.to_numpy(), [part.right for _, part in tenths], _BLUE, "")
            axes.set(xlabel="Confidence (%)", ylabel="Right (%)")
            return
        axes.plot(coded, right, color=_BLUE, marker="o" * (len(coded) < 30))
        if found.accuracy:
            axes.axhline(100 * found.accuracy, gid="the aim", **GUIDE)
        if (at := found.threshold) < np.inf:
            axes.plot(coded[at], right[at], "s", color=_ORANGE, gid="the certified threshold")
        axes.set(xlim=(0, 102), xlabel="Rows coded (%)", ylabel="Right among them (%)")

    steps = above.index[np.searchsorted(coded, np.arange(10, 101, 10) - 1e-9)].unique()
    records = [
        {"Confidence from": Cell(str(step), {"": step}), "Coded (%)": number(coded[step], 1)}
        | _right(rows.right[rows.confidence >= step])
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


def _with_bars(axes: Axes, x: np.ndarray, parts: list[pd.Series], colour: str, key: str) -> None:
    ends = [interval(part.sum(), len(part)) if len(part) else [np.nan] * 2 for part in parts]
    axes.vlines(x, *100 * np.transpose(ends), color=colour, linewidth=0.8)
    axes.plot(x, [100 * part.mean() for part in parts], "o-", color=colour, markersize=3, gid=key)


def _by(found: Evaluation, groups: pd.Series) -> list[Block]:
    parts = dict(iter(found.rows.groupby(groups.array, observed=True)))
    coded = {name: rows.confidence >= found.threshold for name, rows in parts.items()}
    among = [parts[name].right[flags] for name, flags in coded.items()]
    certified, records = found.threshold < np.inf, []
    for (name, rows), right in zip(parts.items(), among, strict=True):
        record: Record = {"Group": str(name), "Rows": number(len(rows), 0), **_right(rows.right)}
        record |= {f"{level} (%)": _percent(rows[level]) for level in found.levels}
        record["Mean confidence (%)"] = _percent(rows.confidence)
        record["Unknown labels (%)"] = "" if found.rows.known.all() else _percent(~rows.known)
        if certified:
            record |= {"Coded (%)": _percent(coded[name]), "Right among them (%)": _percent(right)}
        records.append(record)

    def draw(axes: Axes, _: str) -> None:
        places = np.arange(len(parts))
        _with_bars(axes, places, [rows.right for rows in parts.values()], _BLUE, "all rows")
        if certified and found.accuracy:
            _with_bars(axes, places, among, _ORANGE, "at or above the threshold")
            axes.axhline(100 * found.accuracy, gid="the aim", **GUIDE)
        step, names = len(parts) // 30 + 1, [str(name)[:20] for name in parts]
        slant: dict = {"rotation": 40, "ha": "right"} if len(parts) > 5 else {}
        axes.set_xticks(places[::step], names[::step], **slant)
        axes.set_xlim(-0.5, len(parts) - 0.5)

    caption = f"Accuracy by {groups.name}, with its {INTERVAL}."
    note = "Each group. A guarantee speaks of all rows together, and not of each group."
    drawn = picture("groups", caption, [""], draw, y="Right (%)", height=2.6)
    return drawn + table("groups", note, records)


def _mistakes(model: Model, rows: pd.DataFrame) -> list[Block]:
    def named(label: str) -> str:
        return " ".join(dict.fromkeys([label, model.name(label)])).strip()

    pairs = rows[rows.known & ~rows.right].groupby(["label", "prediction"]).size().nlargest(PAIRS)
    confused: list[Record] = [
        {"Rows": number(count, 0), "Right code": named(label), "Predicted": named(prediction)}
        for (label, prediction), count in pairs.items()
    ]
    unknown: list[Record] = [
        {"Label": label, "Rows": number(count, 0)}
        for label, count in rows.label[~rows.known].value_counts().items()
    ]
    return table("confused", "The pairs most often confused.", confused, cards=True) + table(
        "unknown", "Labels that the model does not know, and so cannot predict.", unknown
    )


def _codes(model: Model, rows: pd.DataFrame) -> list[Block]:
    sides = [rows.label[rows.known], rows.prediction, rows.label[rows.right]]
    counts = pd.concat([side.value_counts() for side in sides], axis=1, ignore_index=True).fillna(0)
    records: list[Record] = [
        {
            "Code": code,
            "Rows": number(count, 0),
            "Precision (%)": number(100 * right / predicted, 1) if predicted else "",
            "Recall (%)": number(100 * right / count, 1) if count else "",
            "Predicted": number(predicted, 0),
            "Name": model.name(code),
        }
        for code, count, predicted, right in counts.itertuples()
    ]
    caption = (
        "Each code, commonest first. Precision is the share of its predictions that are right, "
        "and recall the share of its rows that were found."
    )
    return table("codes", caption, records)
