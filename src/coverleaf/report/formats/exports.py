"""A table as CSV, for a spreadsheet, and as LaTeX, for a paper."""

import csv
import io
import re

from coverleaf.report.document import Table

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After the \\ that ends a row, a bare [ or * would be read as its argument.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {sign: f"\\ensuremath{{{math}}}" for sign, math in zip("<>|−", "<>|-", strict=True)}
    | {
        sign: f"\\ensuremath{{\\{name}}}"
        for sign, name in {
            "±": "pm", "×": "times", "÷": "div", "≤": "leq", "≥": "geq", "∞": "infty",
            "γ": "gamma", "δ": "delta", "σ": "sigma",
        }.items()
    }
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)  # fmt: skip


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


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))


def to_latex(table: Table) -> str:
    """A tabular in the style of booktabs, to \\input; the caption comes as a comment."""
    kinds = [
        "r" if numeric else "p{4cm}" if max(len(cell.text) for cell in cells) > 40 else "l"
        for numeric, cells in zip(table.numeric, zip(*table.rows, strict=True), strict=True)
    ]
    header, *rows = (
        " & ".join(map(_latex, texts)) + r" \\"
        for texts in [table.header, *([cell.text for cell in row] for row in table.shown_rows())]
    )
    lines = [f"% {_latex(table.caption)}", rf"\begin{{tabular}}{{{''.join(kinds)}}}", r"\toprule"]
    return "\n".join([*lines, header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""])
