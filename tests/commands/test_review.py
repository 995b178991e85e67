"""From the workbook for review to a new model, to scores and to counts."""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import coverleaf as package

TEXT = "--target", "code", "--text", "story", "--features", "words"


def scores():
    return json.loads(Path("e/scores.json").read_text())


def counts():
    return pd.read_csv("c.csv", dtype={"code": str}).set_index("code")


def fill_in(path, truth, column="code"):
    """Enter the right code wherever the workbook asks for a review."""
    book = openpyxl.load_workbook(path)
    names = [cell.value for cell in book.active[1]]
    for row, code in zip(book.active.iter_rows(min_row=2), truth, strict=True):
        if row[names.index("review")].value == "yes":
            row[names.index(column)].value = code
    book.save(path)


@pytest.fixture
def new(fit_text, reports):
    fit_text()
    rows = pd.read_csv(reports("truth.csv", 1500, 1), dtype=str)
    rows["w"] = np.where(rows.shop == "a", 30, 10)
    rows.drop(columns="code").to_csv("new.csv", index=False)
    return rows


@pytest.fixture
def audit(coverleaf, new):
    coverleaf("predict", "m", "new.csv", "--threshold", 0.7, "--audit", 0.2, "--out", "r.xlsx")
    fill_in("r.xlsx", new.code)
    return pd.read_excel("r.xlsx", dtype={"code": str, "prediction": str})


def test_the_audit_draws_each_row_by_its_chance(coverleaf, new, audit):
    sure = audit.confidence >= 0.7
    assert audit.chance.tolist() == np.where(sure, 0.2, 1).tolist()
    assert (audit.review[~sure] == "yes").all()
    assert (audit.review[sure] == "yes").mean() == pytest.approx(0.2, abs=0.04)
    model = package.load("m")
    same, other, fresh, again = (
        model.predict(new, threshold=0.7, audit=0.2, seed=seed).review.tolist()
        for seed in (0, 1, None, None)
    )
    assert audit.review.tolist() == same != other
    assert fresh != again


def test_the_workbook(coverleaf, stories):
    coverleaf("fit", stories, *TEXT, "--names", "title", "--out", "m")
    Path("new.csv").write_text("story\nfell roof\nburned floor")
    options = "--top", 2, "--threshold", "inf", "--explain", "--out", "r.xlsx"
    assert "column 'code'" in coverleaf("predict", "m", "new.csv", *options).err
    sheet = openpyxl.load_workbook("r.xlsx").active
    first = {name.value: cell for name, cell in zip(sheet[1], sheet[2], strict=True)}
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
    assert (first["code"].value, first["code"].number_format) == (None, "@")
    for name in ("prediction", "top_1", "top_2", "runner_up"):
        assert first[f"{name}_name"].value == f"<b>{first[name].value}"
    assert coverleaf("predict", "m", "new.csv", *options).code == 0
    fill_in("r.xlsx", ["01", "12"])
    assert "changed after Coverleaf wrote it" in coverleaf("predict", "m", "new.csv", *options).err
    assert coverleaf("fit", stories, "r.xlsx", *TEXT, "--names", "title", "--out", "n").code == 0
    assert (package.load("n").record.rows, package.load("n").name("12")) == (62, "<b>12")


def test_a_tables_model_learns_from_no_added_column(coverleaf, discs):
    coverleaf("fit", discs, "--target", "kind", "--out", "m")
    coverleaf("predict", "m", discs, "--threshold", 0.9, "--top", 2, "--out", "r.xlsx")
    coverleaf("fit", "r.xlsx", "--target", "kind", "--out", "n")
    assert list(package.load("n").record.columns) == ["x", "y", "shade"]


def test_a_reviewer_need_not_give_the_levels(coverleaf, stories):
    rows = pd.read_csv(stories, dtype=str)
    rows.assign(event="e" + rows.code.str[0]).to_csv(stories, index=False)
    Path("r.csv").write_text("story,code\nfell roof,12\nfell,")
    assert coverleaf("fit", stories, "r.csv", *TEXT, "--levels", "event", "--out", "m").code == 0
    assert package.load("m").taxonomy.labels.tolist() == ["01", "02", "11", "12"]
    Path("r.csv").write_text("story,code\nfell roof,13")
    result = coverleaf("fit", stories, "r.csv", *TEXT, "--levels", "event", "--out", "m")
    assert "where in the tree '13'" in result.err


def test_a_correction_replaces_the_mistake(coverleaf, stories):
    rows = pd.read_csv(stories, dtype=str).assign(id=[f"{n:03}" for n in range(60)])
    rows.assign(code=["99", *rows.code[1:]]).to_csv("a.csv", index=False)
    Path("b.csv").write_text("ID,story,code\n0,fell roof day0,01\n1,burned roof day1,\n,new,02")
    rows[:1].to_csv("c.csv", index=False)

    def fit(*tables):
        return coverleaf("fit", *tables, *TEXT, "--id", "id", "--out", "m")

    assert "1 of the rows gave way" in fit("a.csv", "b.csv").out
    model = package.load("m")
    assert [file.rows for file in model.record.files] == [59, 2]
    assert "99" not in model.estimator.classes_
    fit("c.csv", "a.csv")
    assert [file.rows for file in package.load("m").record.files] == [0, 60]
    rows.assign(id=rows.id[::-1].values).to_csv("c.csv", index=False)
    assert "counts afresh" in fit("a.csv", "c.csv").err
    rows.assign(id="7").to_csv("c.csv", index=False)
    assert "line 3: the 'id' '7' occurs twice" in fit("a.csv", "c.csv").err


@pytest.mark.parametrize("level", [2, 3])
def test_counts_of_an_audit(coverleaf, new, audit, level):
    result = coverleaf("count", "m", "r.xlsx", "--weight", "w", "--level", level, "--out", "c.csv")
    assert result.code == 0, result.err
    found, model = counts().drop("(other)"), package.load("m")
    assert list(found) == ["name", "estimate", "low", "high"]
    proba = model.estimator.predict_proba(model.features.transform(new.story))
    for code, row in found.iterrows():
        p = proba[:, [own.startswith(code) for own in model.estimator.classes_]].sum(axis=1)
        is_code = new.code.str.startswith(code)
        correction = ((is_code - p) * new.w / audit.chance)[audit.review == "yes"].sum()
        assert row.estimate == pytest.approx(new.w @ p + correction, abs=0.1)
        assert abs(row.estimate - new.w @ is_code) < 0.8 * (row.high - row.low)
    # One code's width turns on the few mistakes that the audit happened to draw.
    assert 0.8 * (found.high - found.low).sum() < found.estimate.sum() / 2
    assert Image.open("c.png").width > 1000


def test_counts_of_other_samples(coverleaf, new, audit):
    def count(rows, *options):
        rows.to_csv("t.csv", index=False)
        return coverleaf("count", "m", "t.csv", *options, "--out", "c.csv")

    result = count(new.drop(columns="code"))
    assert "uncorrected" in result.err
    assert counts().low.isna().all()
    assert set(counts().note) == {"uncorrected"}
    assert counts().estimate.sum() == pytest.approx(1500, abs=0.1)

    count(new.assign(code=["777", *new.code[1:]]))
    assert (
        counts().low.to_dict()
        == counts().high.to_dict()
        == {"777": 1} | new.code[1:].value_counts().to_dict()
    )

    assert "simple random" in count(new.assign(code=new.code.sample(300, random_state=0))).out
    truth = new.code.value_counts().sort_index()
    listed = counts().drop("(other)")
    assert listed.low.le(truth).sum() + listed.high.ge(truth).sum() >= 15

    count(audit)
    drawn = counts()
    assert "did not draw" in count(audit.assign(code=audit.code.fillna(audit.prediction))).err
    assert counts().equals(drawn)
    count(new.assign(code=audit.code, q=audit.chance.where(audit.code.notna())), "--chance", "q")
    assert counts().equals(drawn)


def test_checked_rows_that_are_no_random_sample(coverleaf, new, audit):
    unsure, plain = audit.code.where(audit.chance == 1), new.assign(code=audit.code)
    few = new.assign(code=new.code.where(audit.confidence.rank(method="first") <= 5))
    for rows, options, message in [
        (audit.assign(code=unsure), (), "not finished"),
        (
            audit.assign(code=unsure, review=np.where(unsure.notna(), "yes", "no")).drop(
                columns=["chance", "coverleaf"]
            ),
            (),
            "0% of the others",
        ),
        (audit[audit.review == "yes"], (), "give the whole table"),
        (new.assign(code=unsure), (), "least sure of"),
        (few[few.code.notna() | (few.index < 25)], (), "least sure of"),
        (plain, (), "depend on the model's confidence"),
        (plain.assign(q=0.5), ("--chance", "q"), "no random sample"),
        (new.assign(code=unsure, q=unsure.notna() * 1), ("--chance", "q"), "above 0"),
        (new.assign(code=new.code.where(audit.prediction == "011")), (), "model's answer"),
    ]:
        rows.to_csv("t.csv", index=False)
        result = coverleaf("count", "m", "t.csv", *options, "--out", "c.csv")
        assert (result.code, message in result.err) == (1, True), result.err
        assert not Path("c.csv").exists()


def test_a_model_that_learned_the_checked_rows(coverleaf, audit):
    coverleaf("fit", "old.csv", "r.xlsx", *TEXT, "--out", "n")
    audit.to_csv("t.csv", index=False)
    for table in ("r.xlsx", "t.csv"):
        assert (
            "was trained on the checked rows"
            in coverleaf("count", "n", table, "--out", "c.csv").err
        )


def test_the_chart_replaces_only_its_like(coverleaf, new):
    Path("c.png").write_text("mine")
    assert "another kind" in coverleaf("count", "m", "new.csv", "--out", "c.csv").err
    assert [coverleaf("count", "m", "new.csv", "--out", "d.csv").code for _ in range(2)] == [0, 0]


def test_a_covering_machine_counts_too(coverleaf, discs):
    header, *lines = discs.read_text().splitlines()
    Path("old.csv").write_text("\n".join([header, *lines[:70]]))
    coverleaf("fit", "old.csv", "--target", "kind", "--method", "scm", "--out", "m")
    rows = pd.read_csv(discs, dtype=str)[70:].drop(columns="kind")
    rows.to_csv("new.csv", index=False)
    coverleaf("count", "m", "new.csv", "--out", "c.xlsx")
    found = pd.read_excel("c.xlsx", dtype={"code": str}).set_index("code").estimate
    said = package.load("m").predict(rows)
    inside = said.confidence.where(said.prediction == "0110", 1 - said.confidence).sum()
    assert found.to_dict() == pytest.approx({"0110": inside, "=1+1": 50 - inside}, abs=0.01)


def test_weights_count_as_repeated_rows(coverleaf, new):
    rows = new[:300].assign(w=new.w // 10)
    rows.loc[rows.index.repeat(rows.w)].to_csv("t.csv", index=False)
    coverleaf("evaluate", "m", "t.csv", "--out", "e")
    repeated, codes = scores(), pd.read_csv("e/tables/codes.csv", index_col=0).sort_index()
    rows.to_csv("t.csv", index=False)
    coverleaf("evaluate", "m", "t.csv", "--weight", "w", "--out", "e")
    means = (
        "accuracy level_accuracy recall log_loss prec taxo pacc calibration_error majority_error "
        "calibration_error_5"
    )
    for name in means.split():
        assert scores()[name] == pytest.approx(repeated[name], rel=1e-5)
    weighted = pd.read_csv("e/tables/codes.csv", index_col=0).sort_index()
    assert weighted["Precision (%)"].values == pytest.approx(codes["Precision (%)"].values)
    assert scores()["accuracy_interval"] == pytest.approx(repeated["accuracy_interval"])
    assert np.ptp(scores()["accuracy_interval"]) > 1.4 * 2 * 1.96 * np.sqrt(0.25 / rows.w.sum())
    result = coverleaf("evaluate", "m", "t.csv", "--weight", "w", "--accuracy", 0.8, "--out", "e")
    assert (result.code, "unequal weights" in result.err) == (1, True)


def test_an_audit_is_scored_as_the_whole_table(coverleaf, new, audit):
    right = audit.prediction == new.code
    coverleaf("evaluate", "m", "r.xlsx", "--accuracy", 0.78, "--out", "e")
    low, high = scores()["accuracy_interval"]
    assert right[audit.review == "yes"].mean() < low < right.mean() < high
    coded = audit.confidence >= scores()["threshold"]
    assert right[coded].mean() >= 0.78
    assert scores()["coded_share"] == pytest.approx(coded.mean(), abs=0.08)

    Path("r.xlsx").unlink()
    coverleaf("predict", "m", "new.csv", "--threshold", 0.7, "--out", "r.xlsx")
    fill_in("r.xlsx", new.code)
    assert "checked rows alone" in coverleaf("evaluate", "m", "r.xlsx", "--out", "e").err
    result = coverleaf("evaluate", "m", "r.xlsx", "--accuracy", 0.3, "--out", "e")
    assert (result.code, "no random sample" in result.err) == (1, True)
