import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from coverleaf import certify_threshold
from coverleaf.model import predicting
from coverleaf.rows.keys import row_keys, spelling_for

ENGLISH = spelling_for("words", "english")


def scores():
    return json.loads(Path("e/scores.json").read_text())


def table(name):
    return pd.read_csv(f"e/tables/{name}.csv", dtype={"Code": str, "Label": str})


def said(result):
    return " ".join(result.out.split())


def test_every_figure_against_the_predictions(coverleaf, fit_text, reports, monkeypatch):
    fit_text()
    monkeypatch.setattr(predicting, "BLOCK", 8 * 170)
    new = reports("new.csv", 700, 1)
    rows, old = (pd.read_csv(name, dtype=str) for name in (new, "old.csv"))
    keys, old_keys = (pd.Series(row_keys(own.story.to_numpy(), ENGLISH)) for own in (rows, old))
    is_new = ~keys.isin(old_keys) & ~keys.duplicated()
    rows[is_new][:600].to_csv(new, index=False)
    result = coverleaf("evaluate", "m", new, "--accuracy", 0.8, "--by", "month", "--out", "e")
    found = scores()
    rows = pd.DataFrame(
        coverleaf("predict", "m", new, "--top", 8, "--threshold", found["threshold"]).rows
    )
    right, confidence = rows.prediction == rows.code, rows.confidence.astype(float)
    assert found["accuracy"] == right.mean()
    assert found["accuracy_interval"] == pytest.approx(binomtest(right.sum(), 600).proportion_ci())
    by_level = [(rows.prediction.str[:n] == rows.code.str[:n]).mean() for n in (1, 2, 3)]
    assert found["level_accuracy"] == by_level
    ranks = sum(rank * (rows[f"top_{rank}"] == rows.code) for rank in range(1, 9))
    own = [float(rows.at[row, f"top_{rank}_confidence"]) for row, rank in ranks.items()]
    assert found["prec"] == pytest.approx((1 / ranks).mean())
    assert found["log_loss"] == pytest.approx(-np.log(own).mean(), rel=0.01)

    assert found["threshold"] == certify_threshold(confidence, right, 0.8) < 1
    assert "`predict --threshold e`" in said(result)
    assert ((rows.review == "no") == (confidence >= found["threshold"])).all()
    assert found["coded_share"] == (rows.review == "no").mean()

    codes = table("codes").set_index("Code").sort_index()
    precision, recall, _, count = precision_recall_fscore_support(rows.code, rows.prediction)
    expected = np.column_stack([100 * precision, 100 * recall, count])
    assert codes[["Precision (%)", "Recall (%)", "Rows"]].to_numpy() == pytest.approx(
        expected, 1e-4
    )
    assert table("confused").Rows[0] == rows[~right].value_counts(["code", "prediction"]).max()
    groups = table("groups")
    assert groups.Group.tolist() == ["2024-01", "2024-02", "2024-03"]
    monthly = 100 * right.groupby(rows.month.str[0]).mean()
    assert groups["Right (%)"].tolist() == pytest.approx(monthly.tolist(), 1e-4)


def test_no_guarantee_rests_on_training_rows(coverleaf, fit_text, reports):
    fit_text()
    result = coverleaf("evaluate", "m", "old.csv", "--accuracy", 0.7, "--out", "e")
    assert "has seen 200 of these 200 rows" in result.err
    assert (scores()["threshold"], scores()["coded_share"]) == (None, 0)

    new = reports("new.csv", 300, 1)
    coverleaf("evaluate", "m", new, "--accuracy", 0.75, "--out", "e")
    alone = scores()["threshold"]
    Path("both.csv").write_text(Path("old.csv").read_text() + new.read_text())
    coverleaf("evaluate", "m", "both.csv", "--accuracy", 0.75, "--out", "e")
    assert scores()["threshold"] == alone < 1


def test_few_rows_with_odd_labels(coverleaf, fit_text):
    fit_text()
    lines = ["burned floor ladder,121", "fell roofs ladder,11", "fell floor,<b>$x$", "fell,"]
    Path("new.csv").write_text("Text,Right\n" + "\n".join(lines))
    options = "--text", "text", "--target", "right", "--by", "right", "--accuracy", 0.9
    assert (
        "line 3 of new.csv, the label may have lost a leading zero"
        in coverleaf("evaluate", "m", "new.csv", *options, "--out", "e").err
    )
    result = coverleaf("evaluate", "m", "new.csv", *options, "--extra-code", 11, "--out", "e")
    assert (scores()["rows"], scores()["unknown_label_rows"]) == (3, 2)
    assert "3 checked rows are too few" in said(result)
    assert scores()["rows_needed"] >= 30
    assert "<b>" not in Path("e/index.html").read_text()


@pytest.mark.parametrize("method", ["scm", "rules", "kernel-logistic"])
def test_table_models(coverleaf, discs, method):
    header, *lines = discs.read_text().splitlines()
    Path("old.csv").write_text("\n".join([header, *lines[:70]]))
    Path("new.csv").write_text("\n".join([header, *lines[69:]]))
    coverleaf("fit", "old.csv", "--target", "kind", "--method", method, "--out", "m")
    assert coverleaf("evaluate", "m", "new.csv", "--accuracy", 0.6, "--out", "e").code == 0
    rows = coverleaf("predict", "m", "new.csv", "--verbatim").rows
    assert scores()["accuracy"] == np.mean([row["kind"] == row["prediction"] for row in rows])
    assert scores()["seen_rows"] == 1


def test_libsvm_labels_are_numbers(coverleaf):
    Path("t.svm").write_text("".join(f"+1 1:1.{n}\n-1 5000:1.{n}\n" for n in range(10)))
    Path("new.svm").write_text("1 1:2\n-1.0 5000:1.1\n")
    coverleaf("fit", "t.svm", "--out", "m")
    coverleaf("evaluate", "m", "new.svm", "--out", "e")
    assert (scores()["accuracy"], scores()["seen_rows"]) == (1, 1)
    Path("new.svm").write_text("1 1:2\n1:3\n5000:3\n-1.0 5000:4\n")
    assert "2 rows, taken as a simple random" in said(
        coverleaf("count", "m", "new.svm", "--out", "c.csv")
    )


def test_only_its_own_files_are_replaced(coverleaf, stories):
    model = Path(__file__).parents[1] / "model/kept/v1-hierarchical.model"
    Path("e").mkdir()
    Path("e/index.html").write_text("mine")
    assert "another kind" in coverleaf("evaluate", model, stories, "--out", "e").err
    Path("e/index.html").rename("e/notes.html")
    assert "no record" in coverleaf("evaluate", model, stories, "--by", "code", "--out", "e").err
    stories.rename("e/tables/unknown.csv")
    assert "an input" in coverleaf("evaluate", model, "e/tables/unknown.csv", "--out", "e").err
    Path("e/tables/unknown.csv").rename(stories)
    assert coverleaf("evaluate", model, stories, "--out", "e").code == 0
    assert not Path("e/tables/groups.csv").exists()
    assert Path("e/notes.html").read_text() == "mine"
