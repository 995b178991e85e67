import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coverleaf import load
from coverleaf.model.rows import frame_rows
from coverleaf.pipeline.families.score_parts import score_parts


def check_sums(model, frame):
    """The parts, whole and as printed, add up to the log odds that the estimator gives."""
    rows, said = frame_rows(model, frame), model.predict(frame, top=2, explain=True)
    X = rows.encoded(model.features)
    logs = pd.DataFrame(model.estimator.predict_log_proba(X), columns=model.estimator.classes_)
    odds = [logs.at[n, row.prediction] - logs.at[n, row.top_2] for n, row in said.iterrows()]
    assert said.runner_up.tolist() == said.top_2.tolist()
    parts = score_parts(
        model.estimator,
        model.features,
        rows.X,
        X,
        said.prediction.to_numpy(),
        said.top_2.to_numpy(),
    )
    assert [sum(own.values()) for own in parts] == pytest.approx(odds, abs=1e-4)
    printed = [sum(map(float, re.findall(r" ([-+]\d+\.\d\d)", why))) for why in said.why]
    assert printed == pytest.approx(odds, abs=0.036)
    return parts


@pytest.mark.parametrize(
    ("recipe", "options"),
    [("paper", ()), ("pairs", ()), ("mixed", ()), ("words", ("--with", "shop", "hours"))],
)
def test_a_texts_words_add_up(fit_text, reports, recipe, options):
    fit_text(*options, recipe=recipe)
    frame = pd.read_csv(reports("new.csv", 30, 1))
    frame.loc[0, "story"] = "Worker FELL, roofs; (Stairs)"
    frame.loc[1, "story"] = "stairs" * 9
    parts = check_sums(load("m"), frame)[0]
    assert {"fell", "roofs", "stairs", "(base)"} <= set(parts)
    assert ("worker fell" in parts) == (recipe == "pairs")
    assert ("(shop)" in parts) == bool(options)


def test_a_tables_columns_add_up(coverleaf, discs):
    coverleaf("fit", discs, "--target", "kind", "--keep-examples", "--out", "m")
    frame = pd.DataFrame({"x": [0.1, 5], "y": [5, 9.9], "shade": "dark"})
    parts = check_sums(load("m"), frame)
    assert [max(own, key=own.get) for own in parts] == ["x", "y"]
    first = coverleaf("predict", "m", discs, "--explain", "--verbatim").rows[0]
    own = f"{first['kind']}: x={float(first['x']):g}, y={float(first['y']):g}, shade="
    assert first["nearest_1"].startswith(own)


def test_the_deciding_word_comes_first_and_examples_are_a_choice(coverleaf, fit_text):
    old = fit_text("--keep-examples") and pd.read_csv("old.csv", dtype=str)
    Path("new.csv").write_text(f"story\n{old.story[7]}\nzebra\n")
    known, unknown = coverleaf("predict", "m", "new.csv", "--explain").rows
    assert known["nearest_1"] == f"{old.code[7]}: {old.story[7]}"
    assert (known["no_known_word"], unknown["no_known_word"]) == ("no", "yes")
    assert unknown["nearest_1"] == ""

    fit_text()
    assert load("m").examples is None
    said = load("m").predict(pd.DataFrame({"story": ["fell roofs ladder"]}), explain=True)
    assert "nearest_1" not in said
    differs = np.flatnonzero([a != b for a, b in zip("011", said.runner_up[0], strict=True)])
    assert said.why[0].split()[0] == ["fell", "roofs", "ladder"][differs[0]]


@pytest.mark.parametrize("method", ["scm", "rules"])
def test_a_rule_names_a_condition_that_show_prints(coverleaf, discs, method):
    coverleaf("fit", discs, "--target", "kind", "--method", method, "--out", "m")
    shown = coverleaf("show", "m").out
    reasons = {row["why"] for row in coverleaf("predict", "m", discs, "--explain").rows}
    numbers = {number for why in reasons for number in re.findall(r"\d+\.?\d*", why)}
    assert len(reasons) > 1
    assert numbers
    assert numbers <= set(re.findall(r"\d+\.?\d*", shown))
