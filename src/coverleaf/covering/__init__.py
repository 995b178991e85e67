"""Set covering machines: a few balls around training rows, with a bound on their risk."""

from coverleaf.covering.balls import Ball
from coverleaf.covering.estimators import (
    PacBayesSCM,
    PacBayesSCMCV,
    SetCoveringMachine,
    SetCoveringMachineCV,
)

__all__ = ["Ball", "PacBayesSCM", "PacBayesSCMCV", "SetCoveringMachine", "SetCoveringMachineCV"]
