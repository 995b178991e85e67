"""From a method and a split to the estimator to fit, and the rows that it is to see."""

import inspect
import re
from dataclasses import replace
from typing import Any

import numpy as np

from coverleaf.errors import InputError
from coverleaf.pipeline.costs import class_costs
from coverleaf.pipeline.families import family_of
from coverleaf.pipeline.families.base import Savable
from coverleaf.pipeline.grid_search import search_for
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split


def rows_for(method: MethodSpec, split: Split) -> Split:
    """The split as this method is to see it. `build` takes the result."""
    if method.raw is True:
        if split.raw is None:
            raise InputError("it needs a table, not text or sparse rows")
        split = replace(split, X_train=split.raw[0], X_test=split.raw[1])
    if method.inputs is not None or method.rows is not None:
        split = split.only(method.inputs, method.rows)
    if method.raw == "text":
        if split.texts is None:
            raise InputError("it needs a column of text")
        split = replace(split, X_train=split.texts[1], X_test=split.texts[2])
    if _takes_numbers(method, split):
        split = replace(split, y_train=split.y_train.astype(np.int64))
    return split


def build(method: MethodSpec, split: Split) -> Any:
    """Call the method's `make`, with the split's tree, seed and folds where it has a use for them.

    With a `grid`, the result is searched over the same folds.
    """
    make = resolve(method.maker)
    offered: dict[str, Any] = {"taxonomy": split.taxonomy, "random_state": split.seed}
    if method.grid is None:  # inside a search, these folds would number other rows
        offered["cv"] = split.folds
        offered |= {"n_jobs": method.jobs} if method.jobs else {}
    if _is_ours(make):
        offered["blocks"] = split.blocks
    accepted = inspect.signature(make).parameters
    given = {name: value for name, value in offered.items() if name in accepted} | method.params
    model = family_of(make).build(make, given, split)

    # A pipeline's steps take no arguments from us, but two runs must still give one result.
    settings = model.get_params() if hasattr(model, "get_params") else {}
    unseeded = [n for n, value in settings.items() if n.endswith("random_state") and value is None]
    if unseeded:
        model.set_params(**dict.fromkeys(unseeded, split.seed))
    if method.grid is None or not split.folds:
        return model
    # Other learners get their costs as weights on the rows, which scikit-learn's scorers follow.
    costs = None
    if method.class_weight and issubclass(family_of(make), Savable):
        costs = class_costs(method.class_weight, split)
    return search_for(model, method, split.folds, costs)


def _is_ours(make: Any) -> bool:
    return getattr(make, "__module__", "").startswith("coverleaf.")


def _takes_numbers(method: MethodSpec, split: Split) -> bool:
    """Readers give labels as text. A user's method gets whole numbers where that loses nothing."""
    make = resolve(method.maker)
    if method.labels == "text" or _is_ours(make):
        return False
    if "taxonomy" in inspect.signature(make).parameters and split.taxonomy:
        return False  # a tree's labels are text
    labels = set(split.y_train.tolist())
    options = [*method.params.values(), *(v for vs in (method.grid or {}).values() for v in vs)]
    if any(isinstance(option, dict) and labels.intersection(option) for option in options):
        return False  # such as class weights that spell the labels as text
    return all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels)
