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

from coverleaf.books import BookTaxonomy, CodeBook
from coverleaf.errors import InputError
from coverleaf.features.words import strings
from coverleaf.pipeline import tuning
from coverleaf.pipeline.features import whole_split
from coverleaf.pipeline.fitting import fit
from coverleaf.pipeline.methods import default_method, read_methods
from coverleaf.reading.language import with_language
from coverleaf.reading.spec import FLAGS, TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.taxonomy import Taxonomy


class TunedTextClassifier(ClassifierMixin, BaseEstimator):
    """`KernelLogisticCV` on the words of texts, and on their meaning under a tuned encoder.

    It needs `coverleaf[encoders]`. The two steps are one estimator because folds over the rows
    that an encoder was tuned on would flatter the learner.

    Parameters
    ----------
    model : a sentence-transformers model on the Hugging Face hub, or its folder; by default
        one that reads the language
    taxonomy : a `Taxonomy`, or the result of `read_code_book`, whose titles are then learned too
    recipe, language : as for `TextFeatures`; "auto" drops characters that do not pay, and
        detects the language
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
        model: str | Path | None = None,
        *,
        taxonomy: Taxonomy | CodeBook | None = None,
        recipe: str = "auto",
        language: str | None = "auto",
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
        spec = TableSpec.of(
            {
                "features": self.recipe,
                "language": self.language,
                "embeddings": self.model or True,
                "tune": True,
            }
        )
        data, rows = self._dataset(spec, X, y, sample_weight, groups)
        spec = spec.for_rows(data, FLAGS)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)

        encoder = tuning.encoder_for(spec)
        split, words = whole_split(data, spec, int(seed))
        fitted = fit(read_methods()[default_method(data)], split, encoder, schedule=schedule)
        self.estimator_, self.features_ = fitted.estimator, fitted.features(words)
        self.classes_, self.tuned_ = self.estimator_.classes_, fitted.is_tuned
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

    def _dataset(
        self, spec: TableSpec, X: Any, y: Any, weights: Any, groups: Any
    ) -> tuple[Dataset, np.ndarray]:
        """The rows that have a weight, as a table's reader would give them; and their numbers."""
        texts, y = np.array(strings(X), dtype=object), column_or_1d(y)
        check_consistent_length(texts, y, weights, groups)
        check_classification_targets(y)
        rows = np.arange(len(y))
        if weights is not None:
            weights = np.asarray(weights, dtype=float)
            if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
                raise InputError("sample_weight must be finite, not negative, and not all zero.")
            rows = np.flatnonzero(weights)
        book, tree = None, self.taxonomy
        if isinstance(tree, BookTaxonomy):
            book = tree.book
        elif isinstance(tree, CodeBook):
            book, tree = tree, tree.taxonomy
        data = Dataset(
            texts[rows],
            y[rows],
            "text",
            None if tree is None else tree.with_labels(y),
            groups=None if groups is None else np.asarray(groups)[rows],
            weights=None if weights is None else weights[rows],
            book=book,
        )
        return with_language(data, spec), rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
