"""Rows of a CSV, TSV or ARFF file."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import arff

from coverleaf.datasets.tables.header import HEAD, Row, fitness
from coverleaf.datasets.tables.limits import LIMITS, check_limit
from coverleaf.datasets.tables.source import Format
from coverleaf.errors import InputError
from coverleaf.taxonomy.paths import spell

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


def arff_rows(text: str, name: str) -> list[Row]:
    """The attributes' names, then the data."""
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    used = [n for n, line in enumerate(lines, 1) if line and not line.startswith("%")]
    check_limit("rows", len(used) - 1, name)
    # The library refuses dates, so they are declared to be strings.
    kinds = r"(?i)^(@attribute\s.*\s)(date(\s+['\"].*|\s+\S+)?)$"
    try:
        found = arff.loads("\n".join(re.sub(kinds, r"\1string", line) for line in lines))
    except (arff.ArffException, ValueError) as why:
        raise InputError(f"{name} is not valid ARFF: {why}") from why
    rows = [[name for name, _ in found["attributes"]]]
    rows += [["" if cell is None else spell(cell) for cell in row] for row in found["data"]]
    return list(zip(used[-len(rows) :], rows, strict=True))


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
