"""What an estimator's parameters may be, and the one check of them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Constraint:
    """What a parameter must be, in words and as a test. `a | b` allows either."""

    wanted: str
    holds: Callable[[Any], bool]

    def __or__(self, other: "Constraint") -> "Constraint":
        return Constraint(
            f"{self.wanted} or {other.wanted}",
            lambda value: self.holds(value) or other.holds(value),
        )


def check_parameters(
    estimator: Any, constraints: Mapping[str, Constraint], error: type[Exception] = ValueError
) -> None:
    """Raise `error` for the first of the estimator's parameters that breaks its constraint."""
    for name, value in estimator.get_params(deep=False).items():
        if name in constraints and not constraints[name].holds(value):
            raise error(f"{name} must be {constraints[name].wanted}; got {value!r}.")


def one_of(*options: str) -> Constraint:
    *others, last = map(repr, options)
    wanted = f"{', '.join(others)} or {last}" if others else last
    return Constraint(wanted, lambda value: isinstance(value, str) and value in options)


def instance_of(kind: Any, wanted: str) -> Constraint:
    return Constraint(wanted, lambda value: isinstance(value, kind))


def one_or_several(each: Constraint) -> Constraint:
    """For a parameter whose values are searched. `listed` reads it."""
    return Constraint(
        f"{each.wanted}, or a list of such",
        lambda value: bool(listed(value)) and all(map(each.holds, listed(value))),
    )


def listed(value: Any) -> tuple[Any, ...]:
    """One value or several, as a tuple of Python's own types."""
    is_several = isinstance(value, Collection) and not isinstance(value, str)
    items = value if is_several else [value]
    return tuple(item.item() if isinstance(item, np.generic) else item for item in items)


def _number(kind: Any, wanted: str, test: Callable[[Any], bool]) -> Constraint:
    return Constraint(
        wanted, lambda value: isinstance(value, kind) and isfinite(value) and test(value)
    )


NONE = instance_of(type(None), "None")
FLAG = Constraint("True or False", lambda value: np.isscalar(value) and value in (True, False))
POSITIVE = _number(Real, "a finite number above 0", lambda number: number > 0)
NOT_NEGATIVE = _number(Real, "a finite number from 0 up", lambda number: number >= 0)
SHARE = _number(Real, "a number strictly between 0 and 1", lambda number: 0 < number < 1)
WHOLE = _number(Integral, "a whole number from 0 up", lambda number: number >= 0)
COUNT = _number(Integral, "a whole number from 1 up", lambda number: number >= 1)
