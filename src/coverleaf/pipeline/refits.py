"""Test every point of a grid, after the search has chosen. Nothing here can change its choice."""

from collections.abc import Iterator
from typing import Any

from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from coverleaf.pipeline.costs import class_costs
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.fitting import Fit
from coverleaf.pipeline.grid_search import at_point, grid_of
from coverleaf.pipeline.grids import Point, Refit, SearchedGrid
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split

# A fit's metrics, and what they are called on a grid.
_SCORES = dict.fromkeys(["balls", "conditions", "support_vectors"], "size")
_SCORES |= dict.fromkeys(["bound", "nominal_bound"], "bound")


def searched_by(fit: Fit) -> SearchedGrid | None:
    """The grid that a fit chose from, if it had one."""
    return grid_of(fit.search) if isinstance(fit.search, GridSearchCV) else fit.family.searched()


def with_test_errors(
    grid: SearchedGrid, method: MethodSpec, search: Any, split: Split
) -> SearchedGrid:
    """`search` is the estimator that gave the grid, or an unfitted copy of it.

    The learners get the test rows to predict, and never their labels.
    """
    if isinstance(search, GridSearchCV):
        refits = _one_by_one(grid.points, method, search.estimator, split)
    else:
        refits = adapt(clone(search)).refit_grid(grid.points, split)
    return grid.tested(refits, split.y_test)


def _one_by_one(
    points: list[Point], method: MethodSpec, model: Any, split: Split
) -> Iterator[Refit]:
    costs = class_costs(method.class_weight, split) if method.class_weight else None
    for point in points:
        try:
            fitted = at_point(model, point)
            fitted.fit(split.X_train, split.y_train, **split.fit_params())
            family = adapt(fitted, costs)
            predicted = family.predict(split.X_test)["predicted"]
        except Exception:  # a user's method may raise anything, and the other points stand
            yield Refit(None)
            continue
        family.settle(method, split)
        facts = family.facts({})
        scores = {score: facts[name] for name, score in _SCORES.items() if name in facts}
        yield Refit(predicted, scores, void="nominal_bound" in facts)
