import inspect

import pytest

from coverleaf.bench.workflow import launch
from coverleaf.bench.workflow.planning.config import checked, experiments_of, load
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.errors import InputError
from coverleaf.pipeline.names import resolve


def merged(tmp_path, text):
    (tmp_path / "own.yaml").write_text(text, encoding="utf-8")
    return checked(load([tmp_path / "own.yaml"]))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("mirorr: x", "'mirorr'. Did you mean 'mirror'"),
        ("methods: {scm: {parms: {}}}", "methods.scm has the unknown key 'parms'. Did you mean"),
        ("methods: {new: {mak: a.b}}", "unknown key 'mak'. Did you mean 'make'"),
        ("datasets: {bupa: {split: {trian: 9}}}", "'trian'. Did you mean 'train'"),
        ("datasets: {new: {target: y}}", "exactly one of `path`"),
        ("datasets: {new: {url: 'http://127.0.0.1/a.csv'}}", "sha256"),
        ("datasets: {wine: {path: w.csv, target: y}}", "'wine' is also one of Coverleaf's own"),
        ("experiments: {uci: {methods: [scn]}}", "'scn'. Did you mean 'scm'"),
        ("experiments: {uci: {repeats: 0}}", "uci.repeats"),
        ("experiments: {uci: {methods: [svm, svm-satimage]}}", "one role"),
        ("suites: {mine: [ucl]}", "'ucl'. Did you mean 'uci'"),
        ("suites: {fit: [uci]}", "name of a rule"),
        ("methods: [", "Cannot read"),
        ("", "must hold keys"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        merged(tmp_path, text)


def test_a_new_entry_is_told_what_it_takes_from_a_shipped_one(tmp_path):
    with pytest.warns(match="'soc-words' is also one of.*gets our credit, features, names"):
        merged(tmp_path, "datasets: {soc-words: {path: mine.csv, target: y, text: t}}")


def test_exponents_are_numbers_and_a_byte_order_mark_is_nothing(tmp_path):
    config = merged(tmp_path, "\ufeffmethods:\r\n  linear-svc: {grid: {C: [1e-3, 1E2]}}\r\n")
    assert config["methods"]["linear-svc"]["grid"] == {"C": [0.001, 100]}


@pytest.mark.parametrize("name", load()["methods"])
def test_each_shipped_method_takes_its_parameters(name):
    method = load()["methods"][name]
    accepted = inspect.signature(resolve(method.get("make") or method["study"])).parameters
    assert {*method.get("params", ()), *method.get("grid", ())} <= set(accepted)


def test_every_shipped_entry_is_reached():
    config = load()
    in_suites = {name for suite in config["suites"] for name in experiments_of(config, suite)}
    assert in_suites == set(config["experiments"])
    used = {"datasets": set(), "methods": {"kernel-logistic", "flat", "logistic", "hiclass"}}
    for part, names in used.items():  # those four methods are for `fit` and `compare`
        names.update(*(entry.get(part, ()) for entry in config["experiments"].values()))
        assert names == set(config[part])
    assert all(name in str(config["datasets"]) for name in config["downloads"])


def test_init_writes_a_working_config_and_overwrites_nothing(tmp_path):
    launch.init(tmp_path / "own.yaml")
    cells = Plan(load([tmp_path / "own.yaml"])).gather("mine").cells
    assert [cell.method for cell in cells] == ["scm", "svm", "forest"]
    with pytest.raises(InputError, match="exists"):
        launch.init(tmp_path / "own.yaml")


def test_a_columns_name_is_the_text_that_was_typed(tmp_path):
    entry = "{path: a.csv, target: 61, drop: [1.10, no, 010], ranges: {1.10: [0, 1]}, header: 2}"
    (tmp_path / "own.yaml").write_text(f"datasets: {{mine: {entry}}}")
    mine = checked(load([tmp_path / "own.yaml"]))["datasets"]["mine"]
    assert (mine["target"], mine["drop"]) == ("61", ["1.10", "no", "010"])
    assert (mine["ranges"], mine["header"]) == ({"1.10": [0, 1]}, 2)


def test_a_suite_may_include_others_but_not_itself():
    config = load()
    config["suites"] |= {"a": ["suite:quick", "smoke-table"], "b": ["suite:a"]}
    plan = Plan(config)
    assert list(plan.gather("b").config["experiments"]) == [
        *config["suites"]["quick"],
        "smoke-table",
    ]
    assert plan.parts("a") == ["quick"]
    config["suites"]["a"].append("suite:b")
    with pytest.raises(InputError, match="contains itself"):
        checked(config)
