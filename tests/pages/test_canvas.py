from itertools import combinations

import pytest
from matplotlib import font_manager

from coverleaf.pages import canvas, lettering

LABELS = ["看護師", "01 システムエンジニア", "간호사 보조", "พยาบาล", "Медсестра"]
# Matplotlib warns of each character that it draws as a box.
pytestmark = pytest.mark.filterwarnings("error:Glyph")


def chart(labels, panel="Panel"):
    def draw(axes, _):
        for row, label in enumerate(labels):
            axes.plot(row, row, "o", gid=label)
        canvas.name_rows(axes, labels)

    return canvas.render("name", "Caption.", [panel], draw, height=1)


def test_labels_that_no_font_has_are_numbered_and_keyed(monkeypatch):
    monkeypatch.setattr(lettering, "_installed", list)
    key = "[1] 看護師; [2] システムエンジニア; [3] 간호사 보조; [4] พยาบาล; [5] " + "職" * 50
    assert chart(LABELS, "職" * 50).caption.endswith(f"these labels: {key}.")


def test_an_installed_font_draws_what_the_usual_one_lacks(monkeypatch):
    stix = [entry for entry in font_manager.fontManager.ttflist if entry.name == "STIXGeneral"]
    monkeypatch.setattr(lettering, "_installed", lambda: stix)
    assert chart(["\N{HIRAGANA LETTER NO}"]).caption == "Caption."


def test_no_label_is_a_box_with_this_machines_fonts():
    assert "Медсестра" not in chart(LABELS).caption


def test_latin_labels_do_not_depend_on_the_machines_fonts(monkeypatch):
    monkeypatch.delattr(lettering, "_installed")
    assert chart(["Größe ± γ", "−1 ≤ σ²"]).caption == "Caption."


@pytest.mark.parametrize("word", ["word ", "W", "語"])
def test_long_labels_neither_overlap_nor_leave_the_figure(monkeypatch, word):
    figures = []
    monkeypatch.setattr(canvas, "_encode", lambda figure, _: figures.append(figure) or (b"", b""))
    chart([f"{row} {word * 40}" for row in range(7)], "title " * 40)
    (figure,) = figures
    figure.draw_without_rendering()
    (axes,) = figure.axes
    texts = [*axes.get_yticklabels(), axes.title, *figure.legends[0].get_texts()]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
