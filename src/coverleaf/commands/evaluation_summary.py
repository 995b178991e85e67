"""What `evaluate` says in sentences, for the terminal and the top of its page."""

import math
import shlex
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf.commands.estimates import majority, recalls
from coverleaf.model.evaluation import DELTA, Evaluation, interval, share
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.saved import Model
from coverleaf.pages.numbers import INTERVAL


def summary(model: Model, evaluation: Evaluation, file: str, folder: Path) -> dict[str, str]:
    """Sentences by their headings. `folder` is where the evaluation is kept."""
    rows, depth = evaluation.rows, evaluation.level.depth
    ends = interval(rows.right, rows)
    scope = f"{INTERVAL}: {ends[0]:.1%} to {ends[1]:.1%}" if ends else "of these rows alone"
    answers = [f"at level {depth}"] if depth else []
    if evaluation.allowed:
        answers.append(f"within the codes that {evaluation.allowed} allows")
    by_level = [f"{share(rows[level], rows):.1%}" for level in [*evaluation.levels, "right"]]
    return {
        "Rows": f"{len(evaluation.all_rows):,} of {file}, for the model {model.id}",
        "Seen": _seen(evaluation),
        "Units": _units(evaluation),
        "Answers": ", ".join(answers),
        "Weights": _weights(rows),
        "Accuracy": f"{share(rows.right, rows):.1%} ({scope}), "
        f"against {majority(evaluation.outcomes)}",
        "Recall": recalls(evaluation.outcomes.recalls),
        "By level": ", ".join(by_level) if evaluation.levels else "",
        "Threshold": _guarantee(evaluation, folder) if evaluation.accuracy else "",
    }


def _seen(evaluation: Evaluation) -> str:
    every, left = evaluation.all_rows, len(evaluation.rows)
    if left == len(every):
        if not 0.01 < every.seen.mean() < 1:  # a few may only share a training row's hash
            return ""
        return (
            f"{every.seen.sum():,} rows equal a training row, as some of any sample do. Of the "
            f"others, {share(every.right[~every.seen], every):.1%} are right."
        )
    return (
        f"{len(every) - left:,} rows are training rows, or too like them to be new. The figures "
        f"are for the other {left:,}; with them, {share(every.right, every):.1%} are right."
    )


def _units(evaluation: Evaluation) -> str:
    rows, column = evaluation.rows, evaluation.grouped_by
    if "unit" not in rows or (units := rows.unit.nunique()) > 0.99 * len(rows):
        return ""
    if column:
        return f"{units:,}, since rows with the same {column!r} are not independent"
    return (
        f"{units:,}, since equal rows may be copies. If a column "
        "tells separate cases apart, name it in --groups."
    )


def _weights(rows: pd.DataFrame) -> str:
    if not np.ptp(rows.weight):
        return ""
    return (
        "each row counts by its weight over its chance of being checked, so the rows are worth "
        f"about {rows.weight.sum() ** 2 / (rows.weight**2).sum():,.0f} equal ones"
    )


def _guarantee(evaluation: Evaluation, folder: Path) -> str:
    rows, aim = evaluation.checked, f"{100 * (evaluation.accuracy or 0):.12g}%"
    if not evaluation.rows.fresh.any():
        return "none, since the model has seen every one of these rows."
    drawn = "" if evaluation.rows.even.all() else " evenly drawn"
    units = rows.unit.nunique()
    counted = "checked rows" if units == len(rows) else "units"
    if evaluation.rows_needed:
        return (
            f"none: {units:,}{drawn} {counted} are too few to show {aim}. About "
            f"{evaluation.rows_needed:,} would do, if they are like these."
        )
    if evaluation.threshold == np.inf:
        least = math.ceil(math.log(DELTA, evaluation.accuracy or 0)) + 1
        few = f" Even with no mistake, it takes {least:,} {counted}." if units < least else ""
        return f"none: no confidence gives clearly more than {aim} on these rows.{few}"

    terms = "they are drawn like these"
    if len(evaluation.rows) < len(evaluation.all_rows):
        terms += " and are not among the training rows"
    if evaluation.grouped_by and units < len(rows):
        terms += f", one from each {evaluation.grouped_by!r}"
    coded = rows[rows.confidence >= evaluation.threshold]
    checked = Outcomes(*(rows[name].to_numpy() for name in ("label", "right", "confidence")))
    missed = checked.missed_at(evaluation.threshold)
    overall = f" That is over all classes: {missed}." if missed else ""
    options = ["--level", str(evaluation.level.depth)] if evaluation.level.depth else []
    if evaluation.allowed:
        options += ["--allowed", str(evaluation.allowed)]
        terms += ", and only under that restriction"
    command = shlex.join(["predict", *options, "--threshold", str(folder)])
    return (
        f"{evaluation.threshold}. With {1 - DELTA:.0%} confidence, at least {aim} of new rows at "
        f"or above it are right, if {terms}. Here it codes {len(coded):,} of {len(rows):,}{drawn} "
        f"rows ({len(coded) / len(rows):.1%}), and {coded.right.mean():.1%} of them are "
        f"right.{overall} Apply it with `{command}`."
    )
