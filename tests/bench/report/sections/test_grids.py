import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.report import thinning
from coverleaf.bench.report.grids import GridView
from coverleaf.pages import canvas
from coverleaf.pages.document import Picture


@pytest.fixture
def figures(monkeypatch):
    """Matplotlib's figures, in the order in which they were drawn."""
    drawn = []
    monkeypatch.setattr(canvas, "_encode", lambda figure, _: drawn.append(figure) or (b"", b""))
    return drawn


def grid_figure(gathered, figures, name):
    blocks = [block for section in gathered.document().sections for block in section.blocks]
    (picture,) = (b for b in blocks if isinstance(b, Picture) and b.name == name)
    return picture.caption, figures[-1]


def marked(axes, gid):
    return [line.get_xydata().tolist() for line in axes.lines if line.get_gid() == gid]


def test_one_parameter_is_a_line_with_its_choice_its_failure_and_its_edge(gathered, figures):
    gathered.fit("generic", "d", "knn", 5)
    scores = {"cv_error": [4, np.nan, 9], "error": [5, np.nan, 8], "chosen": [1, 0, 0]}
    gathered.view("generic", "d", "knn", {"k": [19, 0, 7]}, **scores)
    caption, figure = grid_figure(gathered, figures, "generic-grid-knn")
    (axes,) = figure.axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0", "7", "19"]
    assert marked(axes, "chosen most often") == [[[2, 4]]]
    assert marked(axes, "failed")[0][0][0] == 0
    assert "edge of the grid on d (largest k)" in caption


def test_two_parameters_are_heat_maps_on_the_same_axes(gathered, figures):
    gathered.fit("generic", "d", "m", 5)
    errors, axes = np.array([9, 8, 7, 6, 3, 5]), {"kind": [None, "$x$"], "depth": [1, 2, 3]}
    scores = {"cv_error": errors, "error": errors[::-1], "nominal_bound": errors + 30}
    gathered.view("generic", "d", "m", axes, chosen=errors == 3, **scores)
    caption, figure = grid_figure(gathered, figures, "generic-grid-m")
    panels = figure.axes[:3]
    assert [panel.get_title() for panel in panels] == [
        "CV error (best 3.0%)",
        "test error (best 3.0%)",
        "nominal bound (best 33.0%)",
    ]
    assert panels[0].images[0].get_array().tolist() == [[6, 5, 4], [3, 0, 2]]
    assert all(marked(panel, "chosen most often") == [[[1, 1]]] for panel in panels)
    assert "edge" not in caption
    assert "no guarantee" in caption


def test_many_data_sets_are_drawn_as_their_mean(gathered, figures):
    for number in range(9):
        gathered.fit("generic", f"d{number}", "m", 5)
        scores = {"cv_error": np.arange(4) + number, "chosen": [1, 0, 0, 0]}
        gathered.view("generic", f"d{number}", "m", {"a": [1, 2], "b": [1, 2]}, **scores)
    _, figure = grid_figure(gathered, figures, "generic-grid-m")
    assert figure.axes[0].get_title() == "CV error (best 4.0%)"


@pytest.mark.parametrize(
    ("name", "values", "edges"),
    [("C", [1, 2, 3], ["least C"]), ("margin", [0, 1, 2], []), ("max_balls", [1, 2, 3], [])],
)
def test_only_an_end_with_something_beyond_it_is_an_edge(name, values, edges):
    assert GridView({name: values}, {"chosen": np.array([0.6, 0, 0.4])}, {}, {}).edges() == edges


def test_the_gradient_search_is_drawn_on_its_grid(gathered, figures):
    gathered.fit("learning", "d", "gradient", [8, 20], evaluations=2, variance=9, width=0.2)
    path = [{"rows": 50, "variance": v, "width": w} for v, w in ((2, 0.5), (9, 0.2))]
    gathered.run["cells"][-1]["path"] = path
    gathered.fit("learning", "d", "grid", 7, evaluations=4, variance=10, width=0.1)
    scores = {"cv_log_loss": [3, 1, 4, 2], "error": [9, 7, 9, 8], "chosen": [0, 1, 0, 0]}
    gathered.view("learning", "d", "grid", {"width": [0.1, 1], "variance": [1, 10]}, **scores)
    _, figure = grid_figure(gathered, figures, "learning-path-d")
    assert marked(figure.axes[0], "gradient search") == [[[2, 0.5], [9, 0.2]]]
    assert marked(figure.axes[0], "grid's choice") == [[[10, 0.1]]]
    ways = gathered.tables()["learning-ways"]
    assert [(way["CV evaluations"], way["Test error (%)"]) for way in ways] == [
        ("2", "8.00"),
        ("4", "7.00"),
    ]


def test_a_references_grid_is_thinned_only_as_far_as_it_must_be(tmp_path, monkeypatch):
    rng, rows, path = np.random.default_rng(0), [], tmp_path / "grid.csv.gz"
    for method, count in (("NA", 5), ("large", 2000)):
        for point, metric in product(range(count), ("cv_error", "chosen")):
            mean = rng.random() if metric == "cv_error" else float(point == 3)
            rows.append(("e", "d", method, json.dumps({"k": point}), metric, mean, None, 1))
    columns = ["experiment", "dataset", "method", "params", "metric", "mean", "sd", "repeats"]

    def thinned(limit):
        pd.DataFrame(rows, columns=columns).to_csv(path, index=False)
        monkeypatch.setattr(thinning, "LIMIT", limit or path.stat().st_size - 1)
        thinning.thin(path)
        assert path.stat().st_size <= thinning.LIMIT
        return pd.read_csv(path, keep_default_na=False).method.value_counts().to_dict()

    assert thinned(None) == {"large": 4000, "NA": 10}
    assert thinned(1000) == {"NA": 10, "large": 2}
