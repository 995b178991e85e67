"""Which rows of a table are of one group or case, by the table's own columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coverleaf.equality import paired
from coverleaf.errors import InputError
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.sample import NO_GROUPS, SampledTable
from coverleaf.reading.ids import id_columns, id_keys, row_ids
from coverleaf.rows.units import id_units
from coverleaf.tables.answers import added_names


@dataclass(frozen=True)
class Grouping:
    """`numbers` are equal for the rows that `column` puts together. With none, all differ."""

    numbers: np.ndarray
    column: str | None = None
    names: np.ndarray | None = None  # each row's group, if the user has said that these are groups
    ids: np.ndarray | None = None  # each row's id as a number, if it has one


def read_grouping(model: FittedPipeline, sample: SampledTable, keys: np.ndarray) -> Grouping:
    """By --groups, or the model's, or else by an id that recurs. `keys` are those of the rows."""
    table, told, record = sample.table, sample.told, model.record
    groups = told.groups or record.groups
    if groups and groups != NO_GROUPS and table.has(groups):
        names = table.column(groups)
        if (gaps := (names == "") & sample.checked).any():
            raise InputError(f"{table.file}, line {gaps.idxmax()}: no {groups!r} to group it by")
        names = id_keys([names])[0].to_numpy()
        return Grouping(id_units(names), table.find(groups), names)

    used = [told.target or model.target, *record.text, *record.columns, *told.columns.values()]
    used = [table.find(name) for name in [*used, *record.levels] if table.has(name)]
    spare = set(table.names) - {"", *used, *added_names(table.names)}
    candidates = [name for name in table.names if name in spare and table.names.count(name) == 1]
    declared = record.id if record.id and table.has(record.id) else None
    column, cells = row_ids([table], candidates, declared)
    ids = None
    if cells is not None:
        ids = pd.to_numeric(pd.Series(cells), errors="coerce").to_numpy(float)
        counts_rows = (np.diff(ids) == 1).sum() > len(ids) / 2  # afresh in each of several files
        if (numbers := id_units(cells)).max() + 1 < len(cells) and not counts_rows:
            return Grouping(numbers, column)
        ids = ids if np.isfinite(ids).all() else None
    # Any other id, such as a shop's, names a case only if the row recurs with it.
    for name in id_columns([table], candidates):
        numbers = id_units(table.column(name).to_numpy())
        cases = pd.factorize(paired(keys, numbers.astype(np.uint64)))[0]
        if len(keys) - 1 - cases.max() > (len(keys) - 1 - numbers.max()) / 2:
            return Grouping(cases, name)
    return Grouping(np.arange(len(keys)), ids=ids)
