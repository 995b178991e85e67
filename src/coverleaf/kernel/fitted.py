"""The fitted functions: all that predicting and explaining need."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from coverleaf.kernel import operators, weights
from coverleaf.kernel.threads import BLOCK, available, each


@dataclass(frozen=True)
class ScoreParts:
    """What adds up to each row's log odds of one class against another."""

    columns: Any  # CSR, in the shape of X: each column's part, through the linear terms
    terms: dict[str, Array]  # the part of each other term, by its name
    intercept: Array


@dataclass(frozen=True)
class Part:
    """One term: weight · Σ_i M(x, centre_i) · coef_i, for the x that `select` makes of a row.

    A linear term with a `coef` of its own is weight · x·coef, and its centres only serve `nearest`.
    """

    name: str
    columns: Array | None
    weight: float
    width: Array  # empty for the linear kernel
    centres: Any = None  # None for a linear term that has only its `coef`
    origin: Array = field(default_factory=lambda: np.empty(0))  # empty if rows were not centred
    coef: Any = None  # None if the centres are the training rows, which share theirs
    landmarks: Array | None = None  # to which a row's nearness is its x

    @property
    def is_by_column(self) -> bool:
        """Whether the term is a sum over the columns of X."""
        return not len(self.width) and not len(self.origin) and self.landmarks is None

    @property
    def holds_rows(self) -> bool:
        return self.coef is None if len(self.width) else self.centres is not None

    def select(self, X: Any) -> Any:
        X = (X if self.columns is None else X[:, self.columns]).astype(np.float64, copy=False)
        if len(self.origin) or self.landmarks is not None:
            X = X.toarray() if sparse.issparse(X) else X
            return X - self.origin if self.landmarks is None else _nearness(X, self.landmarks)
        return sparse.csr_array(X) if sparse.issparse(self.centres) else X

    def values(self, X: Any, coef: Any) -> Array:
        """The term at selected rows, before its weight."""
        if self.centres is None:
            return weights.product(X, coef)
        if not len(self.width):
            total = np.zeros((X.shape[0], coef.shape[1]))
            for words, by_class in self.word_weights(X, coef):
                block = X[:, words]
                rows = np.flatnonzero(np.diff(block.indptr))
                total[rows] += block[rows] @ by_class
            return total
        step = max(64, BLOCK // self.centres.shape[0])
        columns = np.split(coef, len(self.width), axis=1) if len(self.width) > 1 else [coef]

        def strip(start: int) -> Array:
            rows, pairs = X[start : start + step], zip(self.width, columns, strict=True)
            block = operators.rbf.rbf_block
            return np.hstack([block(rows, self.centres, w, np.float64) @ a for w, a in pairs])

        return np.vstack(each(strip, range(0, X.shape[0], step)))

    def word_weights(self, X: Any, coef: Any) -> Iterator[tuple[Array, Array]]:
        """A linear term's weights by class, for the columns that X uses, some at a time."""
        words, step = np.unique(X.indices), max(1, BLOCK // coef.shape[1])
        groups = [words[k : k + step] for k in range(0, len(words), step)]
        by_word = None if self.coef is not None else self.centres[:, words].T.tocsr()

        def weigh(k: int) -> tuple[Array, Array]:
            if by_word is None:
                return groups[k], coef[groups[k]].astype(np.float64)
            rows = by_word[k * step : (k + 1) * step]
            return groups[k], safe_sparse_dot(rows, coef, dense_output=True)

        for first in range(0, len(groups), available()):
            yield from each(weigh, range(len(groups))[first : first + available()])

    def as_weights(self, shared: Any, pools: Array, step: float) -> Self:
        """This linear term without its rows, whose coefficients are `shared` if it has none.

        Columns of one pool get equal weights. Rounding moves a row's logits by about a third of a
        `step`, if the row is no longer than the training rows.
        """
        coef = operators.linear.by_column(self.centres, shared) if self.coef is None else self.coef
        weights.share(coef, pools if self.columns is None else pools[self.columns])
        longest = row_norms(self.centres).max() or 1.0
        step = 2.0 ** round(np.log2(step / longest))  # which then tells no row's length
        coef = weights.in_steps(coef, step / self.weight)
        return replace(self, centres=None, weight=step, coef=coef)


@dataclass(frozen=True)
class Expansion:
    """u(x) = Σ parts + intercept."""

    parts: list[Part]
    coef: Any  # of the training rows; None if every part has its own
    intercept: Array

    def __call__(self, X: Any) -> Array:
        """u at the rows of X, as (rows, classes) in float64."""
        values = (p.weight * p.values(p.select(X), coef) for p, coef in self.with_coef())
        return sum(values) + self.intercept

    def contrast(self, X: Any, chosen: Array, rival: Array, scale: Array) -> ScoreParts:
        """scale · (u[chosen] − u[rival]) for each row, in parts."""
        columns, terms, every = sparse.csr_array(X.shape), {}, np.arange(X.shape[0])
        for part, coef in self.with_coef():
            selected, weight = part.select(X), scale * part.weight
            if not part.is_by_column:
                u = part.values(selected, coef)
                terms[part.name] = weight * (u[every, chosen] - u[every, rival])
                continue
            selected = sparse.csr_array(selected)
            for words, by_class in part.word_weights(selected, coef):
                block = selected[:, words].tocoo()
                lead = (
                    by_class[block.col, chosen[block.row]] - by_class[block.col, rival[block.row]]
                )
                places = (
                    block.row,
                    (words if part.columns is None else part.columns[words])[block.col],
                )
                columns += sparse.csr_array(
                    (weight[block.row] * block.data * lead, places), X.shape
                )
        return ScoreParts(columns, terms, scale * (self.intercept[chosen] - self.intercept[rival]))

    def nearest(self, X: Any, k: int) -> tuple[Array, Array]:
        """The k training rows most correlated with each row, under the terms that hold them all."""
        parts = [part for part in self.parts if part.holds_rows]
        if not parts:
            raise ValueError("This model does not hold its training rows.")

        def size(part: Part, rows: Any) -> Array:
            plain = np.ones(rows.shape[0]) if len(part.width) else row_norms(rows, squared=True)
            return part.weight * plain

        theirs = np.sqrt(sum(size(part, part.centres) for part in parts))
        by_word = [None if len(part.width) else part.centres.T.tocsr() for part in parts]
        k, step = min(k, len(theirs)), max(16, BLOCK // len(theirs))

        def strip(start: int) -> tuple[Array, Array]:
            total, ours = np.zeros(1), np.zeros(1)
            for part, words in zip(parts, by_word, strict=True):
                rows = part.select(X[start : start + step])
                if words is None:
                    block = operators.rbf.rbf_block(
                        rows, part.centres, part.width.mean(), np.float64
                    )
                else:
                    block = (rows @ words).toarray()
                total, ours = total + part.weight * block, ours + size(part, rows)
            total /= np.maximum(np.outer(np.sqrt(ours), theirs), 1e-300)
            return largest(total, k)

        rows, values = zip(*each(strip, range(0, X.shape[0], step)), strict=True)
        return np.vstack(rows), np.vstack(values)

    def without_rows(self, pools: Array, step: float) -> Self:
        """The functions with each linear term held by its weights: see `Part.as_weights`."""
        if any(len(part.width) and part.holds_rows for part in self.parts):
            raise ValueError('An RBF kernel needs its training rows, unless centres="means".')
        parts = [p.as_weights(self.coef, pools, step) if p.holds_rows else p for p in self.parts]
        return replace(self, parts=parts, coef=None)

    def with_rows(self, X: Any) -> Self:
        """The same functions, and if no term holds the training rows X, one of zeros that does."""
        if any(part.holds_rows for part in self.parts):
            return self
        zeros = np.zeros((X.shape[1], len(self.intercept)))
        rows = Part("rows", None, 1.0, np.empty(0), sparse.csr_array(X), coef=zeros)
        return replace(self, parts=[*self.parts, rows])

    def with_coef(self) -> list[tuple[Part, Any]]:
        """Each term with its coefficients."""
        shared = None if self.coef is None else self.coef.astype(np.float64, copy=False)
        return [(part, shared if part.coef is None else part.coef) for part in self.parts]

    def to_state(self) -> dict[str, Any]:
        parts = [_each_value(_packed, vars(part)) for part in self.parts]
        return {"parts": parts, "coef": self.coef, "intercept": self.intercept}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        parts = [Part(**_each_value(unpacked, part)) for part in state["parts"]]
        return cls(parts, state["coef"], state["intercept"])


def largest(values: Array, k: int) -> tuple[Array, Array]:
    """The places and values of each row's k largest entries, in falling order."""
    places = np.argpartition(values, -k, axis=1)[:, -k:]
    order = np.lexsort((places, -np.take_along_axis(values, places, axis=1)))
    places = np.take_along_axis(places, order, axis=1)
    return places, np.take_along_axis(values, places, axis=1)


def _nearness(X: Array, landmarks: Array) -> sparse.csr_array:
    """How much more like each row its 32 nearest landmarks are than the next, at unit length."""
    count, strips = min(33, len(landmarks)), []
    for rows in np.array_split(X, 1 + len(X) * len(landmarks) // BLOCK):
        alike = rows.astype(np.float32) @ landmarks.T
        alike[alike > 1 - 1e-5] = -1  # a row is not its own neighbour
        lead = alike.astype(np.float64) - np.partition(alike, -count, axis=1)[:, [-count]]
        strips.append(sparse.csr_array(normalize(lead.clip(min=0))))
    return sparse.vstack(strips, format="csr")


def _each_value(change: Callable[[Any], Any], fields: dict[str, Any]) -> dict[str, Any]:
    return {name: change(value) for name, value in fields.items()}


def _packed(value: Any) -> Any:
    if not sparse.issparse(value):
        return value
    arrays = {name: getattr(value, name) for name in ("data", "indices", "indptr")}
    return {**arrays, "shape": [int(size) for size in value.shape]}


def unpacked(value: Any) -> Any:
    """A stored value; a dict of arrays stands for a sparse matrix."""
    if not isinstance(value, dict):
        return value
    arrays = value["data"], value["indices"], value["indptr"]
    matrix = sparse.csr_array(arrays, shape=tuple(value["shape"]))
    matrix.check_format()  # SciPy's loops trust the indices, and a file may be damaged
    return matrix
