"""Take the training rows out of a fitted model, so that its file holds none."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.equality import paired, string_keys
from coverleaf.features.columns import Category, TableFeatures
from coverleaf.features.views import WORDS, TextViews, block_title
from coverleaf.features.words import TextFeatures
from coverleaf.model.rare import common_levels, usual_range
from coverleaf.model.record import ModelRecord
from coverleaf.model.saved import Model
from coverleaf.pipeline.families.covering import BallFamily
from coverleaf.pipeline.families.kernel import KernelFamily
from coverleaf.pipeline.split import Split
from coverleaf.rows.dataset import Dataset


def without_rows(model: Model, data: Dataset, split: Split, rows: np.ndarray) -> Model:
    """The model as it is saved. Its estimator and its features are changed in place.

    It was fitted on `split`, whose features model/rare.py has coarsened. `rows` are the places of
    the different rows of `data`.
    """
    table = pd.DataFrame(data.X if data.kind == "table" else data.extra)
    table = table.iloc[rows] if len(table) else table
    if isinstance(model.family, KernelFamily):
        model.estimator._forget_rows(_pools(model.features, split, rows))
    elif isinstance(model.family, BallFamily) and model.features is not None:
        _unname_levels(model.features, model.estimator, table)
    return replace(model, record=_record(model.record, table), held_out=model.held_out.sorted())


def _pools(features: Any, split: Split, rows: np.ndarray) -> np.ndarray:
    """For each column, a key that is equal for rare terms of the same labels; 0 for all others.

    The rare terms of one row get proportional weights, by which a name could be linked to a
    diagnosis. Once they share them with others of that label, they give only the label. On four
    corpora that cost no accuracy.
    """
    pools = np.zeros(split.X_train.shape[1], np.uint64)
    for block, columns in enumerate(_hashed_columns(features)):
        has_term = split.X_train[:, columns][rows] != 0
        pools[columns] = paired(has_term.T @ string_keys(split.y_train[rows]), np.uint64(block + 1))
    return pools


def _hashed_columns(features: Any) -> Iterator[slice]:
    """Those of each block of terms."""
    codings, blocks = {WORDS: features}, {WORDS: slice(0, None)}
    if isinstance(features, TextViews):
        codings = {block_title(name): coding for name, coding in features.codings_.items()}
        codings[WORDS], blocks = features.words_, features.blocks_
    for title, span in blocks.items():
        coding, start = codings.get(title), span.start
        for vocabulary in coding.terms_ if isinstance(coding, TextFeatures) else ():
            yield slice(start + len(vocabulary.terms), start + len(vocabulary))
            start += len(vocabulary)


def _unname_levels(features: TableFeatures, machine: Any, table: pd.DataFrame) -> None:
    """Blank the rare levels that no centre has, which cannot go before a fit with a guarantee.

    A row with such a level is as far from every centre as a row with a new one.
    """
    matters = np.zeros(machine.n_features_in_, bool)
    if len(machine.features_) < len(matters):
        matters[machine.features_] = True
    for ball in machine.balls_:
        matters |= ball.centre != 0
    start = 0
    for place, column in enumerate(features.columns_):
        if isinstance(column, Category) and column.name in features.learned_levels():
            common = common_levels(table[column.name])
            levels = [
                level if level in common or matters[start + at] else f"(rare {at + 1})"
                for at, level in enumerate(column.levels)
            ]
            features.columns_[place] = replace(column, levels=levels)
        start += len(column.names())


def _record(record: ModelRecord, table: pd.DataFrame) -> ModelRecord:
    """Without its columns' rare levels, and their least and greatest numbers."""
    columns, numbers = dict(record.columns), dict(record.numbers)
    for name, levels in record.columns.items():
        if levels:
            columns[name] = sorted(common_levels(table[name]).intersection(levels))
    for name, known in record.numbers.items():
        if known["low"] or known["high"]:
            low, high = usual_range(table[name])
            numbers[name] = known | {"low": low, "high": high}
    return replace(record, columns=columns, numbers=numbers, hides_rows=True)
