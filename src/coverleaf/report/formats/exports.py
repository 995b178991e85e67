"""A table as CSV, for a spreadsheet."""

import csv
import io

from coverleaf.report.document import Table


def as_text(name: str) -> str:
    """Keep a spreadsheet from running a name as a formula, by the usual leading apostrophe."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def to_csv(table: Table) -> str:
    """Numbers come unformatted, with spreads, interval ends and notes in columns of their own."""
    columns: list[list[str]] = []
    for title, cells in zip(table.header, zip(*table.rows, strict=True), strict=True):
        suffixes = dict.fromkeys(suffix for cell in cells for suffix in cell.parts)
        if not suffixes:
            columns.append([as_text(title), *(as_text(cell.text) for cell in cells)])
        for suffix in sorted(suffixes, key=bool):
            parts = [title + suffix, *(cell.parts.get(suffix, "") for cell in cells)]
            columns.append([as_text(p) if isinstance(p, str) else f"{p:.8g}" for p in parts])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()
