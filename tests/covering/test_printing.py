import numpy as np
import pandas as pd
import pytest

from coverleaf import PacBayesSCM, SetCoveringMachine


def test_rules_of_a_worked_case(line):
    X, y = line
    machine = SetCoveringMachine().fit(pd.DataFrame({"dose": X[:, 0]}), y)
    assert machine.rules().splitlines()[:4] == [
        "well against sick: a conjunction of 1 ball",
        "  [0] IF within 2.5 of row 3 THEN sick  (3 rows, 0 wrong)",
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
