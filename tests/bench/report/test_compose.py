import random
import re

import pytest

from coverleaf.pages import canvas
from coverleaf.pages.document import Picture, Table
from coverleaf.pages.formats.markdown import to_markdown

pytestmark = pytest.mark.usefixtures("unrendered")


def test_a_report_follows_a_readers_questions_and_every_experiment_has_a_table(gathered):
    sections = gathered.everything().document().sections
    papers = ["covering-results", "satimage-results", "hierarchy-results"]
    unfolded = ["findings", *papers, "grids", "verdicts"]
    folded = [
        "more",
        "claims",
        "targets",
        *gathered.run["experiments"],
        "differences",
        "provenance",
    ]
    assert [(section.name, section.folded) for section in sections] == [
        *((name, False) for name in unfolded),
        *((name, True) for name in folded),
    ]
    with_tables = {s.name for s in sections if any(isinstance(b, Table) for b in s.blocks)}
    assert with_tables >= {*papers, "verdicts", *gathered.run["experiments"]}
    figures = {b.name for section in sections for b in section.blocks if isinstance(b, Picture)}
    assert figures >= {
        "claims-tests-covering", "covering-bound-surface", "hierarchy-differences",
        "covering-error-size", "covering-margin-balls", "covering-bounds", "satimage-error-reject",
        "text-calibration", "text-coded", "more-ratios", "more-accuracy-time",
        "scaling-fit-seconds",
    }  # fmt: skip


@pytest.mark.parametrize("seed", range(6))
def test_any_result_may_be_missing(gathered, seed):
    rng = random.Random(seed)
    gathered.everything()
    lost = {(c["experiment"], c["dataset"], c["method"]) for c in gathered.run["cells"]}
    lost = {cell for cell in sorted(lost) if rng.random() < (0.3, 0.6, 1)[seed % 3]}
    metrics = {m for m in sorted({line[4] for line in gathered.results}) if rng.random() < 0.25}
    gathered.results = [r for r in gathered.results if r[:3] not in lost and r[4] not in metrics]
    gathered.rows = [rows for rows in gathered.rows if rng.random() < 0.5]
    for cell in gathered.run["cells"]:
        if (cell["experiment"], cell["dataset"], cell["method"]) in lost:
            cell["status"] = "failed"
    named = {row["Cell"] for row in gathered.tables()["gaps-cells"]}
    assert named == {f"{experiment}: {dataset} / {method}" for experiment, dataset, method in lost}


def test_ours_stand_beside_the_published(gathered):
    gathered.fit("covering", "b", "scm", 3, errors=[10, 12], balls=2)
    gathered.fit("covering", "b", "scm-pb", 3, errors=[9, 9], balls=3, converged=[1, 0])
    gathered.fit("covering", "b", "mine", 3, errors=[8, 8])
    gathered.about("b", published="breastw")
    tables = gathered.tables()
    rows = [(r["From"], r["SCM: errs"], r["SCM-PB: errs"]) for r in tables["covering-table-1"]]
    assert rows[:3] == [("paper", "12", "n/a"), ("ours", "11.0", "9.0"), ("paper", "62", "n/a")]
    methods = [row["Method"] for row in tables["covering-machines"]]
    assert methods == ["scm", "scm-pb (not converged)", "mine"]


def test_a_void_bound_is_never_shown_as_one(gathered):
    gathered.fit("generic", "d", "scm", 3, balls=2, bound=20)
    gathered.about("d", void="scaled on the rows")
    assert gathered.tables()["generic-bounds"][0]["Default bound (%)"] == "none (nominal 20.0)"


def test_wipo_sections_are_filled_in_or_said_to_be_absent(gathered):
    gathered.fit("hierarchy", "wipo-A", "H1", 60, accuracy=40)
    gathered.about("wipo-A", published="A", kind="text")
    gathered.run["absent"] = {"wipo-B": "Register with WIPO."}
    rows = gathered.tables()["hierarchy-table-1a"]
    assert [(r["From"], r["acc (%): H1"]) for r in rows[:2]] == [
        ("paper", "41.9"),
        ("ours", "40.0"),
    ]
    assert [row["Section"] for row in rows] == list("AA")
    (gaps,) = [section for section in gathered.document().sections if section.name == "gaps"]
    assert gaps.blocks[-1].items == ["wipo-B: Register with WIPO."]


def test_a_printed_bound_is_rounded_up(gathered):
    gathered.fit("generic", "d", "scm", 3, balls=2, bound=20.01, bound_holdout=7.3)
    row = gathered.tables()["generic-bounds"][0]
    assert (row["Default bound (%)"], row["Hold-out bound (%)"]) == ("20.1", "7.3")


def test_a_data_set_that_could_not_be_read_is_one_named_gap(gathered):
    gathered.fit("covering", "glass", "scm", 3)
    for method in ("scm", "svm"):
        gathered.cell("covering", "bupa", method, status="failed", message="No URL answered.")
    del gathered.run["datasets"]["bupa"]
    (row,) = gathered.tables()["gaps-cells"]
    assert row == {"Cell": "covering: bupa", "Status": "no data", "Message": "No URL answered."}
    assert "Missing, since they could not be fetched or read: bupa." in gathered.document().lead


def test_a_parameter_at_the_edge_of_its_grid_is_flagged(gathered):
    gathered.fit("generic", "d", "svm", 3, edge_C=[1, 0, 1], edge_width=[0, 0, 0])
    (row,) = gathered.tables()["edges-parameters"]
    assert (row["Parameter"], row["Fits at the edge"]) == ("C", "d (2 of 3)")


@pytest.mark.parametrize(("target", "outcomes"), [(None, []), (4, ["met"]), (4.1, ["missed"])])
def test_a_race_is_a_finding_and_has_a_target_only_if_given_one(gathered, target, outcomes):
    for method, error, seconds in (("a", 10, 2), ("slow", 7, 50), ("fast", 8, 8)):
        gathered.fit("speed", "d", method, error, fit_seconds=seconds)
    race = {"title": "A", "ours": "a", "peers": ["slow", "fast"]} | (
        {"target": target} if target else {}
    )
    gathered.run["experiments"]["speed"]["comparisons"] = [race]
    (row,) = gathered.tables()["findings-ratios"]
    shown = [row[title] for title in ("Fastest peer", "Ratio", "Our error (%)", "Its error (%)")]
    assert shown == ["fast", "4.00", "10.00", "8.00"]
    assert [row["Outcome"] for row in gathered.tables().get("targets-outcomes", [])] == outcomes


def test_a_rule_and_its_size_are_shown(gathered):
    gathered.fit("generic", "d", "rules", 9, conditions=3)
    gathered.run["cells"][0] |= {"rule": "if a > 1", "settings": [], "grid": []}
    assert gathered.tables()["ranking-ranking"][0]["Conditions"] == "3.0"
    assert "if a > 1" in [getattr(b, "text", "") for b in gathered.document().sections[1].blocks]


def test_growth_is_split_into_products_and_their_cost(gathered):
    growth = {"fit_seconds": [1, 8, 64], "products": [10, 20, 40], "peak_memory_mb": [300] * 3}
    gathered.cell("scaling", "sparse", "rows", size=[100, 400, 1600], **growth)
    (row,) = gathered.tables()["scaling-exponents"]
    found = [float(row[f"{name} exponent"]) for name in ("Time", "Products", "Memory")]
    assert found == [1.5, 0.5, 0]


@pytest.mark.parametrize(
    "section", ["covering", "satimage", "hierarchy", "guarantees", "panel", "text", "speed"]
)
def test_a_users_method_joins_any_section(gathered, section):
    gathered.fit(section, "d", "svm", [5, 6, 7])
    gathered.fit(section, "d", "mine", [3, 4, 5])
    entry = {"role": "mine", "experiments": [section], "peer": True}
    gathered.run["config"] = {"methods": {"my-own": entry}}
    assert gathered.experiments()[0].peers == ["mine"]
    said = [
        item for b in gathered.document().sections[0].blocks for item in getattr(b, "items", ())
    ]
    assert "mine less that of svm, the best of the other methods, is −2.00 points" in said[-1]
    (ranking,) = (rows for name, rows in gathered.tables().items() if name.endswith("-ranking"))
    assert [row["Method"] for row in ranking] == ["mine", "svm"]


def test_the_first_screen_is_short_and_no_panel_has_over_five_lines(gathered, monkeypatch):
    most = []

    def count(figure, _):
        for axes in figure.axes:
            curves = [line for line in axes.lines if len(set(line.get_xdata())) > 2]
            most.append(len(curves))
        return b"", b""

    monkeypatch.setattr(canvas, "_encode", count)
    for method in "abcdefg":
        gathered.learner("generic", "letter", method)
    for section, methods in (("covering", "svm scm scm-pb scm-pb-surface"), ("hierarchy", "F1 H1")):
        for method in methods.split():
            gathered.learner(section, "d", method)
    page = to_markdown(gathered.document())
    assert max(most) == 5
    assert "Left out, to keep it legible: f and g." in page
    assert len(re.findall(r"[^\s|]+", page.partition('<a id="covering-results">')[0])) < 1500
