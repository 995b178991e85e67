"""A document as Markdown for GitHub."""

import html
import re

from coverleaf.pages.document import (
    Block,
    Bullets,
    Document,
    Listing,
    Picture,
    Section,
    Table,
    TableCell,
)

# What opens markup anywhere, an emoji's code, and what opens a list or a rule at a line's start.
_MARKUP = re.compile(r"[\\`*_\[\]<>|$&~#]|:(?=[\w+-]+:)|^[-+](?![\w.])")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _cell(cell: TableCell) -> str:
    text = escape(cell.text)
    if cell.parts or cell.tone:
        text = text.replace(" ", "\N{NO-BREAK SPACE}")
    return f"**{text}**" if cell.tone in ("good", "bad") else text


def _table(table: Table) -> str:
    lines = [
        [escape(title) for title in table.header],
        ["--:" if numeric else ":--" for numeric in table.numeric],
        *([_cell(cell) for cell in row] for row in table.shown_rows()),
    ]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    links = f"[CSV](tables/{table.name}.csv), [LaTeX](tables/{table.name}.tex)"
    return f"{escape(table.caption)} ({links})\n\n{body}"


def _block(block: Block) -> str:
    match block:
        case Table():
            return _table(block)
        case Picture(name, caption):
            image = f"![{escape(caption.split('. ')[0])}](figures/{name}.png)"
            return f"{image}\n\n{escape(caption)} ([PDF](figures/{name}.pdf))"
        case Bullets(items, title):
            head = f"**{escape(title)}**\n\n" if title else ""
            return head + "\n".join(f"- {escape(item)}" for item in items)
        case Listing(title, text):
            fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
            return _folded(html.escape(" ".join(title.split())), f"{fence}\n{text}\n{fence}")
    return escape(block)


def _folded(summary: str, body: str) -> str:
    """GitHub reads `summary` as HTML, and `body` as Markdown only between blank lines."""
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _section(section: Section) -> str:
    anchor, body = f'<a id="{section.name}"></a>', "\n\n".join(map(_block, section.blocks))
    if section.folded:
        title = html.escape(" ".join(section.title.split()))
        return f"{anchor}\n\n{_folded(f'<strong>{title}</strong>', body)}"
    return f"{anchor}\n\n## {escape(section.title)}\n\n{body}"


def to_markdown(document: Document) -> str:
    parts = [f"# {escape(document.title)}", *map(escape, document.lead)]
    return "\n\n".join([*parts, *map(_section, document.sections)]) + "\n"
