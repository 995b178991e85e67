"""Rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from coverleaf.datasets.tables.header import HEAD, Row, fitness
from coverleaf.datasets.tables.limits import LIMITS, check_limit
from coverleaf.datasets.tables.source import Format
from coverleaf.errors import InputError

SEPARATORS = ",;\t|"


def split_rows(text: str, name: str, wanted: Sequence[str], form: Format) -> tuple[list[Row], str]:
    """Return the rows that are not empty, and the separator."""
    csv.field_size_limit(LIMITS["bytes"])

    def fit(separator: str) -> tuple[float, ...]:
        head = islice(_rows(text, name, separator, strict=False), HEAD)
        return fitness(list(head), wanted, form.header)

    separator = form.separator or max(SEPARATORS, key=fit)
    if separator == "\t":
        return _tabbed(text, name), separator
    try:
        return list(_rows(text, name, separator)), separator
    except QuoteError:
        # Spaces after a closing quote are the one harmless way to break the quoting rules.
        text = re.sub(rf'"[ \t]+(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
        return list(_rows(text, name, separator)), separator


class QuoteError(InputError):
    """A quoted cell does not end where a cell should."""


def _tabbed(text: str, name: str) -> list[Row]:
    """Spreadsheets quote the cells of a TSV, while most other programs give quotes no meaning."""
    try:
        rows = list(_rows(text, name, "\t"))
        swallowed = any("\t" in cell and "\n" in cell for _, cells in rows for cell in cells)
    except QuoteError:
        swallowed = True
    return list(_rows(text, name, "\t", quoted=False)) if swallowed else rows


def _rows(
    text: str, name: str, separator: str, *, strict: bool = True, quoted: bool = True
) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line, count = 1, 0
    try:
        for cells in reader:
            # A lone "" is how a table of one column writes a row with an empty value.
            if any(map(str.strip, cells)) or cells == [""]:
                check_limit("rows", count, name)
                count += 1
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as why:
        raise QuoteError(
            f"{name}, line {line}: a quoted cell is not closed properly ({why}); "
            'a quote inside such a cell must be doubled, as ""'
        ) from why
