import pytest

from coverleaf import files
from coverleaf.bench.report.reference import publish, verify
from coverleaf.errors import InputError


@pytest.fixture
def rerun(new_gathered, tmp_path, monkeypatch):
    """Publishes a reference, and gives a function that makes reruns like it."""
    monkeypatch.setattr(files, "SHIPPED", tmp_path)

    def make(methods="ab", error=(10, 12), **metrics):
        gathered = new_gathered()
        for method in methods:
            usual = {"fit_seconds": 1, "peak_memory_mb": 100, "taxo": 1}
            gathered.fit("generic", "d", method, error, **usual | metrics)
        gathered.about("d", checksums={"d.csv": "aa"})
        return gathered

    publish("made-up", make().write())
    return make


def differences(gathered):
    return verify("made-up", gathered.write())


def test_small_changes_costs_and_additions_pass(rerun):
    again = rerun("abc", error=(10.4, 12.4), taxo=1.015, fit_seconds=50, peak_memory_mb=900)
    assert differences(again) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"error": (11, 13)}, "a: error is 12, the reference 11 (tolerance 0.5)"),
        ({"taxo": 0.97}, "a: taxo is 0.97"),
        ({"test_rows": 101}, "a: test_rows is 101"),
        ({"taxo": float("nan")}, "a: taxo is missing for repeats 0, 1"),
        ({"error": (11,)}, "a: error is missing for repeats 1"),
        ({"methods": "b"}, "d / a: no results"),
    ],
)
def test_verify_can_fail(rerun, change, expected):
    assert expected in differences(rerun(**change))[0]


def test_fasttext_alone_is_held_to_its_error_and_no_more(rerun):
    def racing(**change):
        again = rerun(**change)
        again.run["config"] = {
            "experiments": {"generic": {"methods": ["a"]}},
            "methods": {"a": {"make": "coverleaf.bench.peers.raw_text.FastTextPeer"}},
        }
        return again

    publish("made-up", racing().write())
    assert ["d / b" in text for text in differences(racing(error=(11, 13)))] == [True]
    assert "a: error is 15, the reference 11" in differences(racing(error=(14, 16)))[0]


def test_other_data_are_a_difference(rerun):
    again = rerun()
    again.about("d", checksums={"d.csv": "bb"})
    assert differences(again) == ["d: d.csv has another checksum than the reference's"]


def test_a_partial_run_answers_for_its_own_cells(rerun):
    def partial(methods, **change):
        again = rerun(methods, **change)
        again.run["only"] = "d/a"
        return again

    assert differences(partial("a")) == []
    assert len(differences(partial("a", taxo=2))) == 1
    assert "nothing" in differences(partial("c"))[0]
    failed = partial("")
    failed.cell("generic", "d", "a", status="failed")
    assert differences(failed) == ["generic: d / a: no results"]


def test_publish_replaces_the_reference_but_only_with_a_whole_run(rerun, tmp_path):
    home = tmp_path / "reports/reference/made-up"
    (home / "stale.png").touch()
    failed, partial = rerun(), rerun()
    failed.cell("generic", "d", "c", status="failed")
    partial.run["only"] = "d"
    for run, message in ((failed, "d/c"), (partial, "partial")):
        with pytest.raises(InputError, match=message):
            publish("made-up", run.write())
    publish("made-up", rerun(taxo=2).write())
    assert differences(rerun(taxo=2)) == []
    assert not (home / "stale.png").exists()
    assert list(home.parent.iterdir()) == [home]


def test_mistakes_are_named(rerun, tmp_path):
    other = rerun()
    other.run["suite"] = "other"
    with pytest.raises(InputError, match="no reference; these do: made-up"):
        verify("other", other.write())
    with pytest.raises(InputError, match="not of made-up"):
        verify("made-up", other.folder)
    with pytest.raises(InputError, match="holds no report"):
        verify("made-up", tmp_path / "nowhere")


def test_one_turned_row_is_within_the_tolerance(rerun):
    publish("made-up", rerun(test_rows=20).write())
    assert differences(rerun(error=(15, 12), test_rows=20)) == []
    assert len(differences(rerun(error=(15, 17), test_rows=20))) == 2


@pytest.mark.parametrize(
    ("part", "size"), [("held_out", {"held_out_rows": 10}), ("coded_90", {"coded_90": 10})]
)
def test_the_accuracy_of_a_part_may_move_by_one_of_its_own_rows(rerun, part, size):
    def run(accuracy):
        return rerun("a", test_rows=100, **size, **{f"{part}_accuracy": accuracy})

    publish("made-up", run(80).write())
    assert differences(run(85)) == []
    assert len(differences(run(90))) == 1


def test_a_peers_chosen_setting_is_not_compared(rerun):
    publish("made-up", rerun(gamma=1, edge_gamma=0, other=1).write())
    assert differences(rerun(gamma=2, edge_gamma=1, other=1)) == []
    assert len(differences(rerun(gamma=1, edge_gamma=0, other=2))) == 2


def test_the_reruns_mark_says_what_is_a_chosen_setting(rerun):
    def marked(*names):
        again = rerun("a", depth=2, C=5)
        again.run["cells"][0] |= {"settings": names, "grid": []}
        return differences(again)

    publish("made-up", rerun("a", depth=1, C=1).write())
    assert marked("depth", "C") == []
    assert [line.split(": ")[2][:6] for line in marked("depth")] == ["C is 5"]


@pytest.mark.parametrize("earlier", [True, False])
def test_slices_of_a_grid_are_compared_with_a_reference_of_either_age(rerun, earlier):
    def with_grid(bound=40, cv_error=20):
        again, margins = rerun("a"), {"margin": [0.0, 0.1]}
        cell = "generic", "d", "a"
        again.view(*cell, margins | {"max_balls": [1, 9]}, nominal_gibbs_bound=bound, chosen=0.25)
        again.view(*cell, margins, cv_error=cv_error, max_balls=3, chosen=0.5)
        return again

    kept = {"gibbs@0.1@1": 40, "cv_error@0": 20, "balls@0.1": 3}
    publish("made-up", (rerun("a", **kept) if earlier else with_grid()).write())
    assert differences(with_grid(40.3, 20.4)) == []
    assert "gibbs@0.1@1 is 41" in differences(with_grid(bound=41))[-1]
    assert "cv_error@0 is 21" in differences(with_grid(cv_error=21))[0]
    assert "missing from the grid" in differences(rerun("a"))[0]


def test_a_suite_of_suites_is_stored_as_its_parts(rerun, new_gathered, tmp_path):
    def report(suite, **errors):
        gathered = new_gathered()
        gathered.run["suite"], gathered.folder = suite, tmp_path / suite
        for experiment, error in errors.items():
            gathered.fit(experiment, "d", "a", error)
        return gathered.write()

    report("x", x=1)
    with pytest.raises(InputError, match="coverleaf run y"):
        publish("all", report("all", x=1, y=2), "xy")
    assert not (tmp_path / "reports/reference/x").exists()
    report("y", y=2)
    publish("all", tmp_path / "all", "xy")
    assert {path.name for path in (tmp_path / "reports/reference").iterdir()} == {"made-up", *"xy"}
    assert verify("all", tmp_path / "all", "xy") == verify("y", tmp_path / "y") == []
    assert verify("all", report("all", x=1), "xy") == ["y: no results"]
