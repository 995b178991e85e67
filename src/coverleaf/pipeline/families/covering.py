"""Machines of balls and of rules, as the pipeline questions and explains them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from coverleaf.covering import RuleMachineCV
from coverleaf.covering.classifier import CoveringClassifier
from coverleaf.covering.copies import withhold_if_copied
from coverleaf.features.columns import TableFeatures
from coverleaf.pipeline.families.ball_text import ball_lines
from coverleaf.pipeline.families.base import Predictions, Savable
from coverleaf.pipeline.families.margins import margin_facts
from coverleaf.pipeline.guarantee import why_void
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split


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
        withhold_if_copied(self.estimator, keys)

    def describe(self, features: Any) -> str:
        return self.estimator.rules()

    def _bounds(self) -> dict[str, float]:
        """A void bound keeps its formula's value, under a name that cannot be taken for a bound."""
        machine = self.estimator
        bounds = machine.risk_bounds(nominal=True)
        prefix = "bound" if machine.void_ is None else "nominal_bound"
        found = {f"{prefix}_{name}": 100 * bound for name, bound in bounds.items()}
        if bounds:
            found[prefix] = 100 * bounds[machine.bound_method_]
        return found


class RuleFamily(Bounded):
    def explain(
        self, features: Any, inputs: Any, X: Any, said: Predictions, examples: list[str] | None
    ) -> dict[str, Any]:
        return {"why": self.estimator.explain(X)}


class BallFamily(Bounded):
    def facts(self, chosen: dict[str, float]) -> dict[str, float]:
        machine = self.estimator
        found = super().facts(chosen) | {"balls": len(machine.balls_)}
        # Only the machines that search have these two attributes.
        best, grid = getattr(machine, "best_params_", {}), getattr(machine, "cv_results_", {})
        if "kind" in best:
            found["disjunction"] = best["kind"] == "disjunction"
        if "error" in grid and len(np.unique(grid["margin"])) > 1:
            for margin in np.unique(grid["margin"]):
                at = np.flatnonzero(grid["margin"] == margin)
                least = at[np.lexsort((grid["balls"][at], grid["error"][at]))[0]]
                found[f"balls@{margin:g}"] = grid["balls"][least]
                found[f"cv_error@{margin:g}"] = 100 * grid["error"][least]
        return found

    @property
    def _picks_columns(self) -> bool:
        sizes = self.estimator.max_features
        return any(
            size is not None for size in (sizes if isinstance(sizes, list | tuple) else [sizes])
        )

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
