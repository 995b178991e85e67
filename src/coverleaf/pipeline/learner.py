"""From a method's entry in the config to an estimator for one split."""

import inspect
from typing import Any

from sklearn.model_selection import GridSearchCV

from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.split import Split


def build(method: dict[str, Any], split: Split) -> Any:
    """Call the method's `make`, with the split's tree, seed and folds where it has a use for them.

    With a `grid`, the result is searched over the same folds.
    """
    make = resolve(method["make"])
    jobs = method.get("jobs", 1)
    offered = {"taxonomy": split.taxonomy, "random_state": split.seed, "cv": split.folds}
    if "grid" not in method and "jobs" in method:
        offered["n_jobs"] = jobs
    accepted = inspect.signature(make).parameters
    given = {name: value for name, value in offered.items() if name in accepted}
    if "grid" in method:
        given.pop("cv", None)  # these folds number the rows of the whole training set
    model = make(**given | method.get("params", {}))

    # A pipeline's steps take no arguments from us, but two runs must still give one result.
    settings = model.get_params() if hasattr(model, "get_params") else {}
    unseeded = [n for n, value in settings.items() if n.endswith("random_state") and value is None]
    if unseeded:
        model.set_params(**dict.fromkeys(unseeded, split.seed))
    if "grid" not in method:
        return model
    return GridSearchCV(
        model,
        method["grid"],
        scoring=method.get("scoring", "accuracy"),
        cv=split.folds,
        n_jobs=jobs,
        error_score="raise",
    )


def chosen(model: Any) -> Any:
    """The estimator that a fitted search settled on, or else the model itself."""
    return model.best_estimator_ if isinstance(model, GridSearchCV) else model
