"""From a data set and a choice of rows to a split: its features, folds and weights."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from coverleaf.equality import paired, string_keys
from coverleaf.errors import InputError
from coverleaf.features.columns import TableFeatures
from coverleaf.features.meaning import TextEmbeddings
from coverleaf.features.views import WORDS, TextViews
from coverleaf.features.words import TextFeatures
from coverleaf.pipeline import PILOT
from coverleaf.pipeline.guarantee import learned_from
from coverleaf.pipeline.split import Split
from coverleaf.reading.spec import FLAGS, TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import row_keys
from coverleaf.rows.repeats import binding_keys, fold_keys
from coverleaf.rows.splits import Folds, make_folds

FOLDS = 5


def whole_split(data: Dataset, spec: TableSpec, seed: int) -> tuple[Split, Any]:
    """`make_split` for a model that is to be used: every row trains, and none is a test row."""
    if spec.tune:  # the meaning will come from the tuned encoder
        spec = replace(spec, embeddings=False)
    rows = np.arange(len(data.y))
    folds = min(FOLDS, len(rows))
    return make_split(data, spec, rows, rows[:0], folds, seed, distinct=FLAGS.distinct)


def make_split(
    data: Dataset,
    spec: TableSpec,
    train: np.ndarray,
    test: np.ndarray,
    folds: int,
    seed: int,
    embedded: Mapping[str, np.ndarray] | None = None,
    distinct: bool = False,
) -> tuple[Split, Any]:
    """The split, and the transformer that was fitted on its training rows. `test` may be empty.

    With `distinct`, no fold is fitted on a row that equals one that it holds out.
    """
    keys = binding_keys(data) if distinct else None
    keys = None if keys is None else fold_keys(keys[train], data.y[train])
    groups = None if data.groups is None else data.groups[train]
    # With one text for each code, a row that is held out leaves nothing to learn its code from.
    is_book = data.kind == "text" and len(set(data.y[train])) == len(train)
    has_folds = len(train) > 1 if data.book else not is_book
    cut: Folds = []
    if has_folds:
        cut = make_folds(data.y[train], groups, folds, seed, keys)
    weights = None if data.weights is None else _relative(data.weights[train])
    y, tree = data.y, data.taxonomy
    split = Split(seed, train, test, None, y[train], None, y[test], cut, tree, weights, keys=keys)
    if data.kind == "text":
        return _with_text(split, data, spec, embedded)

    features = count_features() if data.kind == "counts" else FunctionTransformer()
    if data.kind == "table":
        features = TableFeatures(scale=spec.scale or "none", ranges=spec.ranges)
    rows = getattr(data.X, "iloc", data.X)
    X_train = features.fit_transform(rows[train])
    split = replace(
        split,
        X_train=X_train,
        X_test=features.transform(rows[test]) if len(test) else X_train[:0],
        learned=learned_from(data, features, rows[test]),
    )
    if data.kind == "table":
        labelled_keys = paired(data.keys[train], string_keys(y[train]))
        split = replace(split, raw=(rows[train], rows[test]), labelled_keys=labelled_keys)
    return split, features


def count_features() -> Pipeline:
    """tf-idf rows from word counts, without the columns that never vary in the training rows."""
    return make_pipeline(VarianceThreshold(), TfidfTransformer(sublinear_tf=True))


def _relative(weights: np.ndarray) -> np.ndarray | None:
    """Weights of mean 1, since a learner's prior would tell 1 from 1000. None if all are equal."""
    if not weights.any():
        raise InputError("every training row has a weight of 0")
    if not np.ptp(weights):
        return None
    shares = weights / weights.max()
    return (shares / shares.mean()).astype(np.float32).astype(float)  # without the scale's rounding


def book_rows(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Texts and labels that a code book adds to the training rows: its titles and descriptions."""
    rows = []
    if data.book is not None and (tree := data.taxonomy) is not None:
        for label, node in zip(tree.labels, tree.leaves(tree.labels), strict=True):
            if tree.code(tree.parent[node]) == tree.code(node):
                node = tree.parent[node]  # a label at an inner node goes by that node's title
            texts = [_title(tree, node), *data.book.texts.get(label, ())]
            rows += [(text, label) for text in texts if text]
    return np.array([t for t, _ in rows], dtype=object), np.array([y for _, y in rows], dtype=str)


def _title(tree: Any, node: int) -> str:
    return tree.name(node) if tree.name(node) != tree.code(node) else ""


def _encoder(name: str | bool) -> TextEmbeddings:
    return TextEmbeddings(name) if isinstance(name, str) else TextEmbeddings()


def _with_text(
    split: Split, data: Dataset, spec: TableSpec, embedded: Mapping[str, np.ndarray] | None
) -> tuple[Split, Any]:
    """Add the book's rows after the coded ones, and then the features of all."""
    encoder = _encoder(spec.embeddings) if spec.embeddings else None
    if encoder is not None and embedded is None:
        encoder.fit()  # a missing extra or encoder is named before any work is done
    train, test = split.train_rows, split.test_rows
    titles, labels = book_rows(data)
    texts = np.concatenate([data.X[train], titles])
    y = np.concatenate([split.y_train, labels]) if len(labels) else split.y_train  # may be numbers
    if not len(texts):
        raise InputError("the code book has no titles or descriptions to learn from")
    recipe = spec.features
    folds = _with_book(split, data, titles)
    if recipe == "auto" and folds:
        pilot = import_module(PILOT).characters_pay
        if not pilot(texts, y, folds[0], split.taxonomy, spec.language, split.seed):
            recipe = "pairs"

    features: Any = TextFeatures(recipe, spec.language)
    if encoder is None and data.extra is None:
        X_train, X_test = features.fit_transform(texts), features.transform(data.X[test])
        blocks = {WORDS: slice(0, X_train.shape[1])}
    else:
        features = TextViews(recipe, spec.language, encoder, data.extra_texts)
        known = new = None
        if data.extra is not None:  # the book's rows have gaps there
            known = data.extra.iloc[train].reset_index(drop=True).reindex(range(len(texts)))
            new = data.extra.iloc[test]
        X_train = features.fit_transform(texts, known, embedded)
        X_test, blocks = features.transform(data.X[test], new, embedded), features.blocks_

    book, weights = np.arange(len(train), len(texts)), split.weights
    if weights is not None:
        weights = np.append(weights, np.full(len(book), weights.mean()))
    split = replace(
        split,
        X_train=X_train,
        y_train=y,
        X_test=X_test,
        folds=folds,
        weights=weights,
        blocks=blocks,
        learned=learned_from(data, features, None),
        book_rows=len(book),
        character_columns=getattr(features, "words_", features).character_columns(),
        texts=(TextFeatures(recipe, spec.language), texts, data.X[test]),
    )
    return split, features


def _with_book(split: Split, data: Dataset, titles: np.ndarray) -> Folds:
    """Every fold learns from the book's rows, but not from one that equals a row it holds out."""
    book = len(split.train_rows) + np.arange(len(titles))
    if split.keys is None or not len(book):
        return [(np.append(fit, book), held) for fit, held in split.folds]
    # A title has no other columns, so only the texts are compared.
    text_keys = row_keys(data.X[split.train_rows], data.spelling)
    title_keys = row_keys(titles, data.spelling)
    return [
        (np.append(fit, book[~np.isin(title_keys, text_keys[held])]), held)
        for fit, held in split.folds
    ]
