"""What the held-out logits give: a calibrator, each row's probabilities and a log loss."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from scipy.special import log_softmax

from coverleaf.calibration import Calibrator, ancestors_of
from coverleaf.kernel.fitted import largest
from coverleaf.kernel.labels import Labels, likeliest
from coverleaf.kernel.solvers.base import Batch

MAX_TEMPERATURE = 4.0  # and its inverse: rows that are all held out right would drive it to 0
WHOLE = 1 << 24  # rows times classes, up to which every probability is kept
TOP = 10  # the probabilities that a row keeps beyond that
CALIBRATION = 1 << 22  # logits that are enough to calibrate by


@dataclass(frozen=True)
class HeldOut:
    """What the folds said of the rows that they held out, with an entry for each such row."""

    rows: Array  # their numbers in X, rising
    proba: Any  # (rows, classes): dense, or on a large problem CSR with each row's largest
    best: Array  # the most probable class, as an index of `classes_`
    confidence: Array  # its probability
    own: Array  # the probability of the row's own label
    log_loss: float
    calibrator: Calibrator

    def spread(self, rows: int) -> Array:
        """Probabilities for all rows of X. Classes that were not kept share what is left evenly."""
        out, proba = np.full((rows, self.proba.shape[1]), np.nan), self.proba
        if not sparse.issparse(proba):
            out[self.rows] = proba
            return out
        others = np.maximum(proba.shape[1] - np.diff(proba.indptr), 1)
        out[self.rows] = (np.maximum(1 - proba.sum(axis=1), 0) / others)[:, None]
        kept = proba.tocoo()
        out[self.rows[kept.row], kept.col] = kept.data
        return out


def summarise(
    batches: Iterator[Batch], labels: Labels, weights: Array, calibrate: bool, any_of: bool = False
) -> HeldOut:
    """Reduce the logits as they come. A row that is held out several times gets its mean.

    With `any_of`, confidences are calibrated as the chance of any class that a row has a share in.
    """
    shares, calibrator, first, seen = labels.shares, Calibrator(), [], 0
    if calibrate:
        for batch in batches:
            first.append(batch)
            seen += int(np.count_nonzero(weights[batch[0]]))
            if seen * shares.shape[1] >= CALIBRATION:
                break
        rows, logits = map(np.concatenate, zip(*first, strict=True))
        above = ancestors_of(labels.taxonomy, labels.classes)
        truth = _nearest(logits, shares[rows], above) if any_of else shares[rows]
        calibrator = Calibrator.fit(logits, truth, weights[rows], above, MAX_TEMPERATURE)

    places, kept, own, losses = [], [], [], []
    for rows, logits in chain(first, batches):
        log_proba = log_softmax(calibrator(logits), axis=1)
        losses.append(-shares[rows].multiply(log_proba).sum(axis=1))
        proba = np.exp(log_proba, out=log_proba)
        own.append(shares[rows].multiply(proba).sum(axis=1))
        if np.prod(shares.shape) > WHOLE and shares.shape[1] > TOP:
            classes, values = largest(proba, TOP)
            starts = TOP * np.arange(len(rows) + 1)
            proba = sparse.csr_array((values.ravel(), classes.ravel(), starts), proba.shape)
        places.append(rows)
        kept.append(proba)

    every = np.concatenate(places)
    rows, index, times = np.unique(every, return_inverse=True, return_counts=True)
    mean = sparse.csr_array((1 / times[index], (index, np.arange(len(every)))))
    proba = mean @ (sparse.vstack(kept) if sparse.issparse(kept[0]) else np.vstack(kept))
    best = likeliest(proba) if sparse.issparse(proba) else proba.argmax(axis=1)
    loss = float(np.average(np.concatenate(losses), weights=weights[every]))
    confidence = proba[np.arange(len(rows)), best]
    return HeldOut(rows, proba, best, confidence, mean @ np.concatenate(own), loss, calibrator)


def _nearest(logits: Array, shares: Any, ancestors: Array) -> Array:
    """Of each row's classes, the one nearest in the tree to its answer, and then the likeliest."""
    row, column = shares.nonzero()
    steps = (ancestors[:, column] != ancestors[:, logits.argmax(axis=1)[row]]).sum(axis=0)
    order = np.lexsort((-logits[row, column], steps, row))
    return column[order[np.unique(row[order], return_index=True)[1]]]
