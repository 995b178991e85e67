import numpy as np

from coverleaf.model.outcomes import Outcomes

LABEL = np.repeat(["no", "yes"], [900, 100])
PLACE = np.append(np.arange(900), np.arange(100))


def outcomes(no, yes, costs=None):
    """So many rows of each class are right, and the wrong ones of `yes` are the least sure."""
    right = np.where(LABEL == "no", no, yes) > PLACE
    return Outcomes(LABEL, right, np.where(right | (LABEL == "no"), 0.9, 0.6), costs)


def test_a_gain_that_could_be_luck_is_no_gain():
    assert not outcomes(890, 12).beats_constant
    assert outcomes(890, 30).beats_constant
    assert outcomes(890, 30).majority == ("no", 0.9)
    assert outcomes(450, 30).recalls == {"no": 0.5, "yes": 0.3}


def test_with_costs_the_constant_to_beat_is_the_cheapest():
    assert outcomes(700, 90, {"no": 1, "yes": 9}).beats_constant
    assert "'yes'" in outcomes(700, 90, {"no": 1, "yes": 1000}).doubts()[0]


def test_only_mistakes_that_pass_the_threshold_are_missed():
    assert outcomes(890, 30).missed_at(0.6).startswith("70% of the rows of 'yes'")
    assert outcomes(890, 30).missed_at(0.7) == ""
