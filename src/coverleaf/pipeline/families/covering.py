"""Machines of balls and of rules, as the pipeline questions and explains them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from coverleaf.covering import RuleMachineCV
from coverleaf.covering.classifier import CoveringClassifier
from coverleaf.covering.every_point import every_machine, every_rule
from coverleaf.features.columns import TableFeatures
from coverleaf.pipeline.families.ball_text import ball_lines
from coverleaf.pipeline.families.base import Predictions, Savable
from coverleaf.pipeline.families.margins import margin_facts
from coverleaf.pipeline.grids import Point, Refit, SearchedGrid
from coverleaf.pipeline.guarantee import why_void
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split
from coverleaf.rows.units import why_copied


class Bounded(Savable):
    """What both kinds share: costs steer their search, and they bound their own risk."""

    needs_table = True
    quotes_rows = False

    @classmethod
    def with_costs(cls, method: MethodSpec, costs: Mapping[str, float] | str) -> MethodSpec:
        return replace(method, params=method.params | {"class_weight": costs})

    def facts(self, chosen: dict[str, float]) -> dict[str, float]:
        sized = {name: value for name, value in chosen.items() if name != "max_balls"}
        return super().facts(sized) | self._bounds()

    def settle(self, method: MethodSpec, split: Split) -> None:
        holds_out = bool(self.estimator.holdout)
        if why := why_void(method, split.learned, holds_out, self._picks_columns):
            self.estimator.void_guarantee(why)
        if split.labelled_keys is not None:  # the features may tell apart what the keys do not
            self.doubt_copies(split.labelled_keys)

    @property
    def _picks_columns(self) -> bool:
        """Whether a ball may be on some columns only."""
        return False

    def doubt_copies(self, keys: np.ndarray) -> None:
        if not self.estimator.void_ and (why := why_copied(keys)):
            self.estimator.void_guarantee(why)

    def describe(self, features: Any) -> str:
        return self.estimator.rules()

    def _grid(self, axes: dict[str, list[Any]], scores: dict[str, Any]) -> SearchedGrid:
        grid = SearchedGrid.whole(axes, scores, self.estimator.best_index_)
        return replace(grid, void=self.estimator.void_ is not None)

    def _refits(self, every: Callable[..., Any], split: Split) -> Iterator[Refit]:
        rows = split.X_train, split.y_train, split.X_test
        for predicted, size, bound in every(self.estimator, *rows, **split.fit_params()):
            yield Refit(predicted, {"size": size, "bound": 100 * bound})

    def _bounds(self) -> dict[str, float]:
        """A void bound keeps its formula's value, under a name that cannot be taken for a bound."""
        machine = self.estimator
        bounds = machine.risk_bounds(nominal=True)
        prefix = "bound" if machine.void_ is None else "nominal_bound"
        metrics = {f"{prefix}_{name}": 100 * bound for name, bound in bounds.items()}
        if bounds:
            metrics[prefix] = 100 * bounds[machine.bound_method_]
        return metrics


class RuleFamily(Bounded):
    def searched(self) -> SearchedGrid:
        results = self.estimator.cv_results_
        limits = np.unique(results["max_conditions"]).tolist()
        axes = {"shapes": results["shape"][:: len(limits)].tolist(), "max_conditions": limits}
        scores = {"cv_error": 100 * results["error"], "cv_brier": results["brier"]}
        return self._grid(axes, scores | {"size": results["conditions"]})

    def refit_grid(self, points: list[Point], split: Split) -> Iterator[Refit]:
        return self._refits(every_rule, split)

    def explain(
        self, features: Any, inputs: Any, X: Any, said: Predictions, examples: list[str] | None
    ) -> dict[str, Any]:
        return {"why": self.estimator.explain(X)}


class BallFamily(Bounded):
    def facts(self, chosen: dict[str, float]) -> dict[str, float]:
        machine = self.estimator
        metrics = super().facts(chosen) | {"balls": len(machine.balls_)}
        best = getattr(machine, "best_params_", {})  # which only the machines that search have
        if "kind" in best:
            metrics["disjunction"] = best["kind"] == "disjunction"
        return metrics

    @property
    def _picks_columns(self) -> bool:
        sizes = self.estimator.max_features
        return any(
            size is not None for size in (sizes if isinstance(sizes, list | tuple) else [sizes])
        )

    def searched(self) -> SearchedGrid | None:
        if (results := getattr(self.estimator, "cv_results_", None)) is None:
            return None
        axes = self.estimator.grid_ | {"max_balls": np.unique(results["balls"]).tolist()}
        names = {"error": "cv_error", "bound": "bound", "gibbs_bound": "gibbs_bound"}
        scores = {name: 100 * results[key] for key, name in names.items() if key in results}
        if "score" in results:
            scores["cv_score"] = results["score"]
        return self._grid(axes, scores)

    def refit_grid(self, points: list[Point], split: Split) -> Iterator[Refit]:
        return self._refits(every_machine, split)

    def training_facts(self, X: Any, y: np.ndarray) -> dict[str, float]:
        return margin_facts(self.estimator, X, y)

    def explain(
        self, features: Any, inputs: Any, X: Any, said: Predictions, examples: list[str] | None
    ) -> dict[str, Any]:
        return {"why": self.estimator.explain(X, describe_row=lambda _: "")}  # `show` has centres

    def describe(self, features: Any) -> str:
        if not isinstance(features, TableFeatures):
            return super().describe(features)
        return "\n".join(ball_lines(self.estimator, features))


ADAPTERS = [(RuleMachineCV, RuleFamily), (CoveringClassifier, BallFamily)]
