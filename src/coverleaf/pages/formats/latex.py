"""A table as LaTeX that fits the page of the article class, and needs only booktabs.

Text is wrapped first. What is still too wide or too long goes on in a further tabular.
"""

import re
from itertools import groupby

from coverleaf.pages.document import Table, TableCell

_SIGNS = {sign: sign for sign in "<>|"} | {
    "−": "-", "±": r"\pm", "×": r"\times", "÷": r"\div", "≤": r"\leq", "≥": r"\geq",
    "≠": r"\neq", "≈": r"\approx", "→": r"\to", "∞": r"\infty", "·": r"\cdot", "²": "^2",
    "γ": r"\gamma", "δ": r"\delta", "σ": r"\sigma",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After the \\ that ends a row, a bare [ or * would be read as its argument.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {sign: f"\\ensuremath{{{math}}}" for sign, math in _SIGNS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"\N{ZERO WIDTH SPACE}": r"\allowbreak{}"}
)
# The page at \footnotesize, in em and in lines, whether the body is 10, 11 or 12 points.
_PAGE_WIDTH, _PAGE_LINES, _GAP = 38.5, 42, 0.8
_LONGEST_WORD = 14  # characters; a longer one may be broken
# Computer Modern's widths in em, rounded up. Any other character counts as 0.8.
_WIDTHS = {" .,:;'!ijlf": 0.34, "()-rst": 0.4, "0123456789acegoz/": 0.5, "bdhknpquvxy": 0.56}
_WIDTHS |= {"m%M": 0.92, "W—→∞": 1.03}


def _escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_ESCAPES))


def _width(text: str) -> float:
    return sum(next((w for signs, w in _WIDTHS.items() if c in signs), 0.8) for c in text)


def _pieces(cell: TableCell) -> list[str]:
    """What may not be broken: a word with its space, or all of a number."""
    if any(not isinstance(part, str) for part in cell.parts.values()) and len(cell.text) < 20:
        return [cell.text]
    return re.findall(rf"\S{{1,{_LONGEST_WORD}}} ?", " ".join(cell.text.split()))


def _lines(cell: TableCell, width: float) -> int:
    lines, used = 1, 0.0
    for piece in _pieces(cell):
        if used and used + _width(piece.rstrip()) > width:
            lines, used = lines + 1, 0.0
        used += _width(piece)
    return lines


def _box(cell: TableCell, width: float, *, right: bool, anchor: str) -> str:
    if _width(cell.text) <= width + 1e-9:
        return _escape(cell.text)
    text = "".join(p if p.endswith(" ") else f"{p}\N{ZERO WIDTH SPACE}" for p in _pieces(cell))
    side = r"\raggedleft" if right else r"\raggedright"
    return rf"\parbox[{anchor}]{{{width:.2f}em}}{{{side}\strut {_escape(text[:-1])}\strut}}"


def _panels(table: Table, columns: list[list[TableCell]]) -> list[dict[int, float]]:
    """The width of each column of each tabular. The columns that name a row are in all."""
    least = [
        max([0, *(_width(p.rstrip()) for c in cells for p in _pieces(c))]) for cells in columns
    ]
    most = [max(_width(cell.text) for cell in cells[1:]) for cells in columns]
    least = [max(low, min(high, 7)) for low, high in zip(least, most, strict=True)]
    keys = [0, 1] if table.numeric[1:2] == [False] and not table.cards else [0]
    panels = [keys]
    for _, run in groupby(range(len(keys), len(columns)), lambda i: table.groups[i] or i):
        added = list(run)
        # A heading over several columns is not wrapped, so they must be as wide as it is.
        short = _width(table.groups[added[0]]) + _GAP - sum(least[i] + _GAP for i in added)
        least[added[-1]] += max(short, 0)
        if sum(least[i] + _GAP for i in panels[-1] + added) - _GAP > _PAGE_WIDTH:
            panels.append(keys)
        panels[-1] = panels[-1] + added
    layouts = []
    for panel in (panel for panel in panels if panel != keys or len(panels) == 1):
        widths = {i: least[i] for i in panel}
        # Spare room goes to the cells first, then to the headings.
        for wanted in (most, [_width(cells[0].text) for cells in columns]):
            spare = _PAGE_WIDTH + _GAP - sum(width + _GAP for width in widths.values())
            lack = {i: max(wanted[i] - widths[i], 0) for i in panel}
            share = min(1, max(spare, 0) / (sum(lack.values()) or 1))
            widths = {i: widths[i] + share * lack[i] for i in panel}
        layouts.append(widths)
    return layouts


def _tabulars(table: Table, titles: list[TableCell], widths: dict[int, float]) -> list[str]:
    numeric = table.numeric

    def line(row: list[TableCell], anchor: str = "t") -> str:
        boxes = (_box(row[i], w, right=numeric[i], anchor=anchor) for i, w in widths.items())
        return " & ".join(boxes) + r" \\"

    kinds = "".join("r" if numeric[i] else "l" for i in widths)
    head = [rf"\begin{{tabular}}{{@{{}}{kinds}@{{}}}}", r"\toprule"]
    if any(table.groups):
        spans, rules, start = [], "", 1
        for name, run in groupby(table.groups[i] for i in widths):
            count = len(list(run))
            spans.append(rf"\multicolumn{{{count}}}{{c}}{{{_escape(name)}}}")
            rules += rf"\cmidrule(l){{{start}-{start + count - 1}}}" if name else ""
            start += count
        head += [" & ".join(spans) + r" \\", rules]
    head += [line(titles, "b"), r"\midrule"]
    pages: list[list[str]] = []
    used = _PAGE_LINES
    for row, shown in zip(table.rows, table.shown_rows(), strict=True):
        height = max(_lines(row[i], width) for i, width in widths.items())
        if used + height > _PAGE_LINES:
            pages.append([])
            used = 0
        pages[-1].append(line(shown if used else row))
        used += height
    return ["\n".join([*head, *rows, r"\bottomrule", r"\end{tabular}"]) for rows in pages]


def to_latex(table: Table) -> str:
    """Tabulars in the style of booktabs, to \\input; the caption comes as a comment."""
    titles = [TableCell(title) for title in table.titles]
    columns = [list(cells) for cells in zip(titles, *table.rows, strict=True)]
    parts = [
        part for widths in _panels(table, columns) for part in _tabulars(table, titles, widths)
    ]
    style = rf"\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2}em}}\noindent"
    body = "\\par\\medskip\\noindent\n".join(parts)
    return f"% {_escape(table.caption)}\n{{{style}\n{body}}}\n"
