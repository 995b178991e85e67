import shutil
from importlib import metadata

import pytest

from coverleaf.bench.workflow import fingerprint
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.config import load
from coverleaf.errors import InputError
from coverleaf.files import PACKAGE


def records(config, suite="quick"):
    for cached in (
        fingerprint._reach,
        fingerprint._locate,
        fingerprint._parse,
        fingerprint.checksum,
    ):
        cached.cache_clear()
    cells = Plan(config).gather(suite).cells
    return {cell.record: cell.method for cell in cells}


def rerun(before, after):
    return {after[record] for record in after.keys() - before.keys()}


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGE, tmp_path / "coverleaf", ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(fingerprint, "PACKAGE", copy)
    yield copy
    monkeypatch.undo()
    records(load())


@pytest.mark.parametrize(
    ("folder", "line", "methods"),
    [
        ("covering", "EDIT = 1", {"scm", "scm-pb", "scm-pb-surface"}),
        (
            "kernel",
            "EDIT = 1",
            {"mc-sep", "mc-semi", "mc-tied", "1rest", "F1", "F2", "H1", "H2", "H1-v1"}
            | {"H1-ours", "F1-grid", "mc-tied-grid-quick"},
        ),
        ("kernel", "# a comment", set()),
        ("report", "EDIT = 1", set()),
    ],
)
def test_edited_code_reruns_what_depends_on_it(package, folder, line, methods):
    before = records(load())
    for file in (package / folder).rglob("[a-z]*.py"):
        file.write_text(f"{file.read_text()}\n{line}\n")
    assert rerun(before, records(load())) == methods


def test_an_edited_grid_reruns_one_method_and_a_title_none():
    config = load()
    before = records(config)
    config["methods"]["linear-svc"]["grid"] = {"C": [1]}
    config["methods"]["scm"]["title"] = "Another"
    assert rerun(before, records(config)) == {"linear-svc"}


def test_a_users_module_is_followed_into_its_imports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("from deeper import build\n")
    (tmp_path / "deeper.py").write_text("build = 1\n")
    config = load()
    config["methods"]["mine"] = {"make": "mine.build", "experiments": ["uci-quick"]}
    before = records(config)
    (tmp_path / "deeper.py").write_text("build = 2\n")
    assert rerun(before, records(config)) == {"mine"}


def test_an_edited_table_reruns_its_jobs(tmp_path):
    config = load()
    config["datasets"]["mine"] = {"path": str(tmp_path / "a.csv"), "experiments": ["uci-quick"]}
    (tmp_path / "a.csv").write_text("1")
    before = records(config)
    (tmp_path / "a.csv").write_text("2")
    changed = records(config).keys() - before.keys()
    assert {record.split("/")[2] for record in changed} == {"mine"}


@pytest.mark.parametrize(
    ("only", "count"), [("glass", 4), ("scm", 5), ("glass/scm", 1), ("glass/scm,bupa", 5)]
)
def test_only_takes_a_data_set_a_method_or_both(only, count):
    assert len(records(load() | {"only": only})) == count


@pytest.mark.parametrize("only", ["glas", "bupa,glas"])
def test_only_that_matches_nothing_is_an_error(only):
    with pytest.raises(InputError, match="only=glas matches no"):
        records(load() | {"only": only})


def test_the_wipo_collection_is_optional(tmp_path):
    without = Plan(load()).gather("paper")
    assert "registration" in without.absent["wipo-alpha-A"]
    given = Plan(load() | {"wipo_alpha": str(tmp_path)}).gather("paper")
    assert not given.absent
    added = {c.dataset for c in given.cells} - {c.dataset for c in without.cells}
    assert added == {f"wipo-alpha-{section}" for section in "ABCDEFGH"}


def test_a_cluster_job_finds_its_spec_from_its_output_alone():
    cell = Plan(load()).gather("quick").cells[-1]
    assert Plan(load()).job(cell.record, cell.dataset).prepared == cell.prepared


def test_a_method_may_take_only_the_first_of_an_experiments_seeds():
    config = load()
    seeds = {"first_seed": 7, "repeats": 5, "repeats_per_job": 2, "repeats_of": {"svm": 3}}
    config["experiments"]["smoke-table"] |= seeds
    cells = [
        cell for cell in Plan(config).gather("smoke").cells if cell.experiment == "smoke-table"
    ]
    assert [cell.repeats for cell in cells if cell.method == "svm"] == [[7, 8], [9]]
    assert [cell.repeats for cell in cells if cell.method == "scm"] == [[7, 8], [9, 10], [11]]


def test_a_spec_comes_through_json_whole():
    plan = Plan(load())
    gather = plan.gather("smoke")
    cell = gather.cells[0]
    for job in (gather, plan.job(cell.record, cell.dataset), plan.job(cell.prepared, cell.dataset)):
        assert type(job).from_json(job.to_json()) == job


def test_a_library_is_found_under_its_distributions_name(monkeypatch):
    before = fingerprint.code("coverleaf.features.words")
    real = metadata.version
    monkeypatch.setattr(metadata, "version", lambda n: "0" if n.lower() == "pystemmer" else real(n))
    fingerprint._version.cache_clear()
    after = fingerprint.code("coverleaf.features.words")
    fingerprint._version.cache_clear()
    assert after != before
