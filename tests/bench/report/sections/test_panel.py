import pytest

from coverleaf.bench.report.sections import panel
from coverleaf.pages.document import Picture

pytestmark = pytest.mark.usefixtures("unrendered")
TABLES = "abcdef"


def fill(gathered, method, above, **metrics):
    for dataset, gap in zip(TABLES, above, strict=True):
        gathered.fit("panel", dataset, method, [10 + gap, 12 + gap], **metrics)


def findings(gathered):
    return " ".join(panel.opening(gathered.experiments()).findings[0].items)


@pytest.fixture
def run(gathered):
    fill(gathered, "rules", [0] * 6, conditions=4)
    fill(gathered, "cart", [0, 9, -1, 0, 4, 0], conditions=5)
    fill(gathered, "lasso", [-2, -1, -2, -3, -2, -2], conditions=[9, 19])
    return gathered


def test_the_median_stands_beside_a_mean_that_rests_on_two_tables(run):
    said = findings(run)
    assert "up to 10 conditions, cart, errs 13.0% at a size of 5.0" in said
    assert "is +2.0 points on average (95% interval −2.0 to +6.0; median +0.0)" in said
    assert "Without b and e, which add most to that mean, it is −0.2." in said
    row = run.tables()["findings-panel-overview"][-1]
    assert list(row.values())[-5:] == ["+2.00", "−2.04 to +6.04", "+0.00", "1", "2"]


def test_a_loss_to_a_larger_peer_is_said(run):
    assert "other peer, lasso, errs 9.0% at a size of 14.0" in findings(run)
    assert "less that of rules is −2.0 points" in findings(run)


def test_only_the_panel_is_said_to_have_served_development(run):
    assert "developed on these tables" in findings(run)
    (experiment,) = run.experiments()
    experiment.name = "mine"
    assert "developed" not in " ".join(panel.opening([experiment]).findings[0].items)


def test_a_users_small_method_is_a_rival_if_the_config_says_so(run):
    fill(run, "mine", [-1, -1, 0, -1, -2, -1], conditions=3)
    listed = {"panel": {"methods": ["cart"]}}
    methods = {"cart": {"peer": True}, "mine": {"experiments": ["panel"]}}
    run.run["config"] = {"experiments": listed, "methods": methods}
    assert "conditions, cart," in findings(run)
    methods["mine"]["peer"] = True
    assert "conditions, mine," in findings(run)


def test_a_peer_that_missed_a_table_is_not_ranked(run):
    run.fit("panel", "a", "figs", [0, 0], conditions=1)
    assert "figs" not in findings(run)


def test_the_figure_has_the_five_best_small_peers(run, monkeypatch):
    for rank in range(6):
        fill(run, f"peer{rank}", [rank / 10] * 6, conditions=2)
    rows = []
    monkeypatch.setattr(panel, "name_rows", lambda axes, names: rows.extend(names))
    (figure,) = panel.opening(run.experiments()).figure
    assert isinstance(figure, Picture)
    assert rows == [f"peer{rank}" for rank in range(5)]


def test_bounds_are_compared_where_both_hold(gathered):
    for dataset, own, plain in [("a", 20, 23), ("b", 30.01, 45), ("c", 1, 1)]:
        gathered.fit("panel", dataset, "rules-bound", 9, bound=own, majority_error=40)
        gathered.fit("panel", dataset, "rules-holdout", 9, bound=plain, majority_error=40)
    gathered.about("c", void="its rows are copies")
    said = findings(gathered)
    assert "mean bound of 25.1%, and one with a plain hold-out 34.0%" in said
    assert "on 2 and 1 of the 2 tables" in said
