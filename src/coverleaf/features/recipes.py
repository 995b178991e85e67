"""Choose how to turn text into features, cheaply, before any learner is compared."""

from typing import Any

import numpy as np
from scipy import linalg

from coverleaf.errors import InputError
from coverleaf.features.words import RECIPES, TextFeatures

# The judge inverts a matrix of this many rows and columns for each recipe.
MAX_ROWS = 4000
# Long texts share many runs of characters, which makes that matrix slow to form: take fewer.
MAX_CHARACTERS = 1_000_000
MIN_ROWS = 300
# A stop list drops words such as "back" and "fire", which may be all that a new text says.
CANDIDATES = [recipe for recipe in RECIPES if recipe != "paper"]


def choose_recipe(
    texts: Any, y: Any, seed: int = 0, language: str | None = "english", judged: int | None = None
) -> tuple[str, dict[str, float]]:
    """The recipe for these training rows, and each recipe's cross-validated accuracy in percent.

    The judge is ridge regression on one-hot labels, left out one row at a time, which has a closed
    form and is none of the methods under comparison. Richer recipes slow every learner several
    times over, so the answer is the one with the fewest terms a row among those within one
    standard error of the best. Only the first `judged` rows are scored, if that is given.
    """
    TextFeatures(language=language)._check_params()
    rows = np.random.default_rng(seed).permutation(len(y))[:MAX_ROWS]
    texts, y = np.asarray(texts, dtype=object)[rows], np.asarray(y)[rows]
    affordable = np.searchsorted(np.cumsum([len(str(text)) for text in texts]), MAX_CHARACTERS)
    texts, y = texts[: max(affordable, MIN_ROWS)], y[: max(affordable, MIN_ROWS)]
    scored = rows[: len(y)] < (judged or np.inf)
    scored |= not scored.any()
    correct, terms = {}, {}
    for recipe in CANDIDATES:
        try:
            X = TextFeatures(recipe, language).fit_transform(texts)
        except InputError:
            continue  # only symbols, which another recipe may still read
        correct[recipe], terms[recipe] = (_left_out_labels(X, y) == y)[scored], X.nnz
    if not correct:
        raise InputError("Every training text is empty.")
    best = max(correct.values(), key=np.mean)

    def is_close(recipe: str) -> bool:
        gap = best.astype(float) - correct[recipe]
        return bool(gap.mean() <= gap.std() / np.sqrt(len(gap)))

    chosen = min(filter(is_close, correct), key=terms.__getitem__)
    return chosen, {recipe: float(100 * hits.mean()) for recipe, hits in correct.items()}


def _left_out_labels(X: Any, y: np.ndarray) -> np.ndarray:
    """Each row's label by ridge regression (penalty 1, no intercept) on all the other rows.

    With G = (XXᵀ + I)⁻¹, row i's left-out fit is Y_i − (GY)_i / G_ii.
    """
    classes, column = np.unique(y, return_inverse=True)
    targets = (column[:, None] == np.arange(len(classes))).astype(float)
    inverse = linalg.inv((X @ X.T).toarray() + np.eye(len(y)), overwrite_a=True)
    fitted = targets - inverse @ targets / inverse.diagonal()[:, None]
    # Rounding must not break a tie in favour of the row's own label.
    return classes[fitted.round(9).argmax(axis=1)]
