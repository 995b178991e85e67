"""A repeat's grid in its record: the axes in the run's entry, and the scores among its arrays."""

import json
from typing import Any

from coverleaf.bench.workflow.record import Record
from coverleaf.pipeline.grids import SearchedGrid, as_text


def stored(grid: SearchedGrid, seed: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """The `grid` of the run's entry, and the arrays to add to the record."""
    entry = {
        "axes": json.loads(as_text(grid.axes)),
        "scores": list(grid.scores),
        "chosen": grid.chosen,
        "void": grid.void,
        "failed": [as_text(point) for point in grid.failed],
    }
    arrays = grid.scores | {"tried": grid.tried}
    return entry, {f"grid/{seed}/{name}": array for name, array in arrays.items()}


def grids_of(record: Record) -> list[SearchedGrid]:
    """One for each repeat; none if the method searched no grid, or the record did not keep it."""
    grids = []
    for run in record.runs:
        if entry := run.get("grid"):
            prefix = f"grid/{run['seed']}/"
            scores = {name: record.arrays[prefix + name] for name in entry["scores"]}
            tried = record.arrays[prefix + "tried"]
            grids.append(SearchedGrid(entry["axes"], scores, tried, entry["chosen"], entry["void"]))
    return grids
