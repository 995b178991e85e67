"""A document as Markdown and HTML, and its tables as CSV and LaTeX."""

from coverleaf.report.document import Document, Picture, Table
from coverleaf.report.formats.exports import to_csv
from coverleaf.report.formats.latex import to_latex
from coverleaf.report.formats.page import to_html


def document_files(document: Document) -> dict[str, str | bytes]:
    """The page, and the tables and figures that it links to, by their paths in its folder."""
    files: dict[str, str | bytes] = {}
    for block in (block for section in document.sections for block in section.blocks):
        if isinstance(block, Table):
            files[f"tables/{block.name}.csv"] = to_csv(block.in_full or block)
            files[f"tables/{block.name}.tex"] = to_latex(block)
        elif isinstance(block, Picture):
            files[f"figures/{block.name}.png"] = block.png
            files[f"figures/{block.name}.pdf"] = block.pdf
    return files | {"index.html": to_html(document)}
