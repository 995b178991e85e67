"""Keep each row's answer to the codes that the value in one of its columns allows."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.books import match_labels
from coverleaf.errors import InputError
from coverleaf.model.correspondence import read_correspondence
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import decided, gains
from coverleaf.pipeline.families.base import Predictions
from coverleaf.tables.cells import Cells, frame_cells, read_cells, some
from coverleaf.tables.source import Format
from coverleaf.taxonomy import Taxonomy

_LEAST = 1e-30  # probability, so that a code has none only where it is not allowed


@dataclass(frozen=True)
class Allowed:
    """A correspondence from values to codes. `of` applies it to the rows of a table."""

    cells: Cells  # of its file
    tree: Taxonomy
    target: str
    has_book: bool  # which lists every code that there is
    classes: np.ndarray  # the model's and, after `of`, the file's codes that the model lacks
    column: str = ""  # of the table
    mask: Any = None  # CSR: a row for each value, and a last one that allows the model's classes
    rows: Any = None  # for each row of the table, its row of `mask`
    notes: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        return self.cells.file

    @classmethod
    def read(
        cls, source: str | Path | pd.DataFrame, model: FittedPipeline, encoding: str = "utf-8"
    ) -> Allowed:
        if not model.family.has_probabilities:
            raise InputError("--allowed needs probabilities, which a covering machine lacks")
        if isinstance(source, pd.DataFrame):
            cells = frame_cells(source)
        else:
            cells = read_cells(Path(source), (), Format(encoding))
        if len(cells.names) < 2:
            raise InputError(
                f"{cells.file} must have two columns: one that is named as a column of the table, "
                "and a code that its value allows"
            )
        classes = model.family.classes
        tree = model.taxonomy or Taxonomy.flat(classes.tolist())
        return cls(cells, tree, model.target, model.record.has_book, classes)

    def of(self, table: Cells) -> Allowed:
        """For the rows of this table. A value that is not listed allows every class."""
        column, pairs = read_correspondence(self.cells, table, self.tree, self.target)
        known = set(map(self.tree.code, range(self.tree.n_nodes)))
        unknown = sorted({code for _, code in pairs} - known)
        classes = [*self.classes.tolist(), *unknown]
        under = defaultdict(list)  # the places of the classes that each code allows
        for place, label in enumerate(classes):
            for code in {label, *self.tree._paths.get(label, ())[:-1]}:
                under[code].append(place)
        values = pd.Index(dict.fromkeys(value for value, _ in pairs))
        mask = sparse.lil_array((len(values) + 1, len(classes)), dtype=bool)
        mask[-1, : len(self.classes)] = True
        for value, code in pairs:
            mask[values.get_loc(value), under[code]] = True

        cells = table.column(column)
        matched = match_labels(cells, Taxonomy.flat(values))
        rows = values.get_indexer(cells.map(matched.codes))
        notes = [*self.cells.notes, *matched.remarks]
        # A book may cover only the part of a classification that these rows need.
        used = set(matched.codes.values())
        slips = sorted({code for value, code in pairs if value in used} - known)
        if slips and self.has_book:
            raise InputError(
                f"{self.file} allows {some(map(repr, slips))}, which the model's code book lacks; "
                "correct that file, or fit with a --code-book that lists them"
            )
        if unknown:
            notes.append(
                f"{self.file} has {len(unknown):,} codes that the model does not know: "
                f"{some(map(repr, unknown))}. Each is taken to be as probable as a row's "
                "least probable class. Fit with --code-book to learn them from their titles."
            )
        if len(free := cells[rows < 0]):
            notes.append(
                f"In {len(free):,} of {len(cells):,} rows, {column!r} has a value that "
                f"{self.file} does not list, such as {free.mode().iloc[0]!r}. They are "
                "unrestricted."
            )
        return replace(
            self,
            classes=np.array(classes),
            column=column,
            mask=mask.tocsr(),
            rows=np.where(rows < 0, len(values), rows),
            notes=tuple(notes),
        )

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
