import numpy as np
import pytest
from sklearn.datasets import make_blobs

from coverleaf import PacBayesSCMCV, SetCoveringMachineCV
from coverleaf.bench.peers.largest_machines import LargestPacBayesSCM, LargestSCM


@pytest.mark.parametrize(
    ("usual", "largest"), [(SetCoveringMachineCV, LargestSCM), (PacBayesSCMCV, LargestPacBayesSCM)]
)
def test_the_two_rules_take_the_two_ends_of_a_tie(usual, largest):
    X, y = make_blobs(80, centers=[[0, 0], [3, 3]], random_state=0)
    fewest, most = (make(max_balls=12).fit(X, y) for make in (usual, largest))
    error, balls = fewest.cv_results_["error"], fewest.cv_results_["balls"]
    tied = balls[np.isclose(error, error.min())]
    assert tied.min() < tied.max()
    assert fewest.best_params_["max_balls"] == tied.min()
    assert most.best_params_["max_balls"] == tied.max()
