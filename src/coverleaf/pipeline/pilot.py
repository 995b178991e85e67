"""Whether runs of characters are worth their cost, found before any is counted in a large table."""

from typing import Any

import numpy as np
from scipy.special import log_softmax

from coverleaf.calibration import best_temperature
from coverleaf.features.words import TextFeatures
from coverleaf.kernel import KernelLogistic
from coverleaf.taxonomy import Taxonomy

MAX_ROWS, MAX_CHARACTERS, MIN_ROWS = 10_000, 1_000_000, 300  # of the sample
# Of the held-out log loss. Characters make a fit three to five times as slow. They gained 9 to 35%
# on four corpora of titles, and 2% on narratives.
LEAST_GAIN = 0.03


def characters_pay(
    texts: np.ndarray,
    y: np.ndarray,
    fold: tuple[np.ndarray, np.ndarray],
    taxonomy: Taxonomy | None,
    language: str | None,
    seed: int,
) -> bool:
    """Fit a sample of the fold's rows with characters and without, and score those held out.

    Characters stay unless they gain too little by more than a standard error. Their gain shrinks as
    rows are added, since fewer words are then new, so more is asked of a small part of a table.
    A table of no more text than a sample keeps them, since asking would cost what it could save.
    """
    if sum(map(len, texts)) <= MAX_CHARACTERS:
        return True
    fit, held, part = _sample(texts, fold, seed)
    held = held[np.isin(y[held], y[fit])]
    if len(held) < 2 or len(set(y[fit])) < 2 or not any(map(str.strip, texts[fit])):
        return True
    features = TextFeatures("auto", language)
    X, X_held = features.fit_transform(texts[fit]), features.transform(texts[held])
    if not (runs := features.character_columns()):
        return True  # there are only symbols, and no words to do with

    def losses(X: Any, X_held: Any) -> np.ndarray:
        model = KernelLogistic(
            "linear", variance="auto", intercept_variance=0.01, taxonomy=taxonomy, tol=0.01
        )
        scores = model.fit(X, y[fit]).predict_log_proba(X_held)
        truth = np.searchsorted(model.classes_, y[held])
        temperature, _ = best_temperature(scores, truth, np.ones(len(held)), limit=4)
        return -log_softmax(scores / temperature, axis=1)[np.arange(len(held)), truth]

    without = losses(np.sqrt(2) * X[:, :-runs], np.sqrt(2) * X_held[:, :-runs])
    gains = without - losses(X, X_held)
    at_best = gains.mean() + gains.std() / np.sqrt(len(gains))
    return bool(at_best >= LEAST_GAIN * without.mean() / np.sqrt(part))


def _sample(
    texts: np.ndarray, fold: tuple[np.ndarray, np.ndarray], seed: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """Some of the fold's training rows and held-out rows, and the share of them that this is."""
    rows, length = sum(map(len, fold)), float(np.mean([len(text) for text in texts]))
    part = min(1.0, np.clip(MAX_CHARACTERS / max(length, 1), MIN_ROWS, MAX_ROWS) / rows)
    random = np.random.default_rng(seed)
    fit, held = (random.permutation(side)[: round(part * len(side))] for side in fold)
    return fit, held, part
