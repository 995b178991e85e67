"""The random classifier behind a machine whose radii are intervals."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from coverleaf.covering.base import CoveringClassifier
from coverleaf.covering.bounds import gibbs_risk
from coverleaf.covering.machine import Model


class GibbsClassifier(CoveringClassifier):
    """What the PAC-Bayes estimators add."""

    def vote_share(self, X: Any) -> np.ndarray:
        """The chance that random radii say `classes_[1]`; (n, classes) if there are more than two.

        It is a share of votes, not a calibrated probability.
        """
        distances, shares = self._distances(X), []
        for machine, distance in zip(self._model.machines, distances, strict=True):
            vote = machine.votes(distance)[-1]
            shares.append(1 - vote if machine.disjunction else vote)
        return shares[0] if len(shares) == 1 else np.column_stack(shares)

    def predict_gibbs(self, X: Any, random_state: Any = None) -> np.ndarray:
        """Classify each row with radii drawn afresh from their intervals."""
        distances, random = self._distances(X), check_random_state(random_state)
        machines, relative = [], []
        for machine, distance in zip(self._model.machines, distances, strict=True):
            # Each row has radii of its own, so measure it in them, against hard balls of radius 1.
            radii = random.uniform(machine.inner[:, None], machine.outer[:, None], distance.shape)
            unit = np.ones(len(radii))
            machines.append(replace(machine, inner=unit, outer=unit))
            relative.append(np.divide(distance, radii, out=2.0 * (distance > 0), where=radii > 0))
        drawn = Model(self._model.space, tuple(machines))
        return self.classes_[drawn.staged_classes(relative)[-1]]

    def gibbs_risk_bound(self, delta: float = 0.05) -> float:
        """The paper's bound on the error rate of `predict_gibbs`, not that of `predict`."""
        return float(gibbs_risk(self._evidence("paper", delta), delta)[-1])
