"""Set covering machines: a few balls around training rows, with a bound on their risk."""

from coverleaf.covering.ball import Ball
from coverleaf.covering.estimators import PacBayesSCM, SetCoveringMachine
from coverleaf.covering.estimators_cv import PacBayesSCMCV, SetCoveringMachineCV

__all__ = ["Ball", "PacBayesSCM", "PacBayesSCMCV", "SetCoveringMachine", "SetCoveringMachineCV"]
