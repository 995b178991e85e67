"""The 2005 paper does not say how cross-validation breaks ties. These break them the other way."""

from coverleaf.covering import PacBayesSCMCV, SetCoveringMachineCV


class LargestSCM(SetCoveringMachineCV):
    """Of the machines of least held-out error, the one with the most balls."""

    _ties_to_more_balls = True


class LargestPacBayesSCM(PacBayesSCMCV):
    """Of the machines of least held-out error, the one with the most balls."""

    _ties_to_more_balls = True
