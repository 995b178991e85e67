"""The estimators' parameters: checked, read as a grid to search, and stored as plain data."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from coverleaf.covering.balls import METRICS
from coverleaf.covering.greedy import AT_ROW, MIDDLE, SOFT

KINDS = ("conjunction", "disjunction")
Setting = tuple[int, ...]
FIRST: Setting = (0, 0, 0, 0)
Check = tuple[Callable[[Any], bool], str]
_FORMS = {"middle": MIDDLE, "row": AT_ROW}


@dataclass(frozen=True)
class Grid:
    """What to search. A setting is a position on each of the four axes."""

    metric: str
    feature_counts: tuple[int | None, ...]
    kinds: tuple[str, ...]
    margins: tuple[float, ...]
    penalties: tuple[float, ...]
    max_balls: int
    refine: bool
    form: int
    both: bool
    max_centres: int | str | None

    @property
    def axes(self) -> dict[str, tuple[Any, ...]]:
        """Each axis's values, under the name of the plain estimator's parameter."""
        return {
            "max_features": self.feature_counts,
            "kind": self.kinds,
            "margin": self.margins,
            "penalty": self.penalties,
        }

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return tuple(len(axis) for axis in self.axes.values())

    def to_every_size(self, path: np.ndarray) -> np.ndarray:
        """Values for sizes 0 to `max_balls`: a run that stopped stands for larger sizes too."""
        return path[np.arange(self.max_balls + 1).clip(max=len(path) - 1)]

    def only(self, setting: Setting, size: int) -> "Grid":
        """The grid of one setting."""
        names = "feature_counts", "kinds", "margins", "penalties"
        axes: dict[str, Any] = {
            name: (getattr(self, name)[at],) for name, at in zip(names, setting, strict=True)
        }
        return replace(self, max_balls=size, **axes)


def one_of(*options: str) -> Check:
    return lambda v: isinstance(v, str) and v in options, " or ".join(map(repr, options))


def _number(test: Callable[[Any], bool], wanted: str, kind: type = Real) -> Check:
    return lambda v: isinstance(v, kind) and isfinite(v) and test(v), wanted  # type: ignore[arg-type]


def _either(*checks: Check) -> Check:
    return lambda v: any(test(v) for test, _ in checks), " or ".join(text for _, text in checks)


_NONE: Check = (lambda v: v is None, "None")
_FLAG: Check = (lambda v: isinstance(v, bool | np.bool_), "True or False")
_POSITIVE = _number(lambda v: v > 0, "a finite number above 0")
_COUNT = _number(lambda v: v >= 1, "a whole number from 1 up", Integral)
_SHARE = _number(lambda v: 0 < v < 1, "a number strictly between 0 and 1")
CHECKS: dict[str, Check] = {
    "kind": one_of(*KINDS),
    "penalty": _POSITIVE,
    "margin": _number(lambda v: v >= 0, "a finite number from 0 up"),
    "max_balls": _number(lambda v: v >= 0, "a whole number from 0 up", Integral),
    "max_conditions": _COUNT,
    "metric": one_of(*METRICS),
    "max_features": _either(_COUNT, _NONE),
    "refine": _FLAG,
    "smooth": _FLAG,
    "radius": one_of(*_FORMS),
    "radius_limit": _either(_POSITIVE, _NONE),
    "centres": one_of("one", "both"),
    "max_centres": _either(_COUNT, one_of("auto"), _NONE),
    "holdout": _either(_SHARE, _NONE),
    "class_weight": _either((lambda v: isinstance(v, dict), "a dict"), one_of("balanced"), _NONE),
    "select_by": one_of("cv", "bound"),
    "delta": _SHARE,
}
# The parameters of the CV forms that take a list, and the plain parameter that each one varies.
_AXES = {
    "kinds": "kind",
    "penalties": "penalty",
    "margins": "margin",
    "max_features": "max_features",
}


def read_values(
    params: dict[str, Any], checks: dict[str, Check], axes: dict[str, str]
) -> dict[str, tuple[Any, ...]]:
    """Each checked parameter's values. One of `axes` may list several, and goes by its new name."""
    values = {}
    for name, value in params.items():
        if (key := axes.get(name, name)) not in checks:
            continue
        several = name in axes and isinstance(value, Iterable) and not isinstance(value, str)
        items = list(value) if several else [value]
        test, wanted = checks[key]
        if not items or not all(map(test, items)):
            listed = ", or a list of such" if name in axes else ""
            raise ValueError(f"{name} must be {wanted}{listed}; got {value!r}.")
        values[key] = tuple(item.item() if isinstance(item, np.generic) else item for item in items)
    return values


def read_grid(params: dict[str, Any]) -> Grid:
    """The grid that the parameters describe; that of a plain estimator has one setting."""
    selects = "select_by" in params
    checks = CHECKS | {"max_balls": _COUNT} if selects else CHECKS
    values = read_values(params, checks, _AXES if selects else {})
    if params["metric"] == "precomputed" and any(values["max_features"]):
        raise ValueError("max_features needs columns, which a precomputed metric does not have.")
    return Grid(
        metric=params["metric"],
        feature_counts=values["max_features"],
        kinds=values["kind"],
        margins=tuple(map(float, values.get("margin", [0]))),
        penalties=tuple(map(float, values["penalty"])),
        max_balls=int(params["max_balls"]),
        refine=bool(params.get("refine", True)),
        form=_FORMS[params["radius"]] if "radius" in params else SOFT,
        both=params["centres"] == "both",
        max_centres=params["max_centres"],
    )


def read_bounds(params: dict[str, Any], grid: Grid) -> list[str]:
    """The bounds that apply, the default first. They are settled before any data are seen."""
    holds_out, by_bound = params["holdout"] is not None, params.get("select_by") == "bound"
    applies = {
        "holdout": holds_out and not by_bound,
        "prior": holds_out and by_bound,
        # A fixed width is a share of the mean distance, which no few rows can rebuild.
        "compression": grid.refine,
        "paper": grid.form == SOFT,
    }
    methods = [method for method in applies if applies[method]]
    allowed = ["prior"] if applies["prior"] else methods
    bound = params.get("bound") or methods[0]
    if bound not in allowed:
        known = " or ".join(map(repr, allowed))
        raise ValueError(f"With these parameters, bound must be None or {known}; got {bound!r}.")
    return sorted(methods, key=lambda method: method != bound)


def plain_params(params: dict[str, Any]) -> dict[str, Any]:
    """Parameters as JSON values. Splitters, scorers and generators only steer a fit: left out."""
    plain = {}
    for name, value in params.items():
        if name == "cv" and not isinstance(value, Integral):
            continue
        if isinstance(value, dict):
            plain[name] = {"labels": _plain(list(value)), "weights": _plain(list(value.values()))}
        elif value is None or np.isscalar(value) or isinstance(value, list | tuple | np.ndarray):
            plain[name] = _plain(value)
    return plain


def restore_params(plain: dict[str, Any]) -> dict[str, Any]:
    """The inverse of `plain_params`."""
    params = dict(plain)
    for name, value in plain.items():
        if isinstance(value, dict):
            params[name] = dict(zip(value["labels"], value["weights"], strict=True))
        elif isinstance(value, list):
            params[name] = tuple(value)
    return params


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value
