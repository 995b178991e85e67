from coverleaf.bench.report.run import Experiment
from coverleaf.commands.standings import standings

RUN = {
    "experiments": {"e": {"datasets": ["d"], "methods": []}},
    "config": {}, "datasets": {}, "methods": {}, "cells": [],
}  # fmt: skip


def printed(majority_error, errors, **others):
    """The words of each line, for methods with these errors by repeat on 100 test rows."""
    scores = {}
    for method, values in errors.items():
        metrics = {"error": values, "accuracy": [100 - value for value in values]}
        metrics |= {"test_rows": [100], "majority_error": [majority_error], **others}
        scores["d", method] = {name: dict(enumerate(each)) for name, each in metrics.items()}
    return standings(Experiment("e", RUN, scores, {}))[0].splitlines()[1:]


def test_the_ranking_is_by_mean_accuracy_and_shows_no_nominal_bound():
    *rows, last = printed(45, {"a": [40, 10], "NA": [20, 20]}, nominal_bound=[12])
    assert [row.split() for row in rows] == [["NA", "80.0", "0.0"], ["a", "75.0", "21.2"]]
    assert last == "The commonest class alone gets 55.0%."


def test_matching_the_commonest_class_is_no_win():
    *_, idle, verdict = printed(5, {"a": [5], "b": [4]})
    assert idle.endswith("No better than that: b, a.")
    assert verdict.startswith("No method beats the commonest class.")
    assert printed(5, {"a": [5], "b": [1]})[-1].endswith("No better than that: a.")
