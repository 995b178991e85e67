import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coverleaf as package


def scores():
    return json.loads(Path("e/scores.json").read_text())


def probabilities(model, rows):
    model = package.load(model)
    proba = model.estimator.predict_proba(model.features.transform(rows.story))
    return pd.DataFrame(proba, columns=model.estimator.classes_)


@pytest.fixture
def new(fit_text, reports):
    fit_text()
    return pd.read_csv(reports("new.csv", 500, 1), dtype=str)


@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_node_has_the_sum_of_its_classes(coverleaf, new, level):
    nodes = probabilities("m", new).T.groupby(lambda code: code[:level]).sum().T
    said = pd.DataFrame(coverleaf("predict", "m", "new.csv", "--level", level, "--top", 2).rows)
    assert said.prediction.tolist() == nodes.idxmax(axis=1).tolist()
    best = np.sort(nodes, axis=1)[:, ::-1][:, :2]
    assert said[["confidence", "top_2_confidence"]].astype(float).values == pytest.approx(
        best, abs=1e-4
    )


def test_the_threshold_of_a_level(coverleaf, new):
    coverleaf("evaluate", "m", "new.csv", "--accuracy", 0.85, "--out", "e")
    page, whole = pd.read_csv("e/tables/levels.csv"), scores()
    result = coverleaf("evaluate", "m", "new.csv", "--accuracy", 0.85, "--level", 2, "--out", "e")
    said = package.load("m").predict(new, level=2)
    right = said.prediction == new.code.str[:2]
    threshold = package.certify_threshold(said.confidence, right, 0.85)
    assert scores()["accuracy"] == pytest.approx(right.mean())
    assert scores()["threshold"] == threshold == page.Threshold[1]
    assert scores()["coded_share"] > whole["coded_share"]
    assert "`predict --level 2 --threshold e`" in " ".join(result.out.split())


def test_reasons_weigh_the_answer_against_another(new):
    said = package.load("m").predict(new, level=1, explain=True)
    assert set(said.prediction + said.runner_up) == {"01", "10"}
    has_word = new.story.str.contains("burned") & (said.prediction == "1")
    assert said.why[has_word].str.startswith("burned +").mean() > 0.9


def test_uneven_trees_and_names_that_recur(coverleaf):
    paths = ["A,Other,x", "A,Other,y", "B,Other,z", "B,Own,", "B,Own,w", "C,,"]
    lines = [f"word{n} filler{k},{path}" for n, path in enumerate(paths) for k in range(8)]
    Path("t.csv").write_text("\n".join(["text,a,b,c", *lines]))
    options = "--text", "text", "--features", "words", "--levels", "a", "b", "c"
    assert coverleaf("fit", "t.csv", "--target", "c", *options, "--out", "m").code == 0
    said = package.load("m").predict([f"word{n}" for n in range(6)], level=2)
    assert said.prediction.tolist() == ["A > Other", "A > Other", "B > Other", "Own", "Own", "C"]
    Path("new.csv").write_text("text,c\nword0,y\nword2,z\nword4,Own\nword5,x")
    coverleaf("evaluate", "m", "new.csv", "--level", 2, "--out", "e")
    assert scores()["level_accuracy"] == [0.75, 0.75]


def test_a_new_code_is_right_where_its_start_is(coverleaf, new):
    Path("new.csv").write_text(
        "story,code\nfell roofs ladder,019\nfell roofs ladder,0999\nfell,0999\nfell,none"
    )
    coverleaf("evaluate", "m", "new.csv", "--level", 2, "--out", "e")
    assert scores()["level_accuracy"] == [0.75, 0.25]
    assert pd.read_csv("e/tables/unknown.csv", dtype=str).Label.tolist() == ["09", "none"]


def test_allowed_codes(coverleaf, new):
    new["old"] = np.resize(["07", "08", "09", "77"], len(new))
    new.assign(old=new.old.str.lstrip("0")).to_csv("new.csv", index=False)
    Path("a.csv").write_text("Old;new\n07;011\n07;122\n08;02\n09;112\n")
    options = "--allowed", "a.csv", "--top", 3, "--threshold", 0.5, "--explain"
    result = coverleaf("predict", "m", "new.csv", *options)
    assert "In 125 of 500 rows" in result.err
    assert "bare number has no guarantee" in result.err
    said, proba = pd.DataFrame(result.rows), probabilities("m", new)
    allowed = {"07": ["011", "122"], "08": ["021", "022"], "09": ["112"], "77": list(proba)}
    for value, codes in allowed.items():
        own, rows = proba.loc[new.old == value, codes], said[new.old == value]
        assert rows.prediction.tolist() == own.idxmax(axis=1).tolist()
        expected = own.max(axis=1) / own.sum(axis=1)
        assert rows.confidence.astype(float).values == pytest.approx(expected.values, abs=1e-4)
        assert set(rows[["top_1", "top_2", "top_3", "runner_up"]].values.flat) <= {*codes, ""}
        assert (rows.top_3 == "").all() == (rows.top_3_confidence == "").all() == (len(codes) < 3)


def test_a_restricted_threshold_says_so(coverleaf, new):
    pairs = new[["shop", "code"]].drop_duplicates()
    pairs.to_csv("a.csv", index=False)
    result = coverleaf(
        "evaluate", "m", "new.csv", "--allowed", "a.csv", "--accuracy", 0.8, "--out", "e"
    )
    said = package.load("m").predict(new, allowed=pairs)
    assert scores()["accuracy"] == pytest.approx((said.prediction == new.code).mean())
    assert scores()["level_accuracy"][0] == 1
    printed = " ".join(result.out.split())
    assert "`predict --allowed a.csv --threshold" in printed
    assert "only under that restriction" in printed


def test_an_allowed_code_that_the_model_lacks(coverleaf, new):
    Path("a.csv").write_text("shop,code\na,011\na,999\nb,888\n")
    result = coverleaf("predict", "m", "new.csv", "--allowed", "a.csv", "--explain")
    said = pd.DataFrame(result.rows)
    assert "2 codes that the model does not know" in result.err
    assert set(said.prediction[new.shop == "b"]) == {"888"}
    assert said.confidence[new.shop == "a"].astype(float).min() < 0.9
    assert coverleaf("evaluate", "m", "new.csv", "--allowed", "a.csv", "--out", "e").code == 0


def test_refusals(coverleaf, new):
    files = {"a": "shop,code\na,011", "more": "shop,code\na,999\nb,011", "none": "shop,code\na,x"}
    for name, content in (files | {"other": "old,code\na,011"}).items():
        Path(f"{name}.csv").write_text(content)
    for words, message in {
        "--level 4": "from 1 to 3",
        "--level 1 --back-off 0.9": "give one",
        "--level 1 --accuracy 0.9": "`coverleaf evaluate --accuracy` with --level",
        "--allowed a.csv --accuracy 0.9": "with --allowed",
        "--allowed a.csv --out a.csv": "an input",
        "--allowed more.csv --back-off 0.9": "'999' is not",
        "--allowed none.csv": "none of the model's codes",
        "--allowed other.csv": "no column 'old'",
        "--audit 0.1": "needs a --threshold",
    }.items():
        result = coverleaf("predict", "m", "new.csv", *words.split())
        assert (result.code, message in result.err) == (1, True), result.err
