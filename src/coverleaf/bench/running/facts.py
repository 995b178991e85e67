"""Size, bounds and chosen parameters, read from a fitted model.

Models are told apart by their attributes. Importing their classes would tie every job to every
learner's code, and an edit to one learner would then rerun them all.
"""

from numbers import Real
from typing import Any

import numpy as np

_ATTRIBUTES = {
    "converged_": "converged",
    "n_products_": "products",
    "n_evaluations_": "evaluations",
    "final_fit_seconds_": "final_fit_seconds",
    "cv_fold_seconds_": "cv_fold_seconds",
    "temperature_": "temperature",
    "variance_": "variance",
    "width_": "width",
    "rank_": "rank",
    "n_conditions_": "conditions",
}


def facts(search: Any, model: Any) -> dict[str, float]:
    """Metrics of `model`, which is `search` itself or the estimator that it chose."""
    best = getattr(search, "best_params_", {})
    found = {name.split("__")[-1]: float(v) for name, v in best.items() if isinstance(v, Real)}
    for attribute, metric in _ATTRIBUTES.items():
        if getattr(model, attribute, None) is not None and np.size(getattr(model, attribute)):
            found[metric] = float(np.median(np.asarray(getattr(model, attribute), dtype=float)))
    if hasattr(model, "n_support_"):
        found["support_vectors"] = model.n_support_.sum()
    if hasattr(model, "risk_bounds"):
        found.pop("max_balls", None)
        found |= _bounds(model)
    if hasattr(model, "balls_"):
        found |= _covering(model)
    found |= _edges(getattr(search, "param_grid", None) or getattr(search, "grid_", {}), best)
    return {name: float(value) for name, value in found.items()}


def _edges(grid: Any, best: dict[str, Any]) -> dict[str, float]:
    """Whether each tuned number lies at an end of its grid, so that a wider one might do better."""
    found = {}
    for name, values in grid.items() if isinstance(grid, dict) else ():
        is_number = all(isinstance(v, Real) and not isinstance(v, bool) for v in values)
        if name in best and is_number and len(values) > 2:
            found[f"edge_{name.split('__')[-1]}"] = float(best[name] in (min(values), max(values)))
    return found


def _bounds(model: Any) -> dict[str, float]:
    """A void bound keeps its formula's value, under a name that cannot be taken for a bound."""
    is_void = getattr(model, "void_", None) is not None
    bounds = model.risk_bounds(nominal=True) if is_void else model.risk_bounds()
    prefix = "nominal_bound" if is_void else "bound"
    found = {f"{prefix}_{name}": 100 * bound for name, bound in bounds.items()}
    if bounds:
        found[prefix] = 100 * (bounds[model.bound_method_] if is_void else model.risk_bound())
    return found


def _covering(model: Any) -> dict[str, float]:
    found: dict[str, float] = {"balls": len(model.balls_)}
    if "kind" in getattr(model, "best_params_", {}):
        found["disjunction"] = model.best_params_["kind"] == "disjunction"

    grid = getattr(model, "cv_results_", {})
    if "error" in grid and len(np.unique(grid["margin"])) > 1:
        for margin in np.unique(grid["margin"]):
            at = np.flatnonzero(grid["margin"] == margin)
            best = at[np.lexsort((grid["balls"][at], grid["error"][at]))[0]]
            found[f"balls@{margin:g}"] = grid["balls"][best]
            found[f"cv_error@{margin:g}"] = 100 * grid["error"][best]
    return found
