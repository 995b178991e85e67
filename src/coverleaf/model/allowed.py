"""Keep each row's answer to the codes that the value in one of its columns allows."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.books import match_labels
from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import decided, gains
from coverleaf.pipeline.families.base import Predictions
from coverleaf.tables.cells import Cells, frame_cells, read_cells, some
from coverleaf.tables.source import Format
from coverleaf.taxonomy import Taxonomy

_LEAST = 1e-30  # probability, so that a code has none only where it is not allowed


@dataclass(frozen=True)
class Allowed:
    """A correspondence from the values of `column` to codes, and after `of`, some rows' values."""

    file: str
    column: str
    values: list[str]
    classes: np.ndarray  # the model's, then the file's codes that the model lacks
    mask: Any  # CSR: a row for each value, and a last one that allows all of the model's classes
    notes: tuple[str, ...]
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # their rows of `mask`

    @classmethod
    def read(
        cls, source: str | Path | pd.DataFrame, model: FittedPipeline, encoding: str = "utf-8"
    ) -> Allowed:
        if not model.family.has_probabilities:
            raise InputError("--allowed needs probabilities, which a covering machine lacks")
        if isinstance(source, pd.DataFrame):
            table = frame_cells(source)
        else:
            table = read_cells(Path(source), (), Format(encoding))
        if len(table.names) != 2:
            raise InputError(
                f"{table.file} must have two columns: one that is named as a column of the table, "
                f"and a code that its value allows. It has {some(map(repr, table.names))}"
            )
        column = table.names[0]
        table = replace(table, names=["value", "code"])
        values, codes = map(table.column, table.names)
        table = table.without((values == "") | (codes == ""), "a value or a code is missing")
        values, codes = map(table.column, table.names)

        classes = model.family.classes.tolist()
        tree = model.taxonomy or Taxonomy.flat(classes)
        matched = match_labels(codes, tree)
        if not matched.codes:
            raise InputError(
                f"the second column of {table.file} has none of the model's codes, which are such "
                f"as {some(map(repr, classes), 3)}"
            )
        notes = [*table.notes, *matched.remarks, *matched.doubts]
        if matched.unknown:
            notes.append(
                f"{table.file} has {len(matched.unknown):,} codes that the model does not know: "
                f"{some(map(repr, matched.unknown))}. Each is taken to be as probable as a row's "
                "least probable class. Fit with --code-book to learn them from their titles."
            )
        paths, under = tree._paths, defaultdict(list)
        for place, label in enumerate([*classes, *matched.unknown]):
            for code in {label, *paths.get(label, ())[:-1]}:
                under[code].append(place)
        rows, distinct = pd.factorize(values)
        mask = sparse.lil_array(
            (len(distinct) + 1, len(classes) + len(matched.unknown)), dtype=bool
        )
        mask[-1, : len(classes)] = True
        for row, code in zip(rows, codes, strict=True):
            mask[row, under[matched.codes.get(code, code)]] = True
        every = np.array([*classes, *matched.unknown])
        return cls(table.file, column, distinct.tolist(), every, mask.tocsr(), tuple(notes))

    def of(self, table: Cells) -> Allowed:
        """For the rows of this table. A value that is not listed allows every class."""
        cells = table.column(self.column)
        matched = match_labels(cells, Taxonomy.flat(self.values))
        rows = pd.Index(self.values).get_indexer(cells.map(matched.codes))
        notes = [*self.notes, *matched.remarks]
        if len(free := cells[rows < 0]):
            notes.append(
                f"In {len(free):,} of {len(cells):,} rows, {self.column!r} has a value that "
                f"{self.file} does not list, such as {free.mode().iloc[0]!r}. They are "
                "unrestricted."
            )
        return replace(self, rows=np.where(rows < 0, len(self.values), rows), notes=tuple(notes))

    def __getitem__(self, part: Any) -> Allowed:
        return replace(self, rows=self.rows[part])

    def restrict(self, said: Predictions, costs: dict[str, float] | None) -> Predictions:
        """The predictions, given that each row's class is one that it is allowed."""
        own = np.maximum(said["scores"].astype(float), _LEAST)
        proba = np.repeat(own.min(axis=1, keepdims=True), len(self.classes), axis=1)
        proba[:, : own.shape[1]] = own
        proba *= self.mask[self.rows].toarray()
        proba /= proba.sum(axis=1, keepdims=True)
        return decided(self.classes, proba, gains(proba, self.classes, costs))
