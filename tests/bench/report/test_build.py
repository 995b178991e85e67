import csv
import html
import json
import os
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from coverleaf.bench.report.build import build
from coverleaf.errors import InputError

NAMES = ["<b>", "=1+1", "50%_a", "a|b", "$x$", "$\\frac$", "_a_", "NA", "010", "[x](y)", "a&amp;b"]
# Reports, from inside a frame as wide as a phone, what a browser made of the page.
FRAME = """<iframe src="index.html" style="width: 360px" onload="
  const page = this.contentDocument;
  const folded = [...page.querySelectorAll('section > details')].map(part => !part.open);
  page.querySelectorAll('details').forEach(part => part.open = true);
  document.body.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    pictures: [...page.images].map(image => image.naturalWidth),
    bold: page.querySelectorAll('b').length,
    folded,
  })"></iframe>"""


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def report(new_gathered, tmp_path_factory):
    gathered = new_gathered()
    for name in NAMES:
        gathered.learner("generic", "<i>d", name)
    gathered.about("<i>d", notes=["# 1. <script>"])
    gathered.run["config"] = {"name": "```</details>"}
    out = tmp_path_factory.mktemp("a report")
    build(gathered.write(), out)
    return gathered, out


def test_names_stay_text_in_markdown_and_html(report):
    _, out = report
    markdown = (
        MarkdownIt("commonmark").enable("table").render((out / "README.md").read_text("utf-8"))
    )
    for page in (markdown, (out / "index.html").read_text("utf-8")):
        cells = {html.unescape(cell) for cell in re.findall(r"<td[^>]*>([^<]*)</td>", page)}
        assert cells >= {*NAMES, "<i>d"}
        assert "<script" not in page
        assert page.count("</details>") == page.count("<details>") == 4
    assert "\\$x\\$" in (out / "README.md").read_text("utf-8")  # GitHub would set it as a formula.


def test_names_stay_text_in_csv_and_latex(report):
    _, out = report
    for file, column in (("tables/generic-scores.csv", "Method"), ("results.csv", "method")):
        rows = csv.DictReader((out / file).read_text("utf-8").splitlines())
        assert {row[column] for row in rows} == {name.replace("=", "'=") for name in NAMES}
    latex = (out / "tables/generic-scores.tex").read_text("utf-8")
    for escaped in (r"50\%\_a", r"\$\textbackslash{}frac\$", r"a\ensuremath{|}b", r"a\&amp;b"):
        assert f"& {escaped} &" in latex


def test_a_tables_csv_holds_numbers(report):
    gathered, out = report
    row = next(csv.DictReader((out / "tables/generic-scores.csv").read_text("utf-8").splitlines()))
    errors = [line[5] for line in gathered.results if (line[2], line[4]) == ("<b>", "error")]
    assert float(row["Test error (%)"]) == pytest.approx(sum(errors) / 3)
    assert float(row["Test error (%) sd"]) > 0


def test_every_link_is_local_and_leads_somewhere(report):
    _, out = report
    links = re.findall(r'(?:href|src)="(?!data:|#)([^"]*)', (out / "index.html").read_text("utf-8"))
    links += re.findall(r"(?<!\\)\]\(([^#)]+)\)", (out / "README.md").read_text("utf-8"))
    assert {out / link for link in links} == {*out.glob("tables/*"), *out.glob("figures/*")}


def test_a_rebuild_gives_the_same_bytes_and_drops_stale_files(report, tmp_path):
    gathered, out = report
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/removed.csv").write_text("old")
    build(gathered.folder, tmp_path)
    assert contents(tmp_path) == contents(out)


@pytest.mark.parametrize("name", ["run.json", "results.csv", "rows.csv.gz"])
def test_a_broken_file_is_named_and_nothing_is_written(gathered, tmp_path, name):
    gathered.fit("generic", "d", "m", 1)
    (gathered.write() / name).write_text("cut off")
    with pytest.raises(InputError, match=name):
        build(gathered.folder, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not on the PATH")
def test_the_page_loads_alone_in_a_narrow_browser(report, tmp_path):
    _, out = report
    shutil.copy(out / "index.html", tmp_path)
    (tmp_path / "frame.html").write_text(FRAME)
    command = [
        "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
        "--disable-background-networking", "--disable-component-update", "--disable-sync",
        "--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        "--dump-dom", (tmp_path / "frame.html").as_uri(),
    ]  # fmt: skip
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(re.search("<body>(.*)</body>", shown, re.DOTALL)[1])
    assert seen["pictures"] == [1200] * len(list(out.glob("figures/*.png")))
    assert (seen["overflow"], seen["bold"]) == (0, 0)
    assert seen["folded"] == [True] * 3
