"""A reader with the printout and a pencil gets the answers of `predict`."""

import json
import re
from collections import Counter

import pandas as pd
import pytest

from coverleaf import RuleMachineCV

NAME = r'(?:"(?:[^"\\]|\\.)*"|[^\W\d][\w.-]*)'
SQUARE = rf"\(\(({NAME}) ([+-]) (\S+)\)/(\S+)\)\^2"


def name(text):
    return json.loads(text) if text.startswith('"') else text


def passes(test, row):
    if wrapped := re.fullmatch(r"\((.*) or missing\)", test):
        test = wrapped[1]
    if gap := re.fullmatch(rf"({NAME}) is (not )?missing", test):
        return pd.isna(row[name(gap[1])]) != bool(gap[2])
    if level := re.fullmatch(rf"({NAME}) is (not )?(.*)", test):
        cell = row[name(level[1])]
        return bool(wrapped) if pd.isna(cell) else (str(cell) == name(level[3])) != bool(level[2])
    left, sign, limit = re.fullmatch(r"(.*) (<=|>) (\S+)", test).groups()
    if squares := re.findall(SQUARE, left):
        value = round(
            sum(((row[name(n)] + float(s + c)) / float(u)) ** 2 for n, s, c, u in squares), 9
        )
    else:
        value = row[name(left)]
    return bool(wrapped) if pd.isna(value) else (value > float(limit)) == (sign == ">")


def by_pencil(text, row):
    """The answer, and the number of the line that gave it."""
    totals, lines = Counter(), [line for line in text.splitlines() if line.startswith("  ")]
    for at, line in enumerate(re.sub(r"  \(.*?\)$", "", line.strip()) for line in lines):
        parts = re.fullmatch(
            r"(?:(?:\[\d+\] )?(?:ELSE )?IF (.*?) |ELSE |ALWAYS )(THEN |ADD )?(.*)", line
        )
        parts = re.fullmatch(r"(?:\[\d+\] )?(?:ELSE )?IF (.*) (THEN |ADD )(.*)", line) or parts
        tests, verb, result = parts.groups()
        if tests and tests.startswith("total >= "):
            if totals[""] < int(tests.split()[-1]):
                continue
        elif tests and not all(passes(test, row) for test in tests.split(" AND ")):
            continue
        if verb != "ADD ":
            return name(result), at
        points = {
            name(part.rpartition(" ")[0]): int(part.split()[-1]) for part in result.split(", ")
        }
        totals.update(points)
    return max(points, key=totals.__getitem__), None


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("shape", ["conjunction", "list", "points"])
@pytest.mark.parametrize("conditions", [("threshold", "level"), ("ball", "level")], ids="+".join)
def test_the_printout_decides_as_predict_does(clinic, shape, classes, conditions):
    (X, y), (new, _) = clinic(0, classes=classes), clinic(1, rows=200)
    machine = RuleMachineCV(shapes=shape, conditions=conditions).fit(X, y)
    text, rows = machine.rules(), pd.concat([X, new])
    assert machine.n_conditions_ > 0
    assert [by_pencil(text, row)[0] for row in rows.to_dict("records")] == list(
        machine.predict(rows)
    )


def test_each_line_counts_its_rows_and_errors_and_explains_them(clinic):
    X, y = clinic(2)
    machine = RuleMachineCV(shapes="list").fit(X, y)
    text = machine.rules()
    found = pd.DataFrame([by_pencil(text, row) for row in X.to_dict("records")])
    wrong = (found[0] != y).groupby(found[1])
    printed = re.findall(r"  \((\d+) rows?, (\d+) \w+\)$", text, re.MULTILINE)
    assert [tuple(map(int, pair)) for pair in printed] == list(
        zip(wrong.size(), wrong.sum(), strict=True)
    )
    lines = [line for line in text.splitlines() if line.startswith("  ")]
    assert all(why in lines[at] for why, at in zip(machine.explain(X), found[1], strict=True))


def test_a_threshold_is_as_round_as_the_rows_allow():
    X = pd.DataFrame({"x": [1.234, 2.71828, 3.14159, 7.3891, 8.1, 9.99] * 5})
    text = RuleMachineCV(shapes="conjunction").fit(X, X.x > 5).rules()
    assert re.search(r"x (>|<=) 5 ", text)


def test_the_printed_bound_is_no_smaller_than_the_computed_one(clinic):
    machine = RuleMachineCV(select_by="bound").fit(*clinic(3))
    printed = float(re.search(r"at most ([\d.]+)%", machine.rules())[1])
    assert 0 <= printed - 100 * machine.risk_bound() < 0.1
