import re
import shutil
import subprocess

import pytest

from coverleaf.files import SHIPPED
from coverleaf.pages.document import Cell, Table
from coverleaf.pages.formats import document_files
from coverleaf.pages.formats.latex import to_latex

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")
NAMES = ["<b>", "[x]", "*", "50%_a", "$\\frac$", "a&b#", "~^", "W" * 90, "a b " * 40]
HARD = Table(
    "hard", "A table that is too wide and too long.\n\\oops",
    ["Data set", "Method", *(f"Measurement number {column}" for column in range(20))],
    [
        [Cell(f"d{row // 9}"), Cell(NAMES[row % 9])]
        + [Cell(f"−{row}.{column:02} ± 10.25", {"": 1.0}) for column in range(20)]
        for row in range(90)
    ],
)  # fmt: skip


def overflows(tables, folder, points=10):
    """Compile the tables on the article class's page, and name those that stick out."""
    body = "\n".join(
        f"\\typeout{{TABLE {name}}}\n{text}\\clearpage" for name, text in tables.items()
    )
    start = f"\\documentclass[{points}pt]{{article}}\\usepackage{{booktabs}}\\begin{{document}}"
    (folder / "all.tex").write_text(f"{start}\n{body}\n\\end{{document}}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-1500:]
    logs = re.split("^TABLE ", done.stdout, flags=re.MULTILINE)[1:]
    assert len(logs) == len(tables)
    return [log.split()[0] for log in logs if "Overfull" in log]


@needs_latex
@pytest.mark.parametrize("points", [10, 12])
def test_every_kind_of_table_fits_the_page(gathered, unrendered, tmp_path, points):
    files = document_files(gathered.everything().document())
    tables = {name: text for name, text in files.items() if name.endswith(".tex")}
    assert overflows(tables | {"hard": to_latex(HARD)}, tmp_path, points) == []


@needs_latex
def test_every_committed_table_fits_the_page(tmp_path):
    paths = sorted(SHIPPED.glob("reports/reference/*/tables/*.tex"))
    tables = {f"{path.parts[-3]}/{path.name}": path.read_text("utf-8") for path in paths}
    assert tables
    assert overflows(tables, tmp_path) == []


@needs_latex
def test_an_overflow_is_noticed(tmp_path):
    tables = {"wide": r"\noindent\rule{346pt}{1pt}", "long": r"\rule{1pt}{600pt}", "fine": "a"}
    assert overflows(tables, tmp_path) == ["wide", "long"]


def test_a_table_that_is_cut_loses_no_cell():
    latex = to_latex(HARD)
    assert len(set(re.findall(r"\}(\d+\.\d\d) ", latex))) == 90 * 20
    assert latex.count("\\begin{tabular}") > 2
