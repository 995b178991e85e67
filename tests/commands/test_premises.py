"""A threshold, an interval or a count is printed only where its premises stand."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coverleaf as package
from coverleaf import certify_threshold
from coverleaf.tables.limits import LIMITS

TEXT = "--target", "code", "--text", "story", "--features", "words"


def said(result):
    return " ".join((result.out + result.err).split())


def scores():
    return json.loads(Path("e/scores.json").read_text())


def counts():
    return pd.read_csv("c.csv", dtype={"code": str}).set_index("code")


@pytest.fixture
def run(coverleaf):
    """`evaluate` or `count` with the model m, on some rows."""

    def on_rows(command, rows, *options):
        rows.to_csv("t.csv", index=False)
        return coverleaf(
            command, "m", "t.csv", *options, "--out", {"count": "c.csv"}.get(command, "e")
        )

    return on_rows


@pytest.fixture
def new(fit_text, reports):
    fit_text()
    return pd.read_csv(reports("truth.csv", 600, 1), dtype=str)


def joined(rows):
    times = np.random.default_rng(0).geometric(1 / 12, len(rows))
    return rows.loc[rows.index.repeat(times)]


def reviewed(coverleaf, rows, *options, digits=3):
    rows.drop(columns="code").to_csv("new.csv", index=False)
    coverleaf(
        "predict", "m", "new.csv", "--threshold", 0.7, "--audit", 0.3, *options, "--out", "r.csv"
    )
    review = pd.read_csv("r.csv", dtype=str)
    return review.assign(code=rows.code.str[:digits].where(review.review == "yes"))


@pytest.mark.parametrize("column", ["id", "incident_id", "patient", None])
def test_joined_copies_count_once(run, new, column):
    rows = new[:60].assign(**{column: range(60)} if column else {})
    run("evaluate", rows)
    width = np.ptp(scores()["accuracy_interval"])
    result = run("evaluate", joined(rows).sample(frac=1, random_state=0), "--accuracy", 0.97)
    assert (scores()["units"], scores()["threshold"]) == (60, None)
    assert np.ptp(scores()["accuracy_interval"]) >= width
    assert "Units: 60" in said(result)


def test_numbers_that_start_afresh_and_shops_link_nothing(run, new):
    run("evaluate", new.assign(id=np.arange(600) % 50, shop_id=np.arange(600) // 20))
    assert scores()["units"] > 590


def test_a_threshold_rests_on_groups(coverleaf, run, reports):
    old, rows = (pd.read_csv(reports("t.csv", 300, seed), dtype=str) for seed in (0, 1))
    old.assign(firm=np.arange(300) // 3).to_csv("old.csv", index=False)
    coverleaf("fit", "old.csv", *TEXT, "--groups", "firm", "--out", "m")
    rows["firm"] = 1000 + np.arange(300) // 2
    assert "one from each 'firm'" in said(run("evaluate", rows, "--accuracy", 0.7))
    answers = package.load("m").predict(rows)
    right = answers.prediction == rows.code
    assert scores()["threshold"] == certify_threshold(
        answers.confidence, right, 0.7, 0.05, rows.firm
    )
    assert "5 units are too few" in said(
        run("evaluate", rows.assign(firm=rows.firm % 5 + 999), "--accuracy", 0.7)
    )
    assert "seen every one" in said(
        run("evaluate", rows.assign(firm=rows.firm % 100), "--accuracy", 0.7)
    )
    rows = rows.drop(columns="firm")
    assert "--groups none" in run("evaluate", rows, "--accuracy", 0.7).err
    assert run("evaluate", rows, "--accuracy", 0.7, "--groups", "none").code == 0


def test_a_compact_model_knows_its_rows(run, fit_text, reports):
    fit_text("--compact")
    run("evaluate", pd.read_csv("old.csv", dtype=str)[::-1], "--accuracy", 0.7)
    assert (scores()["threshold"], scores()["accuracy_interval"]) == (None, None)
    run("evaluate", pd.read_csv(reports("new.csv", 300, 1), dtype=str), "--accuracy", 0.7)
    assert (scores()["rows"], scores()["threshold"] < 1) == (300, True)


def test_the_unsure_rows_alone_certify_nothing(coverleaf, run, new):
    review = reviewed(coverleaf, new)
    unsure = review[review.chance.astype(float) == 1]
    for rows in unsure, unsure.drop(columns=["review", "chance"]), unsure[["story", "code"]]:
        result = run("evaluate", rows, "--accuracy", 0.2)
        assert (result.code, "only" in result.err and "unsure rows" in result.err) == (1, True)
    assert "of these rows alone" in said(run("evaluate", unsure))
    assert run("evaluate", review[review.review == "yes"], "--accuracy", 0.6).code == 0


@pytest.mark.parametrize("command", [["count"], ["evaluate", "--accuracy", 0.6]])
def test_a_block_of_rows_is_no_random_sample(run, new, command):
    def told(rows, *options):
        return run(command[0], rows, *command[1:], *options)

    first = new.assign(code=new.code[:150], id=range(600))
    assert "lie together in the file" in told(first).err
    assert "lie together by their ids" in told(first.sample(frac=1, random_state=0)).err
    assert told(first, "--random").code == 0
    drawn = first.assign(code=new.code.sample(150, random_state=0))
    assert told(drawn.sort_values("code")).code == 0


def test_a_review_says_its_level_and_its_chances(coverleaf, run, new):
    review = reviewed(coverleaf, new, "--level", 2, digits=2)
    assert "as in the review" in run("count", review).out
    whole = counts()
    assert whole.index.tolist() == ["01", "02", "11", "12", "(other)"]
    run("count", review.drop(columns="chance"))
    assert counts().equals(whole)
    run("evaluate", review)
    assert scores()["level"] == 2
    for result in (
        run("count", review, "--level", 3),
        run("count", review.drop(columns="coverleaf")),
    ):
        assert (result.code, "--level 2" in result.err) == (1, True)


def test_an_audit_of_titles_that_the_model_learned_is_counted(coverleaf, run, new):
    index = pd.read_csv("old.csv", dtype=str)
    survey = index.sample(570, replace=True, weights=1 / (index.index + 1), random_state=0)
    review = reviewed(coverleaf, pd.concat([survey, new[:30]], ignore_index=True))
    assert run("count", review).code == run("count", review.drop(columns="coverleaf")).code == 0


def test_counts_after_a_join_are_no_surer(run, new):
    rows = new.assign(code=new.code.sample(200, random_state=0), id=range(600))
    run("count", rows)
    once = counts()
    assert "Units: 200" in said(run("count", rows.loc[rows.index.repeat(5)]))
    assert counts().high.to_numpy() == pytest.approx(5 * once.high.to_numpy(), abs=0.05)


@pytest.mark.parametrize("command", ["count", "evaluate"])
def test_a_label_outside_the_book_stops(coverleaf, run, new, command):
    codes = sorted({*new.code, *new.code.str[:2], *new.code.str[:1]})
    pd.DataFrame({"code": codes, "title": [f"Kind {c}" for c in codes]}).to_csv(
        "b.csv", index=False
    )
    coverleaf("fit", "old.csv", *TEXT, "--code-book", "b.csv", "--out", "m")
    new.loc[[3, 8], "code"] = "0111", "011 or 012"
    result = run(command, new)
    assert (result.code, "lines 5, 10" in result.err) == (1, True)
    assert run(command, new, "--extra-code", "0111", "--extra-code", "011 or 012").code == 0


def test_a_long_note_takes_the_room_of_one_cell(run, new, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 10**6)  # so much is reserved for reading
    rows = pd.concat([new] * 5, ignore_index=True)
    rows.loc[5, "code"] = "unclear, ask again. " * 1000
    tracemalloc.start()
    assert run("count", rows).code == 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 20_000  # a quarter of one array of strings


def test_texts_are_not_copies_for_sharing_the_one_word_that_a_book_knows(coverleaf, save):
    save("code,title\n10,a fall from height\n20,a burn by fire\n", "book.csv")
    coverleaf("fit", "--code-book", "book.csv", "--target", "code", "--text", "text", "--out", "m")
    places = ["roof", "ladder", "stairs", "truck", "scaffold", "bridge", "tree", "crane"]
    rows = [f"fall {place},10\nburn {place},20\n" for place in places]
    result = coverleaf("evaluate", "m", save("text,code\n" + "".join(rows)), "--out", "e")
    assert (result.code, "Accuracy:   100.0%" in result.out) == (0, True)
    assert "Units:" not in result.out
