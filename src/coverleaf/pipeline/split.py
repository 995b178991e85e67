"""What the pipeline hands to every method."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone

from coverleaf.errors import InputError
from coverleaf.features.views import MEANING, WORDS, side_by_side
from coverleaf.pipeline.guarantee import Learned
from coverleaf.rows.splits import Folds, make_folds
from coverleaf.taxonomy import Taxonomy


@dataclass(frozen=True)
class Split:
    """One repeat's rows, with features that were fitted on its training rows alone."""

    seed: int
    train_rows: np.ndarray
    test_rows: np.ndarray
    X_train: Any
    y_train: np.ndarray
    X_test: Any
    y_test: np.ndarray
    folds: Folds
    taxonomy: Taxonomy | None
    weights: np.ndarray | None = None  # of the rows of X_train
    # The feature columns of a text's words, of its meaning, and of each other column of its row.
    blocks: dict[str, slice] = field(default_factory=dict)
    raw: tuple[Any, Any] | None = None  # a table's training and test rows, as data frames
    learned: Learned = field(default_factory=Learned)
    book_rows: int = 0  # so many last rows of X_train are a code book's, and are never held out
    character_columns: int = 0  # so many last columns of the words' block have a term apart
    texts: tuple[Any, Any, Any] | None = None  # the unfitted words, training texts and test texts
    keys: np.ndarray | None = None  # of the coded training rows, if equal ones must share a fold
    labelled_keys: np.ndarray | None = None  # of a table's training rows, each with its label
    X_final: Any = None  # the rows for the last fit, after an encoder has learned the held-out ones

    def by_block(self, X: Any) -> dict[str, Any]:
        """Training or test features, cut into their `blocks`."""
        return {name: X[:, columns] for name, columns in self.blocks.items()}

    def fit_params(self, rows: Any = slice(None)) -> dict[str, Any]:
        """What `fit` takes beside X and y, for some of the training rows."""
        return {} if self.weights is None else {"sample_weight": self.weights[rows]}

    def inner_folds(self, rows: np.ndarray) -> Folds | int:
        """The `cv` of a search on some of the training rows, which `folds` would misnumber."""
        if self.keys is None or self.book_rows or len(np.unique(self.keys[rows])) in (1, len(rows)):
            return len(self.folds)
        count = min(len(self.folds), len(rows))
        return make_folds(self.y_train[rows], None, count, self.seed, self.keys[rows])

    def only(self, inputs: list[str] | None, rows: int | None) -> Self:
        """This split with some of "words", "meaning", "titles" and "columns", or fewer coded rows.

        A smaller sample lies within a larger one. The vocabulary is that of the rows that remain.
        """
        inputs = inputs or [WORDS, MEANING, "titles", "columns"]
        coded = len(self.train_rows)
        chosen = np.sort(np.random.default_rng(self.seed).permutation(coded)[:rows])
        book = np.arange(coded, len(self.y_train) if "titles" in inputs else coded)
        kept = np.append(chosen, book)
        if not len(kept):
            raise InputError("with `rows: 0` it needs a code book's titles to learn from")
        place = np.full(len(self.y_train), -1)
        place[kept] = np.arange(len(kept))
        renumbered = [(place[fit], place[held]) for fit, held in self.folds]
        folds = [(fit[fit >= 0], held[held >= 0]) for fit, held in renumbered]
        split = replace(
            self,
            train_rows=self.train_rows[chosen],
            X_train=getattr(self.X_train, "iloc", self.X_train)[kept],
            y_train=self.y_train[kept],
            folds=[(fit, held) for fit, held in folds if len(held)],
            weights=None if self.weights is None else self.weights[kept],
            book_rows=len(book),
            keys=None if self.keys is None else self.keys[chosen],
            labelled_keys=None if self.labelled_keys is None else self.labelled_keys[chosen],
        )
        if self.texts is None:
            return split
        blocks = {
            name: (split.X_train[:, columns], self.X_test[:, columns])
            for name, columns in self.blocks.items()
            if (name if name in (WORDS, MEANING) else "columns") in inputs
        }
        if not blocks:
            raise InputError(f"the data set has none of the inputs {', '.join(inputs)}")
        words, train, test = self.texts
        if WORDS in blocks and len(kept) < len(train):
            fitted = clone(words)
            blocks[WORDS] = fitted.fit_transform(train[kept]), fitted.transform(test)
            split = replace(split, character_columns=fitted.character_columns())
        return replace(
            split,
            X_train=sparse.hstack([pair[0] for pair in blocks.values()], format="csr"),
            X_test=sparse.hstack([pair[1] for pair in blocks.values()], format="csr"),
            blocks=side_by_side({name: pair[0].shape[1] for name, pair in blocks.items()}),
            texts=(words, train[kept], test),
        )
