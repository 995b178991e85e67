"""Rows of a CSV or TSV file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from coverleaf.errors import InputError
from coverleaf.tables.header import HEAD, Row, find_header, fitness
from coverleaf.tables.limits import LIMITS, check_limit
from coverleaf.tables.source import Format

SEPARATORS = ",;\t|"


def split_rows(text: str, name: str, wanted: Sequence[str], form: Format) -> tuple[list[Row], str]:
    """Return the rows that are not empty, and the separator."""
    csv.field_size_limit(LIMITS["bytes"])

    def fit(separator: str) -> tuple[float, ...]:
        head = list(islice(_rows(text, name, separator, strict=False), HEAD))
        named, *regular = fitness(head, wanted, form.header)
        if not head:
            return (named,)
        # Under a wrong separator, quoted names break the rules, however regular the rows look.
        start = find_header(head, wanted, form.header)
        try:
            is_sound = len(list(islice(_rows(text, name, separator), start + 1))[-1][1]) > 1
        except QuoteError:
            is_sound = False
        return named, is_sound, *regular

    separator = form.separator or max(SEPARATORS, key=fit)
    if separator == "\t":
        return _tabbed(text, name), separator
    return list(_rows(_unpadded(text, separator), name, separator)), separator


def _unpadded(text: str, separator: str) -> str:
    """Without the spaces after quoted cells, which `csv` skips only before them."""
    quoted_cell = rf'(?<![^{re.escape(separator)}\r\n])( *"(?:[^"]++|"")*+")[ \t]*'
    return re.sub(quoted_cell, r"\1", text) if re.search(r'"[ \t]', text) else text


def doubt_quotes(rows: list[Row], separator: str, name: str) -> list[str]:
    """Two stray quotes make one valid cell of the lines between, which still look like rows."""
    marks = Counter(len(cells) - 1 for _, cells in rows).most_common(1)[0][0] if rows else 0
    spans = {}
    for line, cells in rows:
        if "\n" in (joined := separator.join(cells)) or "\r" in joined:
            parts = re.split(r"\r\n?|\n", joined)
            counts = [part.count(separator) for part in parts if part.strip()]
            # Within the quotes a separator can only end a cell, while at their ends it may be text.
            alike = sum(count == marks for count in counts[1:-1])
            alike += sum(count >= marks for count in counts[:1] + counts[-1:])
            if len(counts) > 1 and (not marks or 2 * alike > len(counts)):
                spans[line] = len(parts)
    if not spans:
        return []
    longest = max(spans, key=spans.__getitem__)
    others = f" So do the lines of {len(spans) - 1:,} more." if len(spans) > 1 else ""
    return [
        f"{name}, line {longest}: one quoted cell spans {spans[longest]:,} lines, which look like "
        f'rows.{others} If they are rows, remove the stray " that opens the cell.'
    ]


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
