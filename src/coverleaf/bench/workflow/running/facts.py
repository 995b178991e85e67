"""A fit's metrics: what its search chose, and what its family reads from the estimator."""

from numbers import Real
from typing import Any

from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.grids import SearchedGrid

# Settings that a family reports under names of its own.
_LEARNED = {"variance", "width", "temperature", "disjunction"}


def facts(search: Any, model: Any) -> dict[str, float]:
    """Metrics of `model`, which is `search` itself or the estimator that it chose."""
    best = getattr(search, "best_params_", {})
    chosen = {name.split("__")[-1]: float(v) for name, v in best.items() if isinstance(v, Real)}
    metrics = adapt(model).facts(chosen)
    metrics |= _edges(getattr(search, "param_grid", None) or getattr(search, "grid_", {}), best)
    return {name: float(value) for name, value in metrics.items()}


def settings(search: Any, grid: SearchedGrid | None, metrics: dict[str, float]) -> list[str]:
    """The names under which a fit's metrics say what it chose, and not how well it did."""
    searched = [*getattr(search, "best_params_", ()), *(grid.axes if grid else ())]
    return sorted({name.split("__")[-1] for name in searched} | _LEARNED.intersection(metrics))


def _edges(grid: Any, best: dict[str, Any]) -> dict[str, float]:
    """Whether each tuned number lies at an end of its grid, so that a wider one might do better."""
    flags = {}
    for name, values in grid.items() if isinstance(grid, dict) else ():
        is_number = all(isinstance(v, Real) and not isinstance(v, bool) for v in values)
        if name in best and is_number and len(values) > 2:
            flags[f"edge_{name.split('__')[-1]}"] = float(best[name] in (min(values), max(values)))
    return flags
