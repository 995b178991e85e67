import numpy as np
import pytest

from coverleaf import KernelLogisticCV, RuleMachineCV, SetCoveringMachineCV, TextFeatures
from coverleaf.parameters import COUNT, NONE, POSITIVE, listed, one_or_several


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KernelLogisticCV(max_cv_rows=0), "max_cv_rows must be a whole number from 1 up or None"),
        (KernelLogisticCV(solver="sag"), "solver must be 'auto', 'rows' or 'newton'; got 'sag'"),
        (SetCoveringMachineCV(penalties=[1, 0]), "above 0, or a list of such; got [1, 0]"),
        (RuleMachineCV(shapes="tree"), "shapes must be 'conjunction', 'list' or 'points', or a"),
        (TextFeatures(["words"]), "recipe must be 'paper', 'words', "),
    ],
)
def test_every_estimator_names_a_bad_parameter_alike(estimator, message):
    with pytest.raises(ValueError) as refusal:
        estimator.fit(np.eye(4), [0, 1, 0, 1])
    assert message in str(refusal.value)


def test_numbers_may_be_numpy_s_but_must_be_finite():
    assert COUNT.holds(np.int8(3)) and POSITIVE.holds(np.float32(0.5))
    assert not any(map(POSITIVE.holds, [np.inf, np.nan, "1", None, [1]]))


def test_several_values_come_in_any_collection():
    sizes = one_or_several(COUNT | NONE)
    for given in ([1, 2], (1, 2), range(1, 3), np.array([1, 2])):
        assert sizes.holds(given)
        assert [(size, type(size)) for size in listed(given)] == [(1, int), (2, int)]
    assert sizes.holds(None) and not sizes.holds([]) and not sizes.holds([1, 0.5])
