"""A table with some checked rows: their labels, the weights, and how they were drawn."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binom

from coverleaf.books import match_labels
from coverleaf.errors import InputError
from coverleaf.model.allowed import Allowed
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.rows import Rows, is_libsvm, read_rows, table_rows
from coverleaf.reading import columns as features
from coverleaf.reading import trees
from coverleaf.reading.labels import labelled, without_totals
from coverleaf.tables.answers import added_sets
from coverleaf.tables.cells import Cells, read_cells
from coverleaf.tables.header import lines_of
from coverleaf.tables.numbers import parse_number
from coverleaf.tables.source import Format
from coverleaf.taxonomy import Taxonomy

PLAINLY = 1e-4  # the most that a true random sample risks being taken for none
DRAW = (
    "Draw a sample with `coverleaf predict --threshold T --audit 0.1`, and code all that it marks"
)
_ALL_MARKED = (
    "Every row is marked for review. If the sure rows were taken out, these are no random sample."
)


@dataclass(frozen=True)
class Named:
    """The columns that the options name."""

    target: str | None = None
    weight: str | None = None
    chance: str | None = None
    by: str | None = None


@dataclass(frozen=True)
class SampledTable:
    table: Cells
    rows: Rows
    labels: np.ndarray  # as the model spells them; empty for a row that was not checked
    weight: np.ndarray
    chance: np.ndarray | None  # of being checked; None if every row had the same
    least_chance: float = 1.0  # of any row of the table, checked or not
    flaw: str = ""  # why the table's own columns show its checked rows to be no such sample

    @property
    def checked(self) -> np.ndarray:
        return self.labels != ""


def read_sample(
    model: FittedPipeline,
    path: Path,
    form: Format,
    named: Named,
    allowed: Allowed | None = None,
    whole: bool = False,
) -> SampledTable:
    """The rows that have a label, or with `whole` all rows."""
    if is_libsvm(model):
        return _libsvm_sample(model, path, form, named, allowed, whole)
    record, target = model.record, named.target or model.target
    given = [name for name in (*vars(named).values(), allowed and allowed.column) if name]
    needed = [] if whole or not record.target else [target]
    table = without_totals(read_cells(path, [*needed, *given, *record.text, *record.columns], form))
    if not table.has(target):
        if not whole:
            raise InputError("give --target, the column with the right codes")
        table = table.with_empty(target)
    levels = record.levels if not named.target and all(map(table.has, record.levels)) else []

    added = (added_sets(table.names) or [{}])[-1]
    chance, flaw = named.chance or added.get("chance"), ""
    is_audit = bool(chance) and table.find(str(chance)) == added.get("chance")
    has_label = _labels(model, table, target, levels) != ""
    if "review" in added and has_label.any() and (is_audit or not chance):
        marked = (table.column(added["review"]).str.casefold() != "no").to_numpy()
        flaw = (_unfinished if is_audit else _unaudited)(table, has_label, marked)
        if is_audit:
            table = _without_volunteers(table, [target, *levels], has_label & ~marked)
        if (
            marked.all()
            and not whole
            and not (chance and (_chances(table, chance, has_label) < 1).any())
        ):
            table = replace(table, notes=(*table.notes, _ALL_MARKED))
    chances = None
    if chance and has_label.any():
        chances = pd.Series(_chances(table, chance, has_label), table.frame.index)
    if not whole:
        table = labelled(table, target, levels)
    if named.weight:
        table = features.weighed(table, named.weight)

    rows = table_rows(model, table, [target, *given], allowed)
    weight = features.weights([table], named.weight) if named.weight else np.ones(len(rows))
    labels, notes = _spelt(model, _labels(model, table, target, levels))
    rows = replace(rows, notes=(*rows.notes, *notes))
    if chances is None:
        return SampledTable(table, rows, labels, weight, None, flaw=flaw)
    own = chances[table.frame.index].to_numpy()
    return SampledTable(table, rows, labels, weight, own, chances.min(), flaw)


def unevenness(checked: np.ndarray, chance: np.ndarray, groups: np.ndarray) -> float:
    """A p-value for the claim that each group's rows were checked as often as their chances say.

    A binomial of the mean chance has the heavier tails (Hoeffding, 1956), so it errs on the safe
    side, as does taking the least of the groups' values times their number.
    """
    group = np.unique(groups, return_inverse=True)[1]
    size, found = np.bincount(group), np.bincount(group, checked)
    mean = np.minimum(np.bincount(group, chance) / size, 1)
    tails = np.minimum(binom.cdf(found, size, mean), binom.sf(found - 1, size, mean))
    return float(2 * len(size) * tails.min(initial=1))


def _unfinished(table: Cells, has_label: np.ndarray, marked: np.ndarray) -> str:
    if not (left := table.frame.index[marked & ~has_label].tolist()):
        return ""
    return (
        f"The review is not finished: there is no code in {lines_of(left, table.file)}. Enter one "
        "even where the model is right, and one such as 'uncodable' where none fits"
    )


def _unaudited(table: Cells, has_label: np.ndarray, marked: np.ndarray) -> str:
    is_uneven = unevenness(has_label, np.full(len(marked), has_label.mean()), marked) < PLAINLY
    if marked.all() or not (is_uneven or (has_label == marked).all()):
        return ""
    return (
        f"The checked rows of {table.file} are no random sample: they are "
        f"{has_label[marked].mean():.0%} of the rows marked for review, and "
        f"{has_label[~marked].mean():.0%} of the others. {DRAW}"
    )


def _without_volunteers(table: Cells, columns: list[str], undrawn: np.ndarray) -> Cells:
    """A row that was coded though it was not drawn must not stand for others."""
    if not undrawn.any():
        return table
    frame = table.frame.copy()
    frame.loc[undrawn, [table.names.index(table.find(name)) for name in columns]] = ""
    lines = lines_of(frame.index[undrawn].tolist(), table.file)
    note = f"Did not use the code in {lines}: the audit did not draw such a row."
    return replace(table, frame=frame, notes=(*table.notes, note))


def _chances(table: Cells, name: str, checked: np.ndarray) -> np.ndarray:
    chance = features.weights([table], name).astype(float)
    shares = np.unique(chance[checked & (chance < 1)])
    if len(shares) == 1:  # then an unchecked row can have had no other
        chance[np.isnan(chance) & ~checked] = shares[0]
    if (wrong := ~((chance > 0) & (chance <= 1))).any():
        raise InputError(
            f"{table.file}, line {table.frame.index[wrong.argmax()]}: every row, checked or not, "
            f"needs a {name!r} of being checked that is above 0 and at most 1. {DRAW}"
        )
    return chance


def _labels(model: FittedPipeline, table: Cells, target: str, levels: list[str]) -> np.ndarray:
    if not levels:
        return table.column(target).to_numpy()
    known = set(model.family.classes)  # a name that recurs under parents is labelled by its path
    paths = [path or ("",) for path in trees.level_paths(table, levels, target)]
    return np.array([" > ".join(p) if " > ".join(p) in known else p[-1] for p in paths])


def _spelt(model: FittedPipeline, labels: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The labels as the model spells them, and what there is to say of that."""
    matched = match_labels(labels, model.taxonomy or Taxonomy.flat(model.family.classes.tolist()))
    spelt = np.array([matched.codes.get(label, label) for label in labels.tolist()])
    return spelt, [*matched.remarks, *matched.doubts]


def _libsvm_sample(
    model: FittedPipeline,
    path: Path,
    form: Format,
    named: Named,
    allowed: Allowed | None,
    whole: bool,
) -> SampledTable:
    if given := [name for name, column in vars(named).items() if column]:
        raise InputError(f"a libsvm file names no columns for --{given[0]}")
    rows, table = read_rows(model, path, form, allowed)
    typed = table.column("label").tolist()
    if "" in typed and not whole:
        raise InputError(f"a row of {path.name} has no label")
    if model.taxonomy is None:  # there +1, 1 and 1.0 are one label
        by_value = {parse_number(label, "."): label for label in model.family.classes.tolist()}
        by_value.pop(np.nan, None)
        typed = [by_value.get(parse_number(label, "."), label) for label in typed]
    labels, notes = _spelt(model, np.array(typed))
    return SampledTable(table, replace(rows, notes=tuple(notes)), labels, np.ones(len(rows)), None)
