from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.workflow import launch
from coverleaf.bench.workflow.planning.config import check
from coverleaf.config import load


@pytest.fixture
def failing_workflow(monkeypatch):
    monkeypatch.setattr(launch, "run", lambda *_, **__: 1)


def test_a_table_goes_through_the_workflow(coverleaf, discs):
    table = discs.rename("a; b {c} 50%_$x.csv")
    result = coverleaf(
        *("compare", table, "--target", "kind", "--methods", "scm", "--repeats", 2),
        *("--cores", 1, "--out", "my results"),
    )
    assert result.code == 0
    assert "Numbers:    x, y\nCategories: shade (2 levels)\n" in result.out
    scores = pd.read_csv("my results/reports/compare/results.csv").groupby("metric")["value"].mean()
    assert scores["accuracy"] > 75
    assert f" {scores['accuracy']:.1f} " in result.out
    found = map(float, result.out.split("that were found:")[1].split()[3:5])
    shares = pd.read_csv(table, dtype=str).kind.value_counts(normalize=True).sort_index()
    assert shares @ list(found) == pytest.approx(scores["accuracy"], abs=1)
    assert Path(result.out.split("Report: ")[1].strip()).is_file()


@pytest.mark.parametrize(
    ("options", "methods"),
    [
        ("--drop title", ["rules", "cart", "scm", "scm-pb-fixed", "kernel-logistic", "svm"]),
        ("--text story", ["flat", "linear-svc"]),
        ("--text story --prefix-codes --names title", ["flat", "hierarchical", "linear-svc"]),
    ],
)
def test_the_methods_suit_the_data(coverleaf, stories, failing_workflow, options, methods):
    coverleaf("compare", stories.rename("soc.csv"), "--target", "code", *options.split())
    config = load([Path("comparison/coverleaf.yaml")])
    check(config)
    assert config["experiments"]["compare"]["methods"] == methods
    # The shipped data set called soc must lend the user's file none of its options.
    assert "credit" not in config["datasets"][config["experiments"]["compare"]["datasets"][0]]


def test_an_earlier_report_is_not_passed_off_as_a_failed_run_s(coverleaf, discs, failing_workflow):
    Path("comparison/reports/compare").mkdir(parents=True)
    Path("comparison/reports/compare/index.html").touch()
    result = coverleaf("compare", discs, "--target", "kind")
    assert result.code == 1
    assert "Report:" not in result.out


def test_edits_to_the_config_and_the_report_are_kept(coverleaf, discs, failing_workflow):
    words = "compare", discs, "--target", "kind"
    coverleaf(*words)
    assert "kept as" not in coverleaf(*words).err
    with Path("comparison/coverleaf.yaml").open("a") as file:
        file.write("# mine")
    Path("comparison/reports/compare").mkdir(parents=True)
    Path("comparison/reports/compare/README.md").write_text("mine")
    coverleaf(*words)
    assert Path("comparison/kept-1.coverleaf.yaml").read_text().endswith("# mine")
    assert Path("comparison/reports/kept-1.compare/README.md").read_text() == "mine"


def test_a_user_s_own_config_is_kept(coverleaf, discs):
    Path("coverleaf.yaml").write_text("suites: {}")
    assert "own config" in coverleaf("compare", discs, "--target", "kind", "--out", ".").err
    assert Path("coverleaf.yaml").read_text() == "suites: {}"


def test_class_weights_reach_every_method_and_rank_them(coverleaf):
    rng = np.random.default_rng(0)
    amount = rng.random(600).round(4)
    is_fraud = (amount > 0.8) & (rng.random(600) < 0.3)
    table = pd.DataFrame({"amount": amount, "kind": np.where(is_fraud, "fraud", "honest")})
    table.to_csv("claims.csv", index=False)
    result = coverleaf(
        *("compare", "claims.csv", "--target", "kind", "--methods", "cart", "--repeats", 1),
        *("--cores", 1, "--class-weight", "balanced"),
    )
    results = pd.read_csv("comparison/reports/compare/results.csv")
    scores = results.set_index("metric")["value"]
    assert scores["recall"] > 0.7
    assert scores["error"] > scores["majority_error"]
    assert scores["weighted_error"] == pytest.approx(100 - 100 * scores["balanced_accuracy"], abs=1)
    assert "No better" not in result.out
    page = Path("comparison/reports/compare/README.md").read_text("utf-8")
    assert "by the classes' weights" in page
    assert "Recall of fraud (%)" in page


def test_a_method_that_cannot_take_class_weights_is_named_at_once(coverleaf, discs):
    Path("knn.yaml").write_text("methods: {knn: {make: sklearn.neighbors.KNeighborsClassifier}}")
    result = coverleaf(
        *("compare", discs, "--target", "kind", "--class-weight", "balanced"),
        *("--configfile", "knn.yaml", "--methods", "svm", "knn", "rules"),
    )
    assert "knn cannot learn from weighted rows" in result.err
    assert not Path("comparison").exists()
