"""A method's `class_weight`: what it costs to miss a row of each class, for any kind of learner."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from coverleaf.errors import InputError
from coverleaf.pipeline.families import family_of
from coverleaf.pipeline.families.base import Savable
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split
from coverleaf.tables.cells import some

Costs = dict[str, float]


def can_weigh(make: Any) -> bool:
    """Whether a learner, or its class, has a way to heed costs."""
    if getattr(make, "ignores_weights", False):  # though its `fit` accepts them
        return False
    kind = make if isinstance(make, type) else type(make)
    return issubclass(family_of(kind), Savable) or has_fit_parameter(make, "sample_weight")


def class_costs(class_weight: Mapping[str, float] | str, split: Split) -> Costs:
    """A cost for every class that a learner may answer, from the coded training rows alone."""
    classes = split.y_train if split.taxonomy is None else split.taxonomy.labels
    costs = dict.fromkeys(np.unique(classes).astype(str).tolist(), 1.0)
    if not isinstance(class_weight, str):
        if unknown := sorted(set(class_weight).difference(costs, split.y_test.astype(str))):
            raise InputError(
                f"class_weight names {unknown[0]!r}; the classes are {some(costs, 10)}"
            )
        return costs | dict(class_weight)
    sizes = _sizes(split).filter(list(costs))  # a code above the leaves may be no class
    return costs | (sizes.mean() / sizes).to_dict()


def with_costs(method: MethodSpec, split: Split, costs: Costs) -> tuple[MethodSpec, Split]:
    """The method and its rows, such that both the fit and any search on a grid heed the costs.

    Our learners have their own ways. Any other gets each row weighted by its class's cost, scaled
    to keep the sum of the weights, on which the strength of a penalty depends.
    """
    make = resolve(method.maker)
    family = family_of(make)
    if issubclass(family, Savable):
        # A machine that is to bound its risk must balance on the rows that it may see.
        is_balanced = method.class_weight == "balanced"
        labels = np.intersect1d(list(costs), split.y_train.astype(str)).tolist()
        present = {label: costs[label] for label in labels}
        return family.with_costs(method, "balanced" if is_balanced else present), split
    if not can_weigh(make if isinstance(make, type) else make(**method.params)):
        raise InputError("it cannot take class weights, since it learns from no sample_weight")
    if method.params.get("class_weight") or "class_weight" in (method.grid or {}):
        raise InputError("it has a class_weight among its parameters, which would count twice")
    before = np.ones(len(split.y_train)) if split.weights is None else split.weights
    weights = before * row_costs(costs, split.y_train)
    return method, replace(split, weights=weights * before.sum() / weights.sum())


def weighted_errors(split: Split, predicted: np.ndarray, costs: Costs) -> dict[str, float]:
    """The percent of the test rows' cost that was lost, and that the best constant answer loses."""
    truth, sizes = split.y_test.astype(str), _sizes(split)
    constant = (sizes * row_costs(costs, sizes.index.to_numpy())).idxmax() if len(sizes) else ""
    answers = {"weighted_error": predicted, "majority_weighted_error": constant}
    weights = row_costs(costs, truth)
    return {
        metric: 100 * float(np.average(truth != answer, weights=weights))
        for metric, answer in answers.items()
    }


def _sizes(split: Split) -> pd.Series:
    """The weight of each class's coded training rows."""
    coded = len(split.y_train) - split.book_rows
    weights = np.ones(coded) if split.weights is None else split.weights[:coded]
    sizes = pd.Series(weights).groupby(split.y_train[:coded].astype(str)).sum()
    return sizes[sizes > 0]


def row_costs(costs: Mapping[str, float], labels: np.ndarray) -> np.ndarray:
    """The cost of missing each of these labels. A class that is not named costs 1."""
    return np.array([costs.get(label, 1.0) for label in labels.astype(str).tolist()])
