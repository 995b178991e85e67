"""What `coverleaf fit --tune` learns, as a scikit-learn classifier of strings."""

import warnings
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from coverleaf.books import CodeBook
from coverleaf.errors import InputError
from coverleaf.features.encoders.files import DEFAULT_TUNABLE, tunable
from coverleaf.features.views import TextViews
from coverleaf.features.words import strings
from coverleaf.pipeline import learner, tuning
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.specs import FeatureSpec, MethodSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.taxonomy import Taxonomy

_FOLDS = 5
# Those of the shipped method `hierarchical`.
_LEARNER = {
    "kernel": "linear",
    "variance": "auto",
    "max_variance": 300,
    "min_gain": 0.2,
    "held_out_rows": 3000,
    "intercept_variance": 0.01,
    "variances": "level",
    "calibrate": True,
    "tol": 0.001,
}


class TunedTextClassifier(ClassifierMixin, BaseEstimator):
    """`KernelLogisticCV` on the words of texts, and on their meaning under a tuned encoder.

    It needs `coverleaf[encoders]`. The two steps are one estimator because folds over the rows
    that an encoder was tuned on would flatter the learner.

    Parameters
    ----------
    model : a sentence-transformers model on the Hugging Face hub, or its folder
    taxonomy : a `Taxonomy`, or the result of `read_code_book`, whose titles are then learned too
    recipe, language : as for `TextFeatures`; "auto" chooses the recipe on the training rows
    epochs : passes over the rows; by default from ten for few rows to five for many
    max_steps : the most steps; by default 4000

    Attributes
    ----------
    tuned_ : False if tuning did not help on the held-out rows, so that the encoder stayed frozen
    held_out_ : as of `KernelLogisticCV`, only for rows whose labels the encoder had not seen
    features_, estimator_ : the fitted transformer of strings, and the learner after it
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_TUNABLE,
        *,
        taxonomy: Taxonomy | CodeBook | None = None,
        recipe: str = "auto",
        language: str | None = "english",
        epochs: int | None = None,
        max_steps: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.model = model
        self.taxonomy = taxonomy
        self.recipe = recipe
        self.language = language
        self.epochs = epochs
        self.max_steps = max_steps
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows of one of the `groups` are held out together, as are equal texts."""
        schedule = {"epochs": self.epochs, "max_steps": self.max_steps}
        for name, value in schedule.items():
            if value is not None and not (isinstance(value, Integral) and value > 0):
                raise InputError(f"{name} must be None or a positive whole number, not {value!r}.")
        y = column_or_1d(y)
        data = self._dataset(X, y, sample_weight, groups)
        encoder = tuning.base_encoder(tunable(self.model))
        encoder.check_language(self.language)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)

        rows = np.arange(len(y)) if data.weights is None else np.flatnonzero(data.weights)
        spec, folds = FeatureSpec(self.recipe, self.language), min(_FOLDS, len(rows))
        split, words = make_split(data, spec, rows, rows[:0], folds, int(seed), distinct=True)
        if not split.book_rows:
            split = replace(
                split, y_train=y[rows]
            )  # a split's labels are text, and these may not be
        split = tuning.tune(split, encoder, **schedule)
        self.estimator_ = learner.build(
            MethodSpec("coverleaf.KernelLogisticCV", None, _LEARNER), split
        )
        learner.fit(self.estimator_, split)

        self.features_ = TextViews.around(words, encoder, split.blocks)
        self.classes_, self.tuned_ = self.estimator_.classes_, split.X_final is not None
        if split.folds:
            held = self.estimator_.held_out_
            self.held_out_ = replace(held, rows=rows[held.rows])
        if not self.tuned_:
            warnings.warn(f"Tuning: {encoder.tuning_}.", stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.estimator_.predict_proba(self.features_.transform(strings(X)))

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _dataset(self, X: Any, y: np.ndarray, weights: Any, groups: Any) -> Dataset:
        texts = np.array(strings(X), dtype=object)
        check_consistent_length(texts, y, weights, groups)
        check_classification_targets(y)
        if weights is not None:
            weights = np.asarray(weights, dtype=float)
            if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
                raise InputError("sample_weight must be finite, not negative, and not all zero.")
        book = self.taxonomy if isinstance(self.taxonomy, CodeBook) else None
        tree: Any = book.taxonomy if book else self.taxonomy
        tree = tree and tree.with_labels(y)
        groups = None if groups is None else np.asarray(groups)
        return Dataset(
            texts, y.astype(str), "text", tree, groups=groups, book=book, weights=weights
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
