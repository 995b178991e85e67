"""Choose how to turn text into features, cheaply, before any learner is compared."""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import safe_sparse_dot

from coverleaf.errors import InputError
from coverleaf.features.words import RECIPES, TextFeatures

# The judge inverts a matrix of this many rows and columns for each recipe.
MAX_ROWS = 3000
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
    grams, sizes, correct, terms = {}, {}, {}, {}
    for block in dict.fromkeys(block for recipe in CANDIDATES for block in RECIPES[recipe]):
        try:
            X = TextFeatures(block, language).fit_transform(texts).astype(np.float32)
        except InputError:
            continue  # only symbols, which another recipe may still read
        grams[block], sizes[block] = safe_sparse_dot(X, X.T.tocsr(), dense_output=True), X.nnz
    for recipe in CANDIDATES:
        if set(RECIPES[recipe]) <= set(grams):
            correct[recipe] = _right_when_left_out(_gram(recipe, grams), y)[scored]
            terms[recipe] = sum(sizes[block] for block in RECIPES[recipe])
    if not correct:
        raise InputError("Every training text is empty.")
    best = max(correct.values(), key=np.mean)

    def is_close(recipe: str) -> bool:
        gap = best.astype(float) - correct[recipe]
        return bool(gap.mean() <= gap.std() / np.sqrt(len(gap)))

    chosen = min(filter(is_close, correct), key=terms.__getitem__)
    return chosen, {recipe: float(100 * hits.mean()) for recipe, hits in correct.items()}


def _gram(recipe: str, blocks: dict[str, np.ndarray]) -> np.ndarray:
    """The products of rows under a recipe, from those under its blocks."""
    gram = np.asarray(sum(blocks[block] for block in RECIPES[recipe]))
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1))  # a block's row has length 1 or 0
    gram /= lengths
    gram /= lengths[:, None]
    return gram


def _right_when_left_out(gram: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Whether ridge regression (penalty 1, no intercept) on all other rows gives a row's label.

    With G = (gram + I)⁻¹ = RᵀR, row i's left-out fit is Y_i − (GY)_i / G_ii. `gram` is overwritten.
    """
    classes, column = np.unique(y, return_inverse=True)
    own = column[:, None] == np.arange(len(classes))
    gram[np.diag_indices_from(gram)] += 1
    lower = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
    root, _ = linalg.lapack.strtri(lower, lower=True, overwrite_c=True)
    half = (sparse.csr_array(own.T, dtype=np.float32) @ root.T).T
    whole = linalg.blas.strmm(1, root, half, lower=True, trans_a=True)
    fitted = own - whole / np.einsum("ki,ki->i", root, root)[:, None]
    # Rounding must not break a tie in favour of the row's own label.
    return fitted[own] > np.where(own, -np.inf, fitted).max(axis=1) + 1e-4
