import pytest

from coverleaf.bench.report.sections import guarantees

pytestmark = pytest.mark.usefixtures("unrendered")


@pytest.fixture
def run(gathered):
    for dataset, shift in (("a", 0), ("b", 2), ("copied", 1)):
        common = {"majority_error": 29}
        gathered.fit("guarantees", dataset, "svm", 5)
        gathered.fit("guarantees", dataset, "scm-pb", 6 + shift, bound=70, bound_paper=80, **common)
        gathered.fit("guarantees", dataset, "scm-tight", 9 + shift, bound=28 + shift, **common)
        gathered.fit("guarantees", dataset, "scm-holdout", 9, bound=20, **common)
    gathered.about("copied", void="its rows are copies")
    return gathered


def findings(gathered):
    return guarantees.opening(gathered.experiments()).findings[0].items


def test_a_bound_stands_beside_the_papers_and_a_plain_hold_out(run):
    least, plain, _ = findings(run)
    assert "scm-tight has the least bound: 29.0%" in least
    assert "on 1 of the 2 tables where it holds" in least
    assert least.endswith("averages 80.0%.")
    assert plain.endswith("is +9.0 points on average (95% interval −3.7 to +21.7; median +9.0).")


def test_the_cost_in_accuracy_is_against_the_best_peer(run):
    assert "is scm-pb. Its test error less that of svm, the best peer, is +2.0" in findings(run)[-1]
    for dataset in ("a", "b", "copied"):
        run.fit("guarantees", dataset, "mine", 3)
    listed = {"guarantees": {"methods": ["svm"]}}
    methods = {"svm": {"peer": True}, "mine": {"peer": True, "experiments": ["guarantees"]}}
    run.run["config"] = {"experiments": listed, "methods": methods}
    assert "less that of mine, the best peer, is +4.0" in findings(run)[-1]
    assert "For scm-tight it is +7.0" in findings(run)[-1]


def test_void_bounds_reach_neither_findings_nor_figure(run):
    for dataset in "ab":
        run.about(dataset, void="its rows are copies")
    assert not any("bound" in finding for finding in findings(run))
    assert not guarantees.opening(run.experiments()).figure
    assert "Bound (%)" not in run.tables()["findings-guarantees-overview"][0]
