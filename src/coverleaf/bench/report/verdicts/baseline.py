"""What methods are ranked by, and whether one does better than always giving the same answer."""

from coverleaf.bench.report.run import Experiment

# By a one-sided sign test at 5%, a smaller lead could be chance even if no row was lost for it.
_LEAST_LEAD = 1.645**2  # test rows


def loss(experiment: Experiment) -> str:
    """The metric that ranks: the test error, weighted if all methods had the same weights."""
    weights = [experiment.entry(method).get("class_weight") for method in experiment.methods]
    is_shared = all(weight == weights[0] for weight in weights)
    return "weighted_error" if is_shared and "weighted_error" in experiment.metrics else "error"


def constant(experiment: Experiment) -> str:
    """The answer to beat, in words."""
    return "the commonest class" if loss(experiment) == "error" else "the best constant answer"


def constant_loss(experiment: Experiment, dataset: str, method: str) -> float:
    """The constant answer's loss on the repeats that this method finished."""
    return experiment.mean(dataset, method, f"majority_{loss(experiment)}")


def lead(experiment: Experiment, dataset: str, method: str) -> float:
    """By how many points the method's loss is the lower. NaN if either was not measured."""
    ours = experiment.mean(dataset, method, loss(experiment))
    return constant_loss(experiment, dataset, method) - ours


def is_idle(experiment: Experiment, dataset: str, method: str) -> bool:
    """Whether a method does no better than the constant answer, or by a row or two."""
    rows = experiment.mean(dataset, method, "test_rows")
    return lead(experiment, dataset, method) * rows / 100 < _LEAST_LEAD
