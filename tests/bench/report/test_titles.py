import csv
import html
import random
import re

import pytest
from matplotlib.text import Text

from coverleaf.bench.report.build import build
from coverleaf.bench.report.titles import Titles
from coverleaf.pages import canvas
from coverleaf.pages.document import Bullets, Listing, Picture, Table

HOSTILE = {"a": "=1+1", "b": "<b>50%_x</b> & $y$", "c": "Data set", "d": "k: 5", "e": "k: 5"}


def test_no_two_titles_read_alike():
    rng = random.Random(0)
    for _ in range(300):
        pool = [None, "", "a", "b", "T", "t", " T\n", "T (a)", "T (b)", "T (a) (c)", "Data set"]
        titles = Titles({name: rng.choice(pool) for name in "abcde"})
        assert len({"data set", *(titles[name].casefold() for name in "abcde")}) == 6


def test_only_equal_titles_gain_their_names():
    titles = Titles({"a": "Tree", "b": "Tree", "c": "Forest,\n small", "d": None})
    assert [titles[name] for name in "abcd"] == ["Tree (a)", "Tree (b)", "Forest, small", "d"]
    assert titles.listed("cd") == "“Forest, small” and d"


def test_titles_take_the_place_of_names_in_every_table_figure_and_sentence(gathered, monkeypatch):
    shown = []

    def read_labels(figure, _):
        shown.extend(text.get_text() for text in figure.findobj(Text))
        return b"", b""

    monkeypatch.setattr(canvas, "_encode", read_labels)
    gathered.everything()
    for section in ("covering", "hierarchy", "text", "panel", "generic", "wider", "curve"):
        gathered.learner(section, "letter", "mine")
    gathered.cell("generic", "letter", "broken", status="failed", edge_C=1)
    # These are also ordinary words of the captions, or the papers' own names for their models.
    words = {"rules", "rows", "sparse", "hierarchical", "satimage", "F1", "F2", "H1", "H2"}
    words |= {"mc-sep", "mc-semi", "mc-tied", "1rest"}
    names = []
    for kind in ("datasets", "methods"):
        for name, entry in gathered.run[kind].items():
            entry["title"] = f"Title{len(names)}"
            names.append(name)
    key = False
    for block in (b for section in gathered.document().sections[:-1] for b in section.blocks):
        match block:
            case Table():
                kept = [i for i, heading in enumerate(block.header) if heading != "Name"]
                cells = [row[i].text for row in block.rows for i in kept]
                assert not words & {*cells} or "table-" in block.name, block.name
                shown += [block.caption, *block.header, *cells]
            case Bullets() if not key:
                shown += block.items
            case Picture():
                shown.append(block.caption)
            case Listing():
                shown.append(block.title)
            case str():
                shown.append(block)
        key = isinstance(block, str) and "by their names" in block
    pattern = rf"(?<![\w-])({'|'.join(sorted({*names} - words))})(?![\w-])"
    assert [text for text in shown if re.search(pattern, text)] == []
    assert not words & {*shown}
    assert "Title0" in shown


def test_an_experiment_shows_its_own_title_for_a_shared_role(gathered):
    for section in ("generic", "speed"):
        gathered.fit(section, "d", "svm", 5)
    gathered.run["config"] = {
        "experiments": {"generic": {"methods": ["one"]}, "speed": {"methods": ["two"]}},
        "methods": {name: {"role": "svm", "title": name.title()} for name in ("one", "two")},
    }
    assert [e.method_titles["svm"] for e in gathered.experiments()] == ["One", "Two"]


@pytest.mark.usefixtures("unrendered")
def test_titles_stay_text_and_results_keep_the_names(gathered, tmp_path, overflows):
    for name, title in (HOSTILE | {"f": "long " * 60}).items():
        for section in ("generic", "wider"):
            gathered.learner(section, "d", name)
        gathered.run["methods"][name]["title"] = title
    build(gathered.write(), out := tmp_path / "out")

    def rows(file):
        return list(csv.DictReader((out / file).read_text("utf-8").splitlines()))

    titles = ["=1+1", HOSTILE["b"], "Data set (c)", "k: 5 (d)", "k: 5 (e)", ("long " * 60).strip()]
    assert [row["Method"] for row in rows("tables/generic-scores.csv")] == ["'=1+1", *titles[1:]]
    assert {*rows("tables/wider-errors.csv")[0]} >= {"Data set", "'=1+1", *titles[1:]}
    assert {row["method"] for row in rows("results.csv")} == {*"abcdef"}
    cells = re.findall(r"<td[^>]*>([^<]*)</td>", (out / "index.html").read_text("utf-8"))
    assert {*map(html.unescape, cells)} >= {*titles}
    assert overflows({p.stem: p.read_text("utf-8") for p in out.glob("tables/*.tex")}) == []
