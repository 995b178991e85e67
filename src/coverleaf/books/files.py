"""Open the file of a code book, and keep the sheets that may be meant."""

from collections.abc import Collection
from pathlib import Path

from coverleaf.errors import InputError
from coverleaf.tables.cells import read_sheets
from coverleaf.tables.header import Row, name_key
from coverleaf.tables.source import plain_suffix

# Publishers offer their books in these too.
_NO_TABLES = {
    "JSON": ".json .jsonl .jsonld .ndjson",
    "SKOS or other RDF": ".ttl .nt .n3 .rdf .owl .skos .trig",
    "XML or HTML": ".xml .html .htm",
    "OBO": ".obo",
    "YAML": ".yaml .yml",
    "PDF": ".pdf",
    "Word": ".doc .docx .rtf",
}


def open_sheets(
    path: Path, sheet: str | None, encoding: str, cells: Collection[str]
) -> dict[str, list[Row]]:
    """By title, the rows of the named sheet or else of those that have most of these cells."""
    for kind, endings in _NO_TABLES.items():
        if plain_suffix(path) in endings.split():
            raise InputError(
                f"{path.name} is {kind}, which is not read as a code book; give the publisher's "
                "CSV or workbook, or a table with the columns code, parent and title"
            )
    sheets = read_sheets(path, sheet, encoding)
    if len(sheets) == 1 or not cells:
        return sheets
    wanted = set(map(name_key, cells))
    counts = {
        title: len(wanted.intersection(name_key(cell) for _, row in rows for cell in row))
        for title, rows in sheets.items()
    }
    return {title: sheets[title] for title in sheets if counts[title] == max(counts.values())}
