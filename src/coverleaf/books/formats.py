"""Open a code book's file, and refuse by name the formats that hold no table."""

import re
from pathlib import Path

from coverleaf.errors import InputError
from coverleaf.tables.cells import read_sheets
from coverleaf.tables.header import Row
from coverleaf.tables.source import plain_suffix, read_text
from coverleaf.tables.workbook import is_workbook

# Each format's endings, and how its text begins, since a download may be saved under any name.
_FORMATS = {
    "JSON": (".json .jsonl .jsonld .ndjson", r'\s*(\{\s*"|\[\s*[{["])'),
    "SKOS or other RDF": (
        ".ttl .nt .n3 .rdf .owl .skos .trig",
        r"(\s*#.*\n)*\s*(@prefix|@base|(?i:prefix) \S*: *<|<\S+>\s+(<\S+>|a) .*[.;]\s*\n)"
        r"|\s*<(?s:.*?)<?rdf:RDF",
    ),
    "XML or HTML": (".xml .html .htm", r"\s*<(\?xml|!DOCTYPE|!doctype|[\w:]+(>\s*<| [\w:]+=))"),
    "OBO": (".obo", r"format-version:"),
    "YAML": (".yaml .yml", r"%YAML"),
    "PDF": (".pdf", r"%PDF"),
    "Word": (".doc .docx", r"\{\\rtf"),
}


def read_book_sheets(path: Path, sheet: str | None, encoding: str) -> dict[str, list[Row]]:
    found = [name for name, (ends, _) in _FORMATS.items() if plain_suffix(path) in ends.split()]
    if not is_workbook(path) and found in ([], ["XML or HTML"]):
        start = read_text(path, encoding)[:4000]
        found = [name for name, (_, sign) in _FORMATS.items() if re.match(sign, start)] or found
    if found:
        raise InputError(
            f"{path.name} is {found[0]}, which is not read as a code book; give the publisher's "
            "CSV or workbook, or a table with the columns code, parent and title"
        )
    return read_sheets(path, sheet, encoding)
