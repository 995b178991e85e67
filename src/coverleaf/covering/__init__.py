"""Set covering machines: a few balls or conditions, with a bound on their risk."""

from coverleaf.covering.balls import Ball
from coverleaf.covering.estimators import (
    PacBayesSCM,
    PacBayesSCMCV,
    SetCoveringMachine,
    SetCoveringMachineCV,
)
from coverleaf.covering.rules.estimator import RuleMachineCV

__all__ = [
    "Ball",
    "PacBayesSCM",
    "PacBayesSCMCV",
    "RuleMachineCV",
    "SetCoveringMachine",
    "SetCoveringMachineCV",
]
