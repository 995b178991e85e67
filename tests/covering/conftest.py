import matplotlib
import numpy as np
import pytest

from coverleaf import PacBayesSCM, PacBayesSCMCV, SetCoveringMachine, SetCoveringMachineCV

matplotlib.use("Agg")


@pytest.fixture(params=[SetCoveringMachine, PacBayesSCM, SetCoveringMachineCV, PacBayesSCMCV])
def make(request):
    """Each of the four estimators."""
    return request.param


@pytest.fixture
def draw():
    """Noisy rows whose class follows the first two columns; on a lattice, full of ties."""

    def draw(seed, rows=60, columns=3, lattice=False, classes=2):
        random = np.random.default_rng(seed)
        X = random.normal(size=(rows, columns))
        score = X[:, 0] + X[:, 1] ** 2 + random.normal(scale=0.6, size=rows)
        y = np.digitize(score, np.quantile(score, np.arange(1, classes) / classes))
        return (np.round(1.5 * X) if lattice else X), y

    return draw


@pytest.fixture
def line():
    """Three "sick" rows between "well" ones, on a line."""
    X = np.array([[0.0], [1], [4], [5], [6], [10], [11]])
    return X, np.array(["well", "well", "sick", "sick", "sick", "well", "well"])
