"""The estimators' parameters: checked, read as a grid to search, and stored as plain data."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from coverleaf.covering.balls import METRICS
from coverleaf.covering.greedy import AT_ROW, MIDDLE, SOFT
from coverleaf.parameters import (
    COUNT,
    FLAG,
    NONE,
    NOT_NEGATIVE,
    POSITIVE,
    SHARE,
    WHOLE,
    check_parameters,
    instance_of,
    listed,
    one_of,
    one_or_several,
)

KINDS = ("conjunction", "disjunction")
Setting = tuple[int, ...]
FIRST: Setting = (0, 0, 0, 0)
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


CONSTRAINTS = {
    "kind": one_of(*KINDS),
    "penalty": POSITIVE,
    "margin": NOT_NEGATIVE,
    "max_balls": WHOLE,
    "metric": one_of(*METRICS),
    "max_features": COUNT | NONE,
    "refine": FLAG,
    "smooth": FLAG,
    "radius": one_of(*_FORMS),
    "radius_limit": POSITIVE | NONE,
    "centres": one_of("one", "both"),
    "max_centres": COUNT | one_of("auto") | NONE,
    "holdout": SHARE | NONE,
    "class_weight": instance_of(dict, "a dict") | one_of("balanced") | NONE,
    "select_by": one_of("cv", "bound"),
    "delta": SHARE,
}
_SEARCH_CONSTRAINTS = CONSTRAINTS | {
    "kinds": one_or_several(CONSTRAINTS["kind"]),
    "penalties": one_or_several(POSITIVE),
    "margins": one_or_several(NOT_NEGATIVE),
    "max_features": one_or_several(COUNT | NONE),
    "max_balls": COUNT,
}


def read_grid(estimator: Any) -> Grid:
    """The grid that an estimator's parameters describe; that of a plain one has one setting."""
    params = estimator.get_params(deep=False)
    if "select_by" in params:
        check_parameters(estimator, _SEARCH_CONSTRAINTS)
        kinds, penalties, margins = params["kinds"], params["penalties"], params.get("margins", 0)
    else:
        check_parameters(estimator, CONSTRAINTS)
        kinds, penalties, margins = params["kind"], params["penalty"], params.get("margin", 0)
    feature_counts = listed(params["max_features"])
    if params["metric"] == "precomputed" and any(feature_counts):
        raise ValueError("max_features needs columns, which a precomputed metric does not have.")
    return Grid(
        metric=params["metric"],
        feature_counts=feature_counts,
        kinds=listed(kinds),
        margins=tuple(map(float, listed(margins))),
        penalties=tuple(map(float, listed(penalties))),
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
