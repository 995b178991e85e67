"""A table with some checked rows: their labels, the weights, and how they were drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from coverleaf.errors import InputError
from coverleaf.model.allowed import Allowed
from coverleaf.model.checked_labels import settled_labels, typed_labels
from coverleaf.model.draw import Draw, read_draw, refuse_own_answers
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.levels import Level
from coverleaf.model.rows import Rows, is_libsvm, read_rows, table_rows
from coverleaf.reading import columns as features
from coverleaf.reading.labels import without_gap_labels, without_totals
from coverleaf.reading.places import codes_by_row
from coverleaf.rows.label_sets import Codes
from coverleaf.tables.answers import added_names
from coverleaf.tables.cells import Cells, read_cells
from coverleaf.tables.numbers import parse_number
from coverleaf.tables.review import review_of
from coverleaf.tables.source import Format

NO_GROUPS = "none"  # for --groups: every row is of another group


@dataclass(frozen=True)
class Told:
    """The options of `evaluate` and `count` that say what the table's rows are."""

    target: str | None = None
    weight: str | None = None
    chance: str | None = None
    by: str | None = None
    groups: str | None = None
    level: int | None = None
    code_separator: str | None = None
    extra_codes: Sequence[str] = ()
    fresh: bool = False  # the user vouches that the model was fitted on none of the rows
    random: bool = False  # and that the checked ones were drawn at random, wherever they stand

    @property
    def columns(self) -> dict[str, str]:
        """The columns that are named, by their options."""
        named = {key: getattr(self, key) for key in ("target", "weight", "chance", "by", "groups")}
        if self.groups == NO_GROUPS:
            del named["groups"]
        return {option: name for option, name in named.items() if name}


@dataclass(frozen=True)
class SampledTable:
    table: Cells
    rows: Rows
    labels: np.ndarray  # as the model spells them; empty for a row that was not checked
    weight: np.ndarray
    draw: Draw
    level: Level
    told: Told
    sets: list[Codes] | None = None  # all codes of each row, if some have several
    is_source: bool = False  # the model was fitted on this very file

    @property
    def checked(self) -> np.ndarray:
        return self.labels != ""


def read_sample(
    model: FittedPipeline, path: Path, form: Format, told: Told, allowed: Allowed | None = None
) -> SampledTable:
    """All rows of a file. Those with a label are the checked ones."""
    if is_libsvm(model):
        sample = _libsvm_sample(model, path, form, told, allowed)
    else:
        wanted = [*_other_columns(told, allowed), *model.record.text, *model.record.columns]
        sample = sample_of(model, without_totals(read_cells(path, wanted, form)), told, allowed)
    return replace(sample, is_source=model.record.has_source(path))


def sample_of(
    model: FittedPipeline, table: Cells, told: Told, allowed: Allowed | None = None
) -> SampledTable:
    """As `read_sample`, from a table's cells."""
    target = told.target or model.target
    if told.target and table.find(target) in added_names(table.names):
        raise InputError(
            f"--target {target} has a model's answers; name the column of checked codes"
        )
    table = without_gap_labels(table.with_empty(target), target, model.family.classes)
    if told.weight:
        table = features.weighed(table, told.weight)
    level = Level(model, told.level or review_of(table).shared("level"))
    rows = table_rows(model, table, [target, *_other_columns(told, allowed)], allowed)
    typed = typed_labels(model, table, told.target)
    draw = read_draw(table, told.chance, typed != "")
    typed = np.where(draw.is_volunteer, "", typed)
    if not told.random:
        refuse_own_answers(table, typed)
    separator = told.code_separator or model.record.code_separator
    admitted = [*told.extra_codes, *rows.classes(model)]
    codes, notes = settled_labels(level, table, typed, admitted, separator)
    labels = codes[~codes.index.duplicated()].to_numpy()
    sets = codes_by_row(codes) if len(codes) > len(labels) else None
    rows = replace(rows, notes=(*rows.notes, *draw.notes, *notes))
    weight = features.weights([table], told.weight) if told.weight else np.ones(len(rows))
    return SampledTable(table, rows, labels, weight, draw, level, told, sets)


def _other_columns(told: Told, allowed: Allowed | None) -> list[str]:
    return [*told.columns.values(), *([allowed.column] if allowed and allowed.column else [])]


def _libsvm_sample(
    model: FittedPipeline, path: Path, form: Format, told: Told, allowed: Allowed | None
) -> SampledTable:
    if told.columns:
        raise InputError(f"a libsvm file names no columns for --{next(iter(told.columns))}")
    rows, table = read_rows(model, path, form, allowed)
    table, typed = replace(table, file=path.name), table.column("label").tolist()
    if model.taxonomy is None:  # there +1, 1 and 1.0 are one label
        by_value = {parse_number(label, "."): label for label in model.family.classes.tolist()}
        by_value.pop(np.nan, None)
        typed = [by_value.get(parse_number(label, "."), label) for label in typed]
    level = Level(model, told.level)
    codes, notes = settled_labels(level, table, np.array(typed, object), told.extra_codes)
    labels = codes.to_numpy()
    draw, rows = read_draw(table, None, labels != ""), replace(rows, notes=tuple(notes))
    return SampledTable(table, rows, labels, np.ones(len(rows)), draw, level, told)
