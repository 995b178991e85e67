"""The simulated audits of counts.md: python docs/counts.py MODEL TABLE THRESHOLD

Every row of TABLE has its true code, so each audit's intervals can be held against the truth.
"""

import sys

import numpy as np
import pandas as pd

import coverleaf
from coverleaf.model.counts import Tally

AUDITS, SHARE, PLAIN_ROWS, Z = 200, 0.1, 1000, 1.96

model, threshold = coverleaf.load(sys.argv[1]), float(sys.argv[3])
rows = pd.read_csv(sys.argv[2], dtype=str)
proba = model.estimator.predict_proba(model.features.transform(rows[model.record.text[0]]))
proba = proba.astype(float)  # as `count` does
classes, truth = model.estimator.classes_, rows[model.record.target]
codes = pd.Index([*classes, *np.setdiff1d(truth, classes)])
label, rng = codes.get_indexer(truth), np.random.default_rng(0)
answer = proba.argmax(axis=1)
weights = {"none": np.ones(len(rows)), "lognormal": rng.lognormal(0, 1, len(rows))}
chances = {
    "audit": np.where(proba.max(axis=1).round(4) < threshold, 1, SHARE),
    "plain": np.full(len(rows), PLAIN_ROWS / len(rows)),
}


def totals(column: np.ndarray, weight: np.ndarray) -> np.ndarray:
    return np.bincount(column, weight, len(codes))


def simulate(weight: np.ndarray, chance: np.ndarray) -> pd.Series:
    true, runs, hits = totals(label, weight), [], np.zeros(len(codes))
    summed = np.pad(weight @ proba, (0, len(codes) - len(classes)))
    large = totals(label, chance) >= 10
    rest = ~large & (true > 0)

    def misallocated(estimate: np.ndarray) -> float:
        return 100 * np.abs(estimate - true).sum() / 2 / true.sum()

    for _ in range(AUDITS):
        checked = rng.random(len(rows)) < chance
        tally = Tally(np.where(checked, label, -1), weight, chance, len(codes))
        tally.add(slice(None), proba)
        found = tally.estimates()
        # A code that neither the model nor a checked row has gets the interval of "(other)".
        covered = (found.low <= true + 1e-9) & (true - 1e-9 <= found.high)
        hits += covered
        alone = 2 * Z * np.sqrt(totals(label, checked * weight**2 * (1 - chance) / chance**2))
        direct = totals(label, checked * weight / chance)
        runs.append(
            {
                "checked": checked.sum(),
                "large codes": large.sum(),
                "covered, large": 100 * covered[large].mean(),
                "other codes": rest.sum(),
                "covered, others": 100 * covered[rest].mean(),
                "width against checked alone": (found.high - found.low)[large].sum()
                / alone[large].sum(),
                "covered, large, checked alone": 100
                * (2 * abs(direct - true) <= alone)[large].mean(),
                "misallocated: answers": misallocated(totals(answer, weight)),
                "answers, corrected where checked": misallocated(
                    totals(np.where(checked, label, answer), weight)
                ),
                "probabilities": misallocated(summed),
                "checked alone": misallocated(direct),
                "count": misallocated(found.estimate),
            }
        )
    worst = {"worst large code": hits[large].min(), "worst other code": hits[rest].min()}
    return pd.concat([pd.DataFrame(runs).mean(), 100 * pd.Series(worst) / AUDITS])


cases = [(design, weight) for design in chances for weight in weights]
print(
    pd.DataFrame({case: simulate(weights[case[1]], chances[case[0]]) for case in cases})
    .round(2)
    .to_string()
)
