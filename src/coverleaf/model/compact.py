"""A model of text whose file holds no row, and no term or level that only a few rows have."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.errors import InputError
from coverleaf.features.views import KNOTS, MEANING, WORDS, Knots, Levels, TextViews, side_by_side
from coverleaf.features.words import RECIPES, TextFeatures, strings
from coverleaf.model.estimate import Estimate
from coverleaf.model.saved import Model
from coverleaf.pipeline.split import Split, View
from coverleaf.rows.dataset import Dataset

LEAST_ROWS = 3  # different ones, that must have a term or a level for it to be kept
COMPACT = (
    f"the file has no rows, and no term that is in fewer than {LEAST_ROWS} of them unless a code "
    "book has it. That is no formal guarantee of privacy."
)


def drop_rare(split: Split, features: Any, data: Dataset) -> Split:
    """Take what is rare out of the fitted `features`, and give the split that they now make.

    This comes before the fit, so that the held-out figures are those of the model that is saved.
    """
    assert split.texts is not None
    texts, coded = split.texts[1], len(data.y)
    once = ~pd.Series(data.keys).duplicated().to_numpy()
    words = features.words_ if isinstance(features, TextViews) else features
    _drop_terms(words, data.X[once], public=texts[coded:])
    if not all(words.terms_):
        raise InputError(f"--compact keeps no term, since none is in {LEAST_ROWS} different rows")
    blocks = {WORDS: words.transform(texts)}
    if isinstance(features, TextViews):
        if MEANING in features.blocks_:
            blocks[MEANING] = split.X_train[:, features.blocks_[MEANING]]
        titles = [title for title in features.blocks_ if title not in blocks]
        for title, (name, coding) in zip(titles, features.codings_.items(), strict=True):
            assert data.extra is not None
            coding = features.codings_[name] = _coarse(name, coding, data.extra[name][once])
            blocks[title] = coding.transform(data.extra[name].reindex(range(len(texts))))
        features.blocks_ = side_by_side({name: block.shape[1] for name, block in blocks.items()})
    columns = getattr(features, "blocks_", {WORDS: slice(0, blocks[WORDS].shape[1])})
    return replace(
        split,
        X_train=sparse.hstack(list(blocks.values()), format="csr"),
        views=tuple(View(name, own) for name, own in columns.items()),
        linear=True,
    )


def without_rows(model: Model) -> Model:
    """What is saved of a model that was fitted after `drop_rare`. Its estimator is changed."""
    model.estimator._forget_rows()
    held = model.held_out
    order = np.lexsort((held.correct, held.printed))
    # A column's least and greatest numbers are some row's own.
    numbers = {name: own | {"low": 0, "high": 0} for name, own in model.record.numbers.items()}
    record = replace(model.record, columns=dict.fromkeys(model.record.columns), numbers=numbers)
    return replace(
        model, record=record, held_out=Estimate(held.printed[order], held.correct[order]), seen=None
    )


def _drop_terms(words: TextFeatures, texts: Sequence[str], public: Sequence[str] = ()) -> None:
    """The terms of a code book's texts are `public`, and stay."""
    for place, block in enumerate(RECIPES[words.recipe]):
        analyse = words.spelling_.analyser(block)
        counts = Counter(term for text in texts for term in set(analyse(text)))
        known = {term for text in public for term in analyse(text)}
        kept = np.array([counts[t] >= LEAST_ROWS or t in known for t in words.terms_[place]])
        words.terms_[place] = list(compress(words.terms_[place], kept))
        if words.idf_:
            words.idf_[place] = words.idf_[place][kept]


def _coarse(name: str, coding: Any, values: pd.Series) -> Any:
    """A column's coding without rare levels or terms. A knot becomes the mean of a few rows."""
    values = values.dropna()
    if isinstance(coding, Knots):
        means = values.sort_values().rolling(LEAST_ROWS).mean().dropna()
        knots = np.quantile(means, np.linspace(0, 1, KNOTS)) if len(means) else []
        coding = Knots(np.unique(knots).tolist())
        is_left = bool(coding.knots)
    elif isinstance(coding, Levels):
        counts = Counter(strings(values))
        coding = Levels([level for level in coding.levels if counts[level] >= LEAST_ROWS])
        is_left = bool(coding.levels)
    else:
        _drop_terms(coding, strings(values))
        is_left = all(coding.terms_)
    if not is_left:
        raise InputError(
            f"--compact keeps nothing of {name!r}, since no value of it is in {LEAST_ROWS} "
            "different rows; leave it out of --with"
        )
    return coding
