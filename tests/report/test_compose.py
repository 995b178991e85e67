import random

import pytest

from coverleaf.report.document import Picture, Table

pytestmark = pytest.mark.usefixtures("unrendered")


def test_verdicts_come_first_and_every_experiment_has_a_table(gathered):
    sections = gathered.everything().document().sections
    names = [section.name for section in sections]
    assert names == ["claims", "targets", *gathered.run["experiments"], "differences", "provenance"]
    assert all(any(isinstance(b, Table) for b in section.blocks) for section in sections[:-2])
    figures = {b.name for section in sections for b in section.blocks if isinstance(b, Picture)}
    assert figures >= {
        "covering-error-size", "covering-margin-balls", "covering-bounds", "satimage-error-reject",
        "text-calibration", "text-coded", "targets-ratios", "scaling-fit-seconds",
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
    rows = gathered.tables()["covering-machines"]
    assert [(r["Method"], r["Test errors"], r["Paper: Test errors"]) for r in rows] == [
        ("scm", "11.0 ± 1.4", "12"),
        ("scm-pb (not converged)", "9.0 ± 0.0", "not available"),
        ("mine", "8.0 ± 0.0", ""),
    ]


def test_a_void_bound_is_never_shown_as_one(gathered):
    gathered.fit("generic", "d", "scm", 3, balls=2, bound=20)
    gathered.about("d", void="scaled on the rows")
    assert gathered.tables()["generic-bounds"][0]["Default bound (%)"] == "none (nominal 20.0)"


def test_wipo_sections_are_filled_in_or_said_to_be_absent(gathered):
    gathered.fit("hierarchy", "wipo-A", "H1", 60, accuracy=40)
    gathered.about("wipo-A", published="A", kind="text")
    gathered.run["absent"] = {"wipo-B": "Register with WIPO."}
    gathered.run["config"] = {"experiments": {"hierarchy": {"datasets": ["wipo-A", "wipo-B"]}}}
    tables = gathered.tables()
    assert tables["hierarchy-accuracy"][0]["Paper: Accuracy (%)"] == "41.9"
    assert {row["Data set"][-1] for row in tables["hierarchy-paper-only"]} == set("BCDEFGH")
    section = next(s for s in gathered.document().sections if s.name == "hierarchy")
    assert "Register with WIPO." in section.blocks


def test_growth_is_split_into_products_and_their_cost(gathered):
    growth = {"fit_seconds": [1, 8, 64], "products": [10, 20, 40], "peak_memory_mb": [300] * 3}
    gathered.cell("scaling", "sparse", "rows", size=[100, 400, 1600], **growth)
    (row,) = gathered.tables()["scaling-exponents"]
    found = [float(row[f"{name} exponent"]) for name in ("Time", "Products", "Memory")]
    assert found == [1.5, 0.5, 0]
