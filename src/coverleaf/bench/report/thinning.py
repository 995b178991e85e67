"""Keep a reference's grid file small enough to commit. The figures' views stay whole."""

import gzip
from pathlib import Path

import pandas as pd

from coverleaf.bench.report.run import CELL

LIMIT = 1_950_000  # bytes


def thin(path: Path) -> None:
    """Over the limit, round the figures. If that is not enough, the largest grids, one by one, keep
    only the points that some repeat chose.
    """
    if not path.exists() or path.stat().st_size <= LIMIT:
        return
    gaps = {"mean": [""], "sd": [""]}
    rows = pd.read_csv(path, dtype=dict.fromkeys(CELL, str), keep_default_na=False, na_values=gaps)
    grids = rows.groupby(["experiment", "method"]).ngroup()
    was_chosen = (rows.metric == "chosen") & (rows["mean"] > 0)
    was_chosen = was_chosen.groupby([rows[key] for key in (*CELL, "params")]).transform("any")
    kept, largest_first = pd.Series(True, rows.index), list(grids.value_counts().index)
    while len(packed := _packed(rows[kept])) > LIMIT and largest_first:
        kept &= was_chosen | (grids != largest_first.pop(0))
    path.write_bytes(packed)


def _packed(rows: pd.DataFrame) -> bytes:
    return gzip.compress(rows.to_csv(index=False, float_format="%.4g").encode(), mtime=0)
