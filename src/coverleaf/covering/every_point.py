"""What a search would have fitted on all its rows, had it chosen any other point of its grid."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from coverleaf.covering.bounds import risk
from coverleaf.covering.rules.proofs import compression, held_out, ranked
from coverleaf.covering.rules.table import read_frame, read_table
from coverleaf.covering.selection import evidence_for, list_models, read_problem, search_all_rows


def every_machine(
    estimator: Any, X: Any, y: Any, X_new: Any, sample_weight: Any = None
) -> Iterator[tuple[np.ndarray, int, float]]:
    """The labels of `X_new`, the balls and the default bound, for each entry of `cv_results_`.

    All settings share one sorting of the distances, and one greedy path gives all of its sizes. The
    bound is NaN if the search chose by it, since `cv_results_` then has it.
    """
    grid, methods, auditor = read_problem(estimator, X, y, sample_weight)
    X_new = validate_data(estimator, X_new, dtype=np.float64, order="C", reset=False)
    sample, by_bound = auditor.sample, estimator.select_by == "bound"
    for model in list_models(search_all_rows(sample, grid)):
        labels = estimator.classes_[model.staged_classes(model.distances(X_new))]
        bounds = np.full(model.size + 1, np.nan)
        if not by_bound:
            bounds = risk(methods[0], evidence_for(model, auditor, methods[0]), estimator.delta)
        for limit in range(0 if by_bound else 1, grid.max_balls + 1):
            size = min(limit, model.size)
            yield labels[size], sum(min(size, len(m.rows)) for m in model.machines), bounds[size]


def every_rule(
    estimator: Any, X: Any, y: Any, X_new: Any, sample_weight: Any = None
) -> Iterator[tuple[np.ndarray, int, float]]:
    """The same for `RuleMachineCV`, with conditions for balls. It fits the estimator.

    Where held-out rows choose, a rule that was left out of their ranking has no bound.
    """
    rankings, ranking, table = estimator._fit(X, y, sample_weight)
    frame = read_frame(estimator, X_new, reset=False)
    new = read_table(frame, estimator._text, range(frame.shape[1]), estimator._flags)
    ranks = {id(rule): rank for rank, rule in enumerate(ranking.rules, start=1)}
    method, sample = estimator.bound_method_, ranking.sample
    for rule in ranking.every:
        proof = None
        if method == "compression":
            proof = compression(rule, table, sample)
        elif method == "holdout":
            proof = held_out(rule, table, sample)
        elif id(rule) in ranks:
            proof = ranked(rule, table, sample, ranks[id(rule)], len(rankings))
        bound = np.nan if proof is None else risk(method, proof.overall(), estimator.delta)[0]
        yield estimator.classes_[rule.answers(rule.fired(new))], rule.size, bound
