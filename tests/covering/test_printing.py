import re

import numpy as np
import pandas as pd
import pytest

from coverleaf import PacBayesSCM, SetCoveringMachine, SetCoveringMachineCV


def test_rules_of_a_worked_case(line):
    X, y = line
    machine = SetCoveringMachine().fit(pd.DataFrame({"dose": X[:, 0]}), y)
    assert machine.rules().splitlines()[:4] == [
        "well against sick: a conjunction of 1 ball",
        "  [0] IF within 2.5000000025 of row 3 THEN sick  (3 rows, 0 wrong)",
        "      row 3: dose = 5",
        "  ELSE well  (4 rows, 0 wrong)",
    ]


def test_rules_take_the_users_own_terms(line):
    machine = PacBayesSCM().fit(*line)
    assert "mg = " in machine.rules(feature_names=["mg"])
    text = machine.rules(class_names={"sick": "ill"}, describe_row=lambda row: f"patient {row}")
    assert "THEN ill" in text
    assert f"patient {machine.balls_[0].row}" in text
    with pytest.raises(ValueError, match="Expected 1 feature names"):
        machine.rules(feature_names=["a", "b"])


def test_the_printed_bound_is_rounded_up(draw):
    machine = SetCoveringMachine(max_balls=1).fit(*draw(0, rows=300))
    printed = float(machine.rules().split("at most ")[1].split("%")[0])
    assert 0 <= printed - 100 * machine.risk_bound() < 0.1


@pytest.mark.parametrize("kind", ["conjunction", "disjunction"])
def test_deciding_balls_explain_predictions_and_counts(draw, kind):
    X, y = draw(0, rows=150)
    machine = PacBayesSCM(kind, refine=False, centres="both").fit(X, y)
    decider, predicted = machine.deciding_ball(X), machine.predict(X)
    np.testing.assert_array_equal(predicted, (decider >= 0) == (kind == "disjunction"))
    for number, ball in enumerate(machine.balls_):
        own = decider == number
        assert (ball.covered, ball.wrong) == (own.sum(), (predicted != y)[own].sum())
        distance = np.linalg.norm(X[own] - ball.centre, axis=1)
        assert (distance > ball.inner if ball.outside else distance < ball.outer).all()


def test_with_more_classes_the_deciding_ball_belongs_to_the_winner(draw):
    X, y = draw(0, classes=4)
    machine = SetCoveringMachine("disjunction").fit(X, y)
    decider = machine.deciding_ball(X)
    targets = [machine.balls_[number].target for number in decider[decider >= 0]]
    assert targets == machine.predict(X)[decider >= 0].tolist()
    assert machine.rules().count(" against not ") == 4


def by_hand(text, X):
    """Follow the printout, and nothing else."""
    scores, names = [], []
    for block in text.split("\n\n")[:-1]:
        name, rest, kind = re.match(r"(.+) against (.+): a (\w+)", block).groups()
        vote, nearest = np.ones(len(X)), np.ones(len(X))
        pattern = r"IF (\w+) (\S+)(?: to (\S+))? of row .*\n +row \d+: (.*)"
        for side, low, high, centre in re.findall(pattern, block):
            centre = [float(value) for value in re.findall(r"= ([^,]+)", centre)]
            distance = np.sqrt(((X - centre) ** 2).sum(axis=1))
            low, high = float(low), float(high or low)
            within = np.interp(distance, [low, high], [1, 0]) if high > low else distance <= low
            vote *= within if side == "beyond" else 1 - within
            clear = 2 * distance / np.maximum(distance + (low + high) / 2, 1e-300) - 1
            nearest = np.minimum(nearest, -clear if side == "beyond" else clear)
        if not rest.startswith("not "):
            return np.where((vote > 0.500000001) == (kind == "conjunction"), name, rest)
        score = 2 * vote - 1 + np.where((vote == 0) | (vote == 1), nearest, 0)
        scores.append(score if kind == "conjunction" else -score)
        names.append(name)
    return np.array(names)[np.argmax(scores, axis=0)]


@pytest.mark.parametrize("kind", ["conjunction", "disjunction"])
@pytest.mark.parametrize(("classes", "lattice"), [(2, True), (2, False), (3, False)])
@pytest.mark.parametrize(
    "machine",
    [
        SetCoveringMachine(radius="row"),
        SetCoveringMachine(centres="both"),
        PacBayesSCM(),
        PacBayesSCM(refine=False, margin=0.3, centres="both"),
    ],
)
def test_the_printed_rule_decides_as_predict_does(draw, machine, kind, classes, lattice):
    X, y = draw(0, rows=150, classes=classes, lattice=lattice)
    rows = 1e6 + 0.1 * np.vstack([X, draw(1, rows=2000, lattice=lattice)[0]])
    machine.set_params(kind=kind).fit(rows[:150], y.astype(str))
    np.testing.assert_array_equal(by_hand(machine.rules(), rows), machine.predict(rows))


def test_a_radius_that_many_rows_lie_on_is_not_rounded_down():
    X = np.random.default_rng(0).integers(0, 2, (1000, 5)).astype(float)
    y = (X.sum(axis=1) <= 2).astype(str)
    machine = SetCoveringMachineCV(radius="row", select_by="bound").fit(X, y)
    np.testing.assert_array_equal(by_hand(machine.rules(), X), y)


def test_explain_names_the_ball_that_decided(line):
    assert SetCoveringMachine().fit(*line).explain([[5], [20]], ["mg"], {"sick": "ill"}) == [
        "[0] within 2.5000000025 of row 3 (mg = 5), so ill",
        "no ball decides",
    ]
