"""A document as files: one HTML page that asks for nothing else, its tables and its figures."""

import csv
import io
from base64 import b64encode
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from coverleaf.formulas import guarded
from coverleaf.pages.document import Document, Picture, Table
from coverleaf.pages.formats.latex import to_latex


def _field(value: float | str) -> str:
    if isinstance(value, str):
        return guarded(value)
    return f"{value:.8g}" if isinstance(value, float) else str(value)


def as_csv(lines: Iterable[Iterable[float | str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_field, line) for line in lines)
    return text.getvalue()


def _to_csv(table: Table) -> str:
    """Numbers come unformatted, with spreads, interval ends and notes in columns of their own."""
    columns: list[list[float | str]] = []
    for title, cells in zip(table.header, zip(*table.rows, strict=True), strict=True):
        suffixes = dict.fromkeys(suffix for cell in cells for suffix in cell.parts)
        if not suffixes:
            columns.append([title, *(cell.text for cell in cells)])
        for suffix in sorted(suffixes, key=bool):
            columns.append([title + suffix, *(cell.parts.get(suffix, "") for cell in cells)])
    return as_csv(zip(*columns, strict=True))


def _to_html(document: Document) -> str:
    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters["base64"] = lambda data: b64encode(data).decode()
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["runs"] = lambda names: [(name, list(run)) for name, run in groupby(names)]
    return templates.get_template("page.html").render(document=document) + "\n"


def document_files(document: Document) -> dict[str, str | bytes]:
    """The page, and the tables and figures that it links to, by their paths in its folder."""
    files: dict[str, str | bytes] = {}
    for block in (block for section in document.sections for block in section.blocks):
        if isinstance(block, Table):
            files[f"tables/{block.name}.csv"] = _to_csv(block.in_full or block)
            files[f"tables/{block.name}.tex"] = to_latex(block)
        elif isinstance(block, Picture):
            files[f"figures/{block.name}.png"] = block.png
            files[f"figures/{block.name}.pdf"] = block.pdf
    return files | {"index.html": _to_html(document)}
