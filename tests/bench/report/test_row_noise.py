"""The variance over test rows, against that over many fresh sets of rows."""

import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.report.row_noise import row_variance
from coverleaf.bench.report.run import REJECTED, Experiment

RUN = {
    "config": {},
    "methods": {},
    "datasets": {},
    "experiments": {"e": {"datasets": [], "methods": []}},
    "cells": [],
}


def drawn(rng, tested):
    """Two methods in three repeats, on a share of 400 rows. A row is hard in every repeat."""
    hardness = {method: rng.random(400) for method in "ab"}
    rows = {method: [] for method in "ab"}
    for repeat in range(3):
        row = np.flatnonzero(rng.random(400) < tested)
        for method, hard in hardness.items():
            sure = 1 - hard[row] + rng.normal(0, 0.3, len(row))
            correct = (hard[row] < 0.7).astype(float)
            own = {"repeat": repeat, "row": row, "correct": correct, "confidence": sure}
            rows[method].append(own | {"taxo": 3 * hard[row]})
    return rows


def value(own, metric):
    if metric == "reject_error":
        ranked = own["correct"][np.argsort(-own["confidence"])]
        return np.mean(
            [100 - 100 * ranked[: round((1 - s) * len(ranked))].mean() for s in REJECTED]
        )
    return 100 - 100 * own["correct"].mean() if metric == "error" else own[metric].mean()


@pytest.mark.parametrize("metric", ["error", "taxo", "reject_error"])
@pytest.mark.parametrize("tested", [1, 0.5])
def test_it_is_the_variance_over_fresh_rows(metric, tested):
    rng = np.random.default_rng(0)
    gaps = []
    for _ in range(400):
        rows = drawn(rng, tested)
        a, b = (np.mean([value(own, metric) for own in rows[method]]) for method in "ab")
        gaps.append(a - b)
    frames = {("d", m): pd.concat(map(pd.DataFrame, own)) for m, own in rows.items()}
    variance, _ = row_variance(Experiment("e", RUN, {}, frames), "d", ("a", metric), ("b", metric))
    assert variance**0.5 == pytest.approx(np.std(gaps), rel=0.15)


def test_a_size_has_no_noise_of_rows():
    rows = drawn(np.random.default_rng(0), 1)
    frames = {("d", m): pd.concat(map(pd.DataFrame, own)) for m, own in rows.items()}
    experiment = Experiment("e", RUN, {}, frames)
    assert row_variance(experiment, "d", ("a", "balls"), ("b", "balls")) is None
