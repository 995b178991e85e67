"""A machine of balls in the units of the user's table."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.covering.printing import exact
from coverleaf.features.columns import Category, Number, TableFeatures


def ball_lines(estimator: Any, features: TableFeatures) -> Iterator[str]:
    """The rules, and all else that it takes to apply them to a row in the table's own units."""
    centres = {ball.row: ball.centre for ball in estimator.balls_}
    names = features.get_feature_names_out().tolist()
    yield estimator.rules(names, describe_row=lambda row: _centre(centres[row], features))
    numbers = [column for column in features.columns_ if isinstance(column, Number)]
    if features.fitted_distances_:
        yield "For a guarantee, state every numeric column's range with --range COL=LOW:HIGH."
    elif estimator.risk_bounds() and features.learned_fills():
        yield "The guarantee covers rows with no gap in a numeric column, like the training rows."
    yield "\nDistances are taken over these columns:"
    for number in numbers:
        steps = [f"divided by {exact(number.unit)}", f"a gap counts as {exact(number.fill)}"]
        if np.isfinite(number.high):
            steps.insert(0, f"kept within {exact(number.low)} and {exact(number.high)}")
        yield f"  {_quoted(number.name)}: {'; '.join(steps)}"
    for column in features.columns_:
        if isinstance(column, Category):
            levels = ", ".join([*map(_quoted, column.levels), "(other)"])
            yield f"  {_quoted(column.name)}: one column of 0 or 1 for each of {levels}"


def _centre(centre: np.ndarray, features: TableFeatures) -> str:
    cells, at = [], 0
    for column in features.columns_:
        coded = centre[at : (at := at + len(column.names()))]
        if isinstance(column, Category):
            value = [*map(_quoted, column.levels), "(other)"][coded.argmax()]
        else:
            # The shortest number that is scaled to this very coordinate.
            near = coded[0] * column.unit + column.shift
            guesses = [0, *(float(f"{near:.{digits}g}") for digits in range(1, 18))]
            guesses += [np.nextafter(near, -np.inf), np.nextafter(near, np.inf)]
            guesses = np.clip(guesses, column.low, column.high).tolist()
            misses = np.abs(column.encode(pd.Series(guesses))[:, 0] - coded[0])
            value = exact(guesses[misses.argmin()])
        cells.append(f"{_quoted(column.name)}={value}")
    return ", ".join(cells)


def _quoted(text: str) -> str:
    is_plain = text.isprintable() and not set(text) & set(',=:"(')
    return (text or "(missing)") if is_plain else json.dumps(text, ensure_ascii=False)
