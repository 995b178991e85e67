"""A reader with the printout and a pencil gets the answers of `predict`."""

import json
import re
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest

from coverleaf import RuleMachineCV
from coverleaf.covering.rules.printing import Printer, tally
from coverleaf.covering.rules.rule import KINDS, SHAPES, Condition, Rule
from coverleaf.covering.rules.table import read_table

SQUARE = r"\(\((.+?) ([+-]) (\S+)\)/(\S+)\)\^2"


class Pencil:
    """Applies a printout, knowing nothing but its text."""

    def __init__(self, text):
        self.quotes = []
        lines = [line for line in text.splitlines() if line.startswith("  ")]
        lines = [re.sub(r'"(?:[^"\\]|\\.)*"', self.put_aside, line) for line in lines]
        self.lines = [re.sub(r"^(\[\d+\] )?|  \(.*?\)$", "", line.strip()) for line in lines]

    def put_aside(self, quote):
        self.quotes.append(json.loads(quote[0]))
        return f"§{len(self.quotes) - 1}"

    def name(self, text):
        return self.quotes[int(text[1:])] if text.startswith("§") else text

    def passes(self, test, row):
        if pair := re.fullmatch(r"\((.* missing) (or|and) (.* missing)\)", test):
            return (any if pair[2] == "or" else all)(self.passes(t, row) for t in pair.group(1, 3))
        if wrapped := re.fullmatch(r"\((.*) or missing\)", test):
            test = wrapped[1]
        if level := re.fullmatch(r"(.*) is (not )?(.*)", test):
            cell, negated = row[self.name(level[1])], bool(level[2])
            if level[3] == "missing":
                return pd.isna(cell) != negated
            return bool(wrapped) if pd.isna(cell) else (str(cell) == self.name(level[3])) != negated
        left, sign, limit = re.fullmatch(r"(.*) (<=|>) (\S+)", test).groups()
        if squares := re.findall(SQUARE, left):
            parts = ((row[self.name(n)] + float(s + c)) / float(u) for n, s, c, u in squares)
            value = round(sum(part**2 for part in parts), 9)
        else:
            value = row[self.name(left)]
        return bool(wrapped) if pd.isna(value) else (value > float(limit)) == (sign == ">")

    def answer(self, row):
        """The class, and the number of the line that gave it."""
        totals = Counter()
        for at, line in enumerate(self.lines):
            parts = re.fullmatch(r"(?:ELSE )?IF (.*) (THEN|ADD) (.*)", line)
            parts = parts or re.fullmatch(r"(?:ELSE|ALWAYS) ()(?:(ADD) )?(.*)", line)
            tests, verb, result = parts.groups()
            if tests.startswith("total >= "):
                if totals[""] < int(tests.split()[-1]):
                    continue
            elif tests and not all(self.passes(test, row) for test in tests.split(" AND ")):
                continue
            if verb != "ADD":
                return self.name(result), at
            parts = (part.rpartition(" ") for part in result.split(", "))
            points = {self.name(name): int(number) for name, _, number in parts}
            totals.update(points)
        return max(points, key=totals.__getitem__), None

    def answers(self, table):
        return [self.answer(row)[0] for row in table.to_dict("records")]


NUMBERS = ["blood pressure", "total", "a AND b", "x-1"]
LEVELS = ["east", "missing", "not west", "03", 'the "annex"', "x or missing", " pad", "é\n"]
CLASSES = ["well", "ADD 1, b", "2"]
VALUES = [-2.5, -1e-5, 0.0, 0.1, 0.3, 1.0, 3.0, 1e20]


def any_table(random, rows=120):
    """Cells fall on thresholds and on surfaces, and a fifth are gaps."""
    cells = {name: random.choice(VALUES, rows) for name in NUMBERS}
    cells |= {name: random.choice([*LEVELS, "unseen"], rows) for name in ("ward", "is")}
    return pd.DataFrame(cells).mask(random.random((rows, 6)) < 0.2)


def any_condition(random, kind, negated, gaps):
    pair = tuple(random.choice(4, 2, replace=False).tolist())
    ball = {"centre": tuple(random.choice(VALUES[:-1], 2)), "units": (0.1, 2.0)}
    if kind == "level":
        fields = {"columns": (random.integers(4, 6),), "value": str(random.choice(LEVELS))}
    elif kind == "threshold":
        fields = {"columns": pair[:1], "value": random.choice(VALUES)}
    elif kind == "ball":
        fields = {"columns": pair, "value": random.choice([1.0, 4.0, 100.0]), **ball}
    else:  # saved rules may test two columns
        fields = random.choice([{"columns": (random.integers(6),)}, {"columns": pair, **ball}])
    return Condition(kind, negated=negated, gaps=gaps, **fields)


def any_rule(random, shape, classes, first):
    def other():
        return any_condition(random, random.choice(KINDS), *(random.random(2) < 0.5).tolist())

    extra = 0 if shape == "points" else random.integers(2)
    count = classes - 1 if shape == "conjunction" else random.integers(1, 5)
    lines = [
        (line, *(other() for _ in range(extra)))
        for line in [first, *(other() for _ in range(count - 1))]
    ]
    if shape != "points":
        values = np.eye(classes)[np.arange(count + 1) % classes]
    else:
        values = random.choice([-3.0, -1, 1, 2], (count + 1, classes if classes > 2 else 1))
        values[-1] += 0.5 * (classes == 2)
    return Rule(shape, tuple(lines), np.arange(classes), values)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", SHAPES)
def test_any_rule_is_printed_as_it_decides(shape, kind):
    for seed, negated, gaps, classes in product(range(3), [False, True], [False, True], [2, 3]):
        random = np.random.default_rng([seed, negated, gaps, classes])
        rule = any_rule(random, shape, classes, any_condition(random, kind, negated, gaps))
        X = any_table(random)
        fired = rule.fired(read_table(X, {4, 5}, range(6)))
        tallies = tally(rule, fired, np.zeros(len(X), int), classes)
        text = "\n".join(Printer(rule, list(X), CLASSES, np.ones(classes)).text(tallies))
        assert Pencil(text).answers(X) == [CLASSES[at] for at in rule.answers(fired)], text


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("conditions", [("threshold", "level"), ("ball", "level")], ids="+".join)
def test_the_printout_decides_as_predict_does(clinic, shape, classes, conditions):
    (X, y), (new, _) = clinic(0, classes=classes), clinic(1, rows=200)
    machine = RuleMachineCV(shapes=shape, conditions=conditions).fit(X, y)
    rows = pd.concat([X, new])
    assert machine.n_conditions_ > 0
    assert Pencil(machine.rules()).answers(rows) == list(machine.predict(rows))


@pytest.mark.parametrize("conditions", [("threshold", "ball"), ("ball",)], ids="+".join)
@pytest.mark.parametrize("shape", SHAPES)
def test_where_gaps_decide_every_test_for_one_is_of_one_column(shape, conditions):
    for seed in range(3):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.normal(size=(600, 3)).round(1), columns=list("abc"))
        X = X.mask(random.random(X.shape) < 0.2)
        y = np.where((X.a.isna() | X.b.isna()) ^ (random.random(600) < 0.03), "out", "in")
        machine = RuleMachineCV(3, shapes=shape, conditions=conditions).fit(X[:300], y[:300])
        for test in machine._rule.conditions:
            assert test.kind != "gap" or (len(test.columns) == 1 and test.negated != test.gaps)
        said = Pencil(machine.rules()).answers(X[300:])
        assert said == list(machine.predict(X[300:]))
        assert np.mean(said != y[300:]) < 0.1


def test_a_saved_test_of_two_columns_for_gaps_is_printed_whole():
    X = pd.DataFrame({"a": [np.nan, 1, 2, 3] * 3, "b": np.arange(12.0)})
    state = RuleMachineCV(1, shapes="list", cv=2).fit(X, X.a.isna())._to_state()
    state["fitted"]["rule"]["lines"][0][0].update(columns=[0, 1], centre=[0, 0], units=[1, 1])
    saved, new = RuleMachineCV._from_state(state), X.assign(b=[0, np.nan, 1] * 4)
    assert saved.predict(new).tolist() == new.isna().any(axis=1).tolist()
    assert Pencil(saved.rules()).answers(new) == list(map(str, saved.predict(new)))


def test_each_line_counts_its_rows_and_errors_and_explains_them(clinic):
    X, y = clinic(2)
    machine = RuleMachineCV(shapes="list").fit(X, y)
    text = machine.rules()
    found = pd.DataFrame([Pencil(text).answer(row) for row in X.to_dict("records")])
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
