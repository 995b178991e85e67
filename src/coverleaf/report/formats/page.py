"""A document as one HTML page that asks for nothing else."""

from base64 import b64encode
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from coverleaf.report.document import Document


def to_html(document: Document) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["base64"] = lambda data: b64encode(data).decode()
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["runs"] = lambda names: [(name, list(run)) for name, run in groupby(names)]
    return templates.get_template("page.html").render(document=document) + "\n"
