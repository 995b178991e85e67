"""Rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from coverleaf.errors import InputError
from coverleaf.tables.header import HEAD, Row, find_header, fitness
from coverleaf.tables.limits import LIMITS, check_limit
from coverleaf.tables.ragged import swallowed_rows
from coverleaf.tables.source import Format

SEPARATORS = ",;\t|"
START = 4_000_000  # characters, in which the separator shows


class QuoteError(InputError):
    """The quotes of a file do not enclose cells."""


def split_rows(text: str, name: str, wanted: Sequence[str], form: Format) -> tuple[list[Row], str]:
    """The rows that are not empty, and the separator."""
    csv.field_size_limit(LIMITS["bytes"])
    separator = form.separator or max(
        SEPARATORS, key=lambda each: _fitness(text[:START], each, wanted, form)
    )
    if form.quotes:
        return list(_rows(text, name, separator, quoted=form.quotes == "standard")), separator
    try:
        return _quoted_rows(text, name, separator), separator
    except QuoteError:
        if separator != "\t":
            raise
    # There are two kinds of TSV: spreadsheets quote its cells, and most other programs do not.
    return list(_rows(text, name, separator, quoted=False)), separator


def _fitness(text: str, separator: str, wanted: Sequence[str], form: Format) -> tuple[float, ...]:
    """How much the text looks like the wanted table under this separator."""
    quoted = form.quotes != "plain"
    head = list(islice(_rows(text, "", separator, quoted=quoted, strict=False), HEAD))
    named, *regular = fitness(head, wanted, form.header)
    if not head:
        return (named,)
    # Under a wrong separator, quoted names break the rules, however regular the rows look.
    start = find_header(head, wanted, form.header)
    try:
        *_, (_, names) = islice(_rows(text, "", separator, quoted=quoted), start + 1)
    except QuoteError:
        names = []
    return named, len(names) > 1, *regular


def _quoted_rows(text: str, name: str, separator: str) -> list[Row]:
    rows = list(_rows(text, name, separator, quoted=True))
    if '"' in text and (lines := swallowed_rows(rows, separator)):
        raise QuoteError(
            f"{name}, lines {lines[0]} to {lines[1]}: a pair of quotes makes one cell of these "
            "lines, which look like rows; if they are, give --quotes plain or remove the stray "
            '", and if they are one text, give --quotes standard'
        )
    return rows


def _unpadded(text: str, separator: str) -> str:
    """Without the spaces around quoted cells. Those of other cells may be a code book's indents."""
    if separator == " " or ('" ' not in text and ' "' not in text):
        return text
    return re.sub(rf'(?<![^{re.escape(separator)}\r\n]) *("(?:[^"]++|"")*+") *', r"\1", text)


def _rows(
    text: str, name: str, separator: str, *, quoted: bool, strict: bool = True
) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(_unpadded(text, separator) if quoted else text, newline=""),
        delimiter=separator,
        skipinitialspace=separator == " ",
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
            f"{name}, line {line}: a quoted cell is not closed properly ({why}); double a quote "
            'inside such a cell, as "", or give --quotes plain if no cell is quoted'
        ) from why
