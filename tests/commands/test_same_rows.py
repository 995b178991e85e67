"""Equal rows in folds and in `evaluate`, and rows that weigh nothing."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from coverleaf import load
from coverleaf.bench.workflow import launch

KEPT = Path(__file__).parents[1] / "model/kept"
TEXT = "--target", "code", "--text", "story", "--features", "words"


def read(path):
    return pd.read_csv(path, dtype=str)


def evaluated(coverleaf, rows, model="m"):
    rows.to_csv("new.csv", index=False)
    result = coverleaf("evaluate", model, "new.csv", "--accuracy", 0.6, "--out", "e")
    assert result.code == 0, result.err
    return json.loads(Path("e/scores.json").read_text())


def coin_flips(count):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("bcdfgklmnprt"), 6)) for _ in range(300)]
    stories = [" ".join(rng.choice(words, 4)) for _ in range(count)]
    return pd.DataFrame({"story": stories, "code": rng.choice(["heads", "tails"], count)})


def test_copies_do_not_vouch_for_one_another(coverleaf):
    rows = coin_flips(120)
    copies = [rows, rows.assign(story=rows.story.str.upper()), rows.assign(story=rows.story + ".")]
    pd.concat(copies).to_csv("t.csv", index=False)
    result = coverleaf("fit", "t.csv", *TEXT, "--out", "m")
    assert "240 of 360 rows equal an earlier one" in result.out
    assert load("m").held_out.correct.mean() < 0.65
    assert "not clearly better" in result.err
    assert evaluated(coverleaf, rows)["threshold"] is None


def test_a_books_examples_are_seen_and_vouch_for_no_equal_row(coverleaf):
    rows = coin_flips(100).replace({"heads": "1.1", "tails": "1.2"})
    book = rows.assign(title=rows.code.map({"1.1": "Heads", "1.2": "Tails"}), example=rows.story)
    book.sort_values("code")[["code", "title", "example"]].to_csv("book.csv", index=False)
    rows[:60].to_csv("t.csv", index=False)
    result = coverleaf("fit", "t.csv", *TEXT, "--code-book", "book.csv", "--out", "m")
    assert result.code == 0, result.err
    assert load("m").held_out.correct.mean() < 0.7
    found = evaluated(coverleaf, rows[60:])
    assert (found["seen_rows"], found["threshold"]) == (40, None)


@pytest.mark.parametrize("method", ["rules", "kernel-logistic"])
def test_a_small_table_of_categories_is_learned_and_certified(coverleaf, method):
    def draw(seed):
        rng = np.random.default_rng(seed)
        a, b = rng.choice(["p", "q", "r"], (2, 300))
        is_in = (a == "p") ^ (rng.random(300) < 0.05)
        return pd.DataFrame({"a": a, "b": b, "kind": np.where(is_in, "in", "out")})

    draw(0).to_csv("t.csv", index=False)
    said = coverleaf("fit", "t.csv", "--target", "kind", "--method", method, "--out", "m").out
    assert "count as separate cases" in " ".join(said.split())
    assert load("m").held_out.correct.mean() > 0.9
    assert evaluated(coverleaf, draw(1))["threshold"] is not None
    assert evaluated(coverleaf, draw(0)[::-1])["threshold"] is None


def test_the_training_texts_with_another_column_changed_are_seen(coverleaf, fit_text, reports):
    fit_text("--with", "hours")
    found = evaluated(coverleaf, read("old.csv").assign(hours="0.5"))
    assert (found["seen_rows"], found["threshold"]) == (200, None)
    assert evaluated(coverleaf, read(reports("t.csv", 200, 1)))["threshold"] is not None


def test_copies_of_new_rows_count_once(coverleaf, fit_text, reports):
    fit_text()
    rows = read(reports("t.csv", 20, 1))
    evaluated(coverleaf, pd.concat([rows, rows.assign(story=rows.story.str.upper())] * 10))
    said = coverleaf("evaluate", "m", "new.csv", "--accuracy", 0.6, "--out", "e")
    assert "Units:      20, since equal rows may be copies" in said.out


@pytest.mark.parametrize("method", [["rules"], ["scm", "--range", "0:10"]], ids=["rules", "scm"])
def test_copies_in_capitals_get_no_bound(coverleaf, discs, method):
    rows = read(discs)
    pd.concat([rows, rows.assign(shade=rows["shade"].str.upper())]).to_csv("t.csv", index=False)
    coverleaf("fit", "t.csv", "--target", "kind", "--method", *method, "--out", "m")
    assert "No guarantee: 120 of the 240 rows" in coverleaf("show", "m").out


def test_balanced_costs_count_no_row_that_a_bound_holds_out(coverleaf, discs):
    options = "--method", "rules-bound", "--class-weight", "balanced", "--weight", "x"
    said = coverleaf("fit", discs, "--target", "kind", *options, "--out", "m").out
    assert load("m").estimator.class_weight == "balanced"
    assert "count every row alike" in said


def test_a_text_in_every_group_leaves_the_groups_apart(coverleaf, reports):
    rows = read(reports("t.csv", 100, 0)).assign(site=np.arange(100) // 10)
    rows.loc[::10, ["story", "code"]] = "various", "999"
    rows.to_csv("t.csv", index=False)
    assert coverleaf("fit", "t.csv", *TEXT, "--groups", "site", "--out", "m").code == 0
    held = load("m").held_out
    assert (len(held), held.correct[held.label == "999"].sum()) == (100, 0)


def test_a_model_of_version_2_knows_its_rows_as_typed(coverleaf):
    rows = pd.DataFrame({"story": ["fell roof day0", "FELL ROOF DAY0"], "code": "01"})
    assert evaluated(coverleaf, rows, KEPT / "v2-flat.model")["seen_rows"] == 1
    assert evaluated(coverleaf, rows, KEPT / "v3-text.model")["seen_rows"] == 2


def test_a_model_of_version_2_loses_a_bound_that_copies_gave_it(coverleaf):
    assert "No guarantee: 90 of the 120 rows" in coverleaf("show", KEPT / "v2-copied.model").out
    assert "at most" in coverleaf("show", KEPT / "v2-rules-conjunction.model").out


def test_compare_keeps_copies_on_one_side(coverleaf, discs, monkeypatch):
    monkeypatch.setattr(launch, "run", lambda *_, **__: 1)
    for copies in 1, 2:
        pd.concat([read(discs)] * copies).to_csv("t.csv", index=False)
        coverleaf("compare", "t.csv", "--target", "kind")
        config = yaml.safe_load(Path("comparison/coverleaf.yaml").read_text())
        assert ("distinct" in config["datasets"]["t"]["split"]) == (copies == 2)


def test_weights_have_no_scale_and_zero_counts_nowhere(coverleaf, reports):
    rows = read(reports("t.csv", 100, 0)).assign(w=np.arange(100) % 3 + 1)
    noise = coin_flips(40).assign(w=0)
    answers = []
    for table in rows, rows.assign(w=rows.w * 1e-6), pd.concat([noise, rows]):
        table.to_csv("t.csv", index=False)
        coverleaf("fit", "t.csv", *TEXT, "--prefix-codes", "--weight", "w", "--out", "m")
        model = load("m")
        answers.append((model.predict(rows).to_dict(), model.held_out.printed.tolist()))
    assert answers[0] == answers[1] == answers[2]


def test_an_unknown_level_among_many_gets_a_warning(coverleaf, reports):
    rows = read(reports("t.csv", 330, 0)).assign(town=[f"t{n // 3}" for n in range(330)])
    rows.to_csv("t.csv", index=False)
    coverleaf("fit", "t.csv", *TEXT, "--with", "town", "--categorical", "town", "--out", "m")
    with pytest.warns(UserWarning, match="'Ghent', in 330 of 330"):
        load("m").predict(rows.assign(town="Ghent"))
    with pytest.raises(ValueError, match=r"has 'new t0'.*where the model knows 't0'"):
        load("m").predict(rows.assign(town="new " + rows.town))


@pytest.mark.parametrize(
    "form",
    ["2024-{}-01T00:{:02}:00+02:00", "2024-{}-01 00:{:02}+0530", "2024/{}/01 00:{:02} +0200"],
)
def test_a_date_goes_by_the_month_where_it_was_written(coverleaf, form):
    when = [form.format(month, minute) for month in ("01", "02") for minute in range(20)]
    pd.DataFrame({"story": "fell", "code": "01", "when": when}).to_csv("t.csv", index=False)
    coverleaf("evaluate", KEPT / "v2-flat.model", "t.csv", "--by", "when", "--out", "e")
    assert read("e/tables/groups.csv").Group.tolist() == ["2024-01", "2024-02"]
