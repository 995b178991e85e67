"""Take what only a row or two have out of the features: rare terms and levels, extreme numbers.

This comes before the fit, so that the held-out figures are those of the model that is saved.
"""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.errors import InputError
from coverleaf.features.columns import Category, TableFeatures, spelt_levels
from coverleaf.features.views import (
    KNOTS,
    WORDS,
    Knots,
    Levels,
    TextViews,
    block_title,
    side_by_side,
    words_of,
)
from coverleaf.features.words import TextFeatures
from coverleaf.pipeline.split import Split
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.repeats import repeat_by_nature

LEAST_ROWS = 3  # different ones, that must have a term or a level for it to be stored in clear


def different_rows(data: Dataset) -> np.ndarray:
    """The places of the rows that count. Copies do not, unless rows repeat by nature."""
    if repeat_by_nature(data):
        return np.arange(len(data.y))
    return np.unique(data.keys, return_index=True)[1]


def common_levels(values: pd.Series) -> set[str]:
    counts = Counter(spelt_levels(values))
    return {level for level, count in counts.items() if count >= LEAST_ROWS}


def usual_range(values: pd.Series) -> tuple[float, float]:
    """From the third least number to the third greatest, rounded outwards (top-coding)."""
    numbers = np.sort(values.dropna().to_numpy(float))
    if len(numbers) < LEAST_ROWS:
        return 0.0, 0.0
    low, high = float(numbers[LEAST_ROWS - 1]), float(numbers[-LEAST_ROWS])
    if low >= high:
        return (float(np.median(numbers)),) * 2
    digits = 1 - int(np.floor(np.log10(high - low)))
    scaled = np.round(np.array([low, high]) * 10.0**digits, 6)  # 0.29 · 100 is not quite 29
    ends = np.array([np.floor(scaled[0]), np.ceil(scaled[1])]) / 10.0**digits
    return round(float(ends[0]), digits), round(float(ends[1]), digits)


def coarsen_table(features: TableFeatures, table: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Refit `features` to cut numbers to their usual range, and to take rare levels for new ones.

    `rows` are the `different_rows`. The result is the table as the features then see it.
    """
    table = table.copy()
    changes: dict[str, dict[str, Any]] = {}
    for column in features.columns_:
        name, values = column.name, table[column.name]
        if isinstance(column, Category):
            common = common_levels(values.iloc[rows])
            if name in features.learned_levels():
                changes[name] = {"levels": [level for level in column.levels if level in common]}
                is_common = spelt_levels(values).isin(common)
                table[name] = values.astype(object).where(is_common, "(other)")
        else:
            low, high = usual_range(values.iloc[rows])
            changes[name], table[name] = {"low": low, "high": high}, values.clip(low, high)
    features.fit(table)
    features.columns_ = [replace(each, **changes.get(each.name, {})) for each in features.columns_]
    return table


def coarsen_text(split: Split, features: Any, data: Dataset, rows: np.ndarray, drop: bool) -> Split:
    """Hash the rare terms of the fitted `features`, or `drop` them, and coarsen the other columns.

    `rows` are the `different_rows`. The result is the split that the features then make.
    """
    words = words_of(features)
    assert words is not None
    blocks = split.by_block(split.X_train)
    in_book = _counts(blocks[WORDS][len(data.y) :]) > 0  # and so no secret
    is_common = in_book | (_counts(blocks[WORDS][rows]) >= LEAST_ROWS)
    blocks[WORDS] = words.hide_terms(blocks[WORDS], is_common, drop)
    if not blocks[WORDS].shape[1]:
        cause = "--compact" if drop else f"--features {words.recipe}"
        raise InputError(f"{cause} keeps no term, since none is in {LEAST_ROWS} different rows")
    if isinstance(features, TextViews):
        for name, values in pd.DataFrame(data.extra).reset_index(drop=True).items():
            coding = _coarse(features.codings_[name], values[rows].dropna(), drop)
            features.codings_[name] = coding
            blocks[block_title(name)] = coding.transform(values.reindex(range(len(split.y_train))))
    columns = side_by_side({name: block.shape[1] for name, block in blocks.items()})
    if isinstance(features, TextViews):
        features.blocks_ = columns
    X = sparse.hstack(list(blocks.values()), format="csr")
    filled = {name: span for name, span in columns.items() if span.stop > span.start}
    runs = words.character_columns()
    return replace(split, X_train=X, X_test=X[:0], blocks=filled, character_columns=runs)


def _counts(X: Any) -> np.ndarray:
    """How many rows have each column."""
    return np.bincount(X.indices, minlength=X.shape[1])


def _coarse(coding: Any, values: pd.Series, drop: bool) -> Any:
    """The coding of a column beside the text. A knot becomes a mean of a few usual numbers."""
    if isinstance(coding, TextFeatures):
        X = coding.transform(values)
        coding.hide_terms(X, _counts(X) >= LEAST_ROWS, drop)
        return coding
    if isinstance(coding, Levels):
        return Levels(sorted(common_levels(values).intersection(coding.levels)))
    means = values.clip(*usual_range(values)).sort_values().rolling(LEAST_ROWS).mean().dropna()
    knots = np.quantile(means, np.linspace(0, 1, KNOTS)) if len(means) else [0.0]
    return Knots(np.unique(knots).tolist())
