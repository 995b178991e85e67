"""The text of each row."""

from collections.abc import Sequence

import numpy as np

from coverleaf.tables.cells import Cells
from coverleaf.tables.spelling import GAPS


def read_texts(table: Cells, names: Sequence[str]) -> np.ndarray:
    """One string for each row: the cells of these columns, each on a line."""
    parts = [cells.mask(cells.isin(GAPS), "") for cells in map(table.column, names)]
    return np.array(
        ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)], dtype=object
    )
