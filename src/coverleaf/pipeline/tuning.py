"""Give a split the meaning of its texts under an encoder that is tuned on its training rows.

A tuned encoder knows its rows' labels, so folds over those rows would flatter. It is therefore
tuned without the first fold's held-out rows, and that fold alone gives the kernel's parameters,
the calibrator and every held-out figure. Only then does it learn those rows too, for the last fit.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from coverleaf.calibration import ancestors_of, best_temperature
from coverleaf.errors import InputError
from coverleaf.features import meaning
from coverleaf.features.encoders import TUNER, extras, running
from coverleaf.features.encoders.files import tunable
from coverleaf.features.meaning import TextEmbeddings, Tuning
from coverleaf.features.views import MEANING, WORDS, side_by_side
from coverleaf.features.words import strings
from coverleaf.pipeline.split import Split
from coverleaf.reading.spec import TableSpec
from coverleaf.taxonomy import Taxonomy

# In nats a held-out row. Where labels cannot be learned, the two losses differ by less than this.
_LEAST_GAIN = 0.02
# Shares of the steps: after the verdict but still without the held-out rows, and then with them.
# The last stage adds confidence that the calibrator never sees. At 0.6, answers on job titles ran
# 5 points too sure. With these shares the stages of five to ten passes still add up.
_SECOND, _LAST = 0.33, 0.27


def base_encoder(model: str | Path, revision: str | None = None) -> TextEmbeddings:
    """The encoder that a tuning starts from, fetched if need be."""
    extras.require_torch()
    return TextEmbeddings(model).pin(revision, "torch")


def encoder_for(spec: TableSpec) -> TextEmbeddings:
    """The encoder that a table's spec asks to have tuned."""
    return base_encoder(tunable(spec.embeddings))


@contextmanager
def tuner_of(
    encoder: TextEmbeddings, texts: Any, labels: np.ndarray, weights: Any, seed: int, **options: Any
) -> Iterator[Any]:
    """A `Tuner` on a copy of the encoder's network, with gradients even if the caller has none."""
    with import_module(TUNER).with_gradients():
        network = running.load(encoder._files())
        read = [encoder.as_read(text) for text in strings(texts)]
        lengths, limit = network.lengths(list(set(read))), network.max_tokens
        meaning.warn_of_cuts(np.sum(lengths > limit), len(lengths), limit)
        yield import_module(TUNER).Tuner(network, read, labels, weights, seed, **options)


def tune(split: Split, encoder: TextEmbeddings, **schedule: Any) -> Split:
    """The split to fit on. `encoder` keeps its new weights and the verdict, as `tuning_`.

    Where tuning does not help, the split has the frozen encoder's vectors and keeps all its folds.
    """
    if split.texts is None:
        raise InputError("tuning applies to text")
    classes, labels = np.unique(split.y_train, return_inverse=True)
    above = _ancestors(split.taxonomy, classes)
    with tuner_of(
        encoder, split.texts[1], labels, split.weights, split.seed, ancestors=above, **schedule
    ) as tuner:
        return _tuned_if_it_helps(split, encoder, tuner, labels)


def _tuned_if_it_helps(
    split: Split, encoder: TextEmbeddings, tuner: Any, labels: np.ndarray
) -> Split:
    frozen = _with_meaning(split, tuner.frozen)
    if not split.folds:
        encoder.tuning_ = Tuning({})
        return frozen

    fit, held = split.folds[0]
    tuner.learn(fit)
    vectors = tuner.vectors()
    weights = np.ones(len(held)) if split.weights is None else split.weights[held]
    before, after = (
        best_temperature(head.scores(own[held]), labels[held], weights)[1]
        for head, own in ((tuner.lone_head(fit), tuner.frozen), (tuner.head, vectors))
    )
    if not before - after > _LEAST_GAIN:
        encoder.tuning_ = Tuning({}, tuner.steps, len(held), before, after)
        return frozen

    tuner.learn(fit, _SECOND)
    vectors = tuner.vectors()
    tuner.learn_the_rest(fit, vectors, _LAST)
    encoder.tuning_ = Tuning(tuner.changed(), tuner.steps, len(held), before, after)
    final = _with_meaning(split, tuner.vectors()).X_train
    return replace(_with_meaning(split, vectors), folds=[(fit, held)], X_final=final)


def new_features(split: Split, encoder: TextEmbeddings) -> sparse.csr_matrix | None:
    """The test rows of a split as it was before `tune`, with the meaning that `encoder` gives."""
    assert split.texts is not None
    if not len(split.test_rows):
        return None
    blocks = _blocks(split, split.X_test, encoder.transform(split.texts[2]))
    return sparse.hstack(list(blocks.values()), format="csr")


def _with_meaning(split: Split, vectors: np.ndarray) -> Split:
    blocks = _blocks(split, split.X_train, vectors)
    columns = side_by_side({name: block.shape[1] for name, block in blocks.items()})
    X = sparse.hstack(list(blocks.values()), format="csr")
    return replace(split, X_train=X, X_test=None, blocks=columns)


def _blocks(split: Split, X: Any, vectors: np.ndarray) -> dict[str, Any]:
    """Meaning follows the words, as in `TextViews`."""
    given = {name: block for name, block in split.by_block(X).items() if name != MEANING}
    words = {WORDS: given.pop(WORDS)} if WORDS in given else {}
    return words | {MEANING: sparse.csr_matrix(vectors)} | given


def _ancestors(tree: Taxonomy | None, classes: np.ndarray) -> np.ndarray | None:
    """The nodes above each class, numbered from 0: (classes, levels)."""
    if not len(levels := ancestors_of(tree, classes)):
        return None
    return np.unique(levels, return_inverse=True)[1].reshape(len(levels), -1).T.copy()
