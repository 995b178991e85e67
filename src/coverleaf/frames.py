"""Other libraries' tables and columns, such as those of polars and Arrow, as pandas holds them."""

from typing import Any

import narwhals as nw
import pandas as pd


def as_pandas(data: Any) -> Any:
    """A table as a data frame and a column as a series, with their gaps. All else is unchanged."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    if isinstance(data, pd.api.extensions.ExtensionArray):
        return pd.Series(data)
    arrow = nw.dependencies.get_pyarrow()  # narwhals takes Arrow's data only in chunks
    if arrow and isinstance(data, arrow.Array):
        data = arrow.chunked_array([data])
    elif arrow and isinstance(data, arrow.RecordBatch):
        data = arrow.table(data)
    wrapped = nw.from_native(data, pass_through=True, eager_only=True, allow_series=True)
    if isinstance(wrapped, nw.DataFrame):
        return pd.DataFrame({column.name: _series(column) for column in wrapped.iter_columns()})
    return _series(wrapped) if isinstance(wrapped, nw.Series) else data


def _series(column: nw.Series[Any]) -> pd.Series:
    """Polars' own `to_pandas` needs Arrow, and turns whole numbers with gaps into floats."""
    is_whole = column.dtype.is_integer() and not column.null_count()
    if is_whole or column.dtype.is_float():
        return pd.Series(column.to_numpy())
    cells = pd.Series(column.to_list(), dtype=object)
    if column.dtype == nw.Boolean and column.null_count():
        return cells  # three levels, and no number
    return cells.convert_dtypes()
