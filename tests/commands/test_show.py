import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coverleaf import load

BALL = r"IF (within|beyond) (\S+) of row \d+ THEN (\S+).*\n +row \d+: a=(\S+), b=(\S+), c=(\w+)"


@pytest.mark.parametrize("options", [(), ("--scale", "none"), ("--range", "0:7")])
def test_the_printed_machine_decides_as_predict_does(coverleaf, options):
    """Rows on a grid lie exactly on the balls' surfaces, where a rounded number would show."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(7, size=(400, 2)) / [1, 3], columns=["a", "b"])
    rows["c"] = rng.choice(["p", "q"], 400)
    rows["kind"] = np.where((rows.a - 3) ** 2 + 9 * (rows.b - 1) ** 2 <= 5, "in", "out")
    rows[:150].to_csv("t.csv", index=False)
    coverleaf("fit", "t.csv", "--target", "kind", "--method", "scm", *options, "--out", "m")
    shown = coverleaf("show", "m").out
    unit = {name: float(by) for name, by in re.findall(r"(\w): .*divided by (\S+);", shown)}
    cut = rows.copy()
    for name, low, high in re.findall(r"(\w): kept within (\S+) and (\S+);", shown):
        cut[name] = cut[name].clip(float(low), float(high))
    answer = np.full(400, re.search(r"ELSE (in|out)", shown)[1], dtype=object)
    for side, radius, then, a, b, c in reversed(re.findall(BALL, shown)):
        gaps = (cut.a - float(a)) / unit["a"], (cut.b - float(b)) / unit["b"]
        distance = np.sqrt(gaps[0] ** 2 + gaps[1] ** 2 + 2 * (rows.c != c))
        answer[(distance <= float(radius)) == (side == "within")] = then
    assert set(answer) == {"in", "out"}
    assert answer.tolist() == load("m").predict(rows).prediction.tolist()
    if options:
        printed = float(re.search(r"at most ([\d.]+)%", shown)[1])
        assert 0 <= printed - 100 * load("m").estimator.risk_bound() < 0.1


def test_fit_prints_the_rule_and_the_bound_that_show_does(coverleaf, discs):
    said = coverleaf("fit", discs, "--target", "kind", "--method", "rules", "--out", "m").out
    rule = load("m").estimator.rules()
    assert "THEN" in rule and "the error on new rows is at most" in rule
    assert rule in said and rule in coverleaf("show", "m").out


def test_each_terms_share_is_shown(coverleaf, fit_text):
    fit_text("--with", "shop", "hours")
    shares = re.findall(r"(words|shop|hours): (\d+)%", coverleaf("show", "m").out)
    assert [name for name, _ in shares] == ["words", "shop", "hours"]
    assert sum(int(share) for _, share in shares) == pytest.approx(100, abs=1)
    Path("new.csv").write_text("story,shop\nfell,a\n")
    assert "no column 'hours'" in coverleaf("predict", "m", "new.csv").err
