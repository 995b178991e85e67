"""Small fits that reach all of this package's compiled code."""

import numpy as np

from coverleaf.covering import PacBayesSCMCV, RuleMachineCV, SetCoveringMachineCV


def warm_up() -> None:
    y = np.arange(30) % 3 == 0
    X = np.random.default_rng(0).normal(size=(30, 3)) + y[:, None]
    for model in (
        SetCoveringMachineCV(),
        PacBayesSCMCV(),
        PacBayesSCMCV(refine=False),
        PacBayesSCMCV(select_by="bound"),
        RuleMachineCV(max_conditions=1, shapes=["list", "points"], conditions="threshold", cv=2),
    ):
        model.fit(X, y).predict(X)
