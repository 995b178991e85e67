import inspect
import re
from dataclasses import fields

import pytest

from coverleaf.bench.workflow import launch
from coverleaf.bench.workflow.planning.config import SCHEMA, check, experiments_of, members
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.config import load, read
from coverleaf.errors import InputError
from coverleaf.files import SHIPPED
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import DESCRIPTIVE_KEYS, MethodSpec
from coverleaf.reading.spec import TableSpec


def merged(tmp_path, text):
    (tmp_path / "own.yaml").write_text(text, encoding="utf-8")
    config = load([tmp_path / "own.yaml"])
    check(config)
    return config


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("mirorr: x", "'mirorr'. Did you mean 'mirror'"),
        ("methods: {scm: {parms: {}}}", "methods.scm has the unknown key 'parms'. Did you mean"),
        ("methods: {new: {mak: a.b}}", "unknown key 'mak'. Did you mean 'make'"),
        ("datasets: {bupa: {split: {trian: 9}}}", "'trian'. Did you mean 'train'"),
        ("datasets: {new: {target: y}}", "exactly one of `path`"),
        ("datasets: {new: {url: 'http://127.0.0.1/a.csv'}}", "sha256"),
        ("datasets: {new: {path: a.csv, trget: y}}", "'trget'. Did you mean 'target'"),
        ("datasets: {new: {path: a.csv, scale: unit}}", "config.datasets.new: scale: .*'unit'"),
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


def test_an_entry_with_its_own_file_or_class_takes_nothing_from_ours_of_that_name(tmp_path):
    config = merged(
        tmp_path,
        """
        datasets: {wine: {path: "examples:glass.csv", target: type}}
        methods: {svm: {make: sklearn.svm.SVC}, scm: {make: coverleaf.SetCoveringMachineCV}}
        experiments: {mine: {datasets: [wine], methods: [svm, scm]}}
        suites: {mine: [mine]}
        """,
    )
    assert config["datasets"]["wine"] == {"path": "examples:glass.csv", "target": "type"}
    assert config["methods"]["svm"] == {"make": "sklearn.svm.SVC"}
    assert config["methods"]["scm"]["title"] == "SCM"
    assert len(Plan(config).gather("mine").cells) == 2
    with pytest.raises(InputError, match=r"methods\.svm is your own.*smoke-table.*another name"):
        Plan(config).gather("smoke")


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
        names.update(*(members(config, name, part) for name in config["experiments"]))
        assert names == set(config[part])
    assert all(name in str(config["datasets"]) for name in config["downloads"])


def test_init_writes_a_working_config_and_overwrites_nothing(tmp_path):
    launch.init(tmp_path / "own.yaml")
    cells = Plan(load([tmp_path / "own.yaml"])).gather("mine").cells
    assert [cell.method for cell in cells] == ["scm", "svm", "forest"]
    with pytest.raises(InputError, match="exists"):
        launch.init(tmp_path / "own.yaml")
    (tmp_path / "Snakefile").write_text("mine")
    assert launch.init(tmp_path / "other.yaml") == [tmp_path / "other.yaml"]
    assert (tmp_path / "Snakefile").read_text() == "mine"


def test_the_schema_and_the_manual_have_the_keys_of_the_specs():
    schema = read(SCHEMA)
    keys = {name: set(part.get("properties", ())) for name, part in schema["$defs"].items()}
    assert keys["method"] == {*(key.name for key in fields(MethodSpec)), *DESCRIPTIVE_KEYS}
    manual = (SHIPPED / "docs/config.md").read_text(encoding="utf-8")
    for heading, expected in {
        "Top level": set(schema["properties"]),
        "Experiments": keys["experiment"],
        "Methods": keys["method"],
        "Data sets": keys["dataset"] | set(TableSpec.config_keys()),
    }.items():
        table = manual.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
        first_cells = " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE))
        assert set(re.findall(r"`(\w+)`", first_cells)) == expected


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
        check(config)
