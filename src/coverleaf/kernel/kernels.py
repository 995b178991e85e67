"""The kernels that users build: linear and RBF terms on chosen columns, and their sums."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy import ndarray as Array
from scipy import sparse
from sklearn.utils.extmath import row_norms

from coverleaf.kernel import operators
from coverleaf.kernel.inputs import positive
from coverleaf.kernel.operators.base import Matrix, Storage

DENSE = 0.25  # the share of non-zeros past which distances are faster between dense rows


class Kernel:
    """A similarity between rows. `a + b` is a kernel too, and `terms` lists what it adds up."""

    terms: tuple["Term", ...]

    def __add__(self, other: "Kernel") -> "SumKernel":
        if not isinstance(other, Kernel):
            return NotImplemented
        return SumKernel(self.terms + other.terms)

    def __radd__(self, other: Any) -> "Kernel":
        return self if other == 0 else NotImplemented  # where `sum` starts


@dataclass(frozen=True, repr=False)
class SumKernel(Kernel):
    """What `+` makes."""

    terms: tuple["Term", ...]

    def __repr__(self) -> str:
        return " + ".join(map(repr, self.terms))


@dataclass(frozen=True)
class Term(Kernel):
    """`weight` times a base kernel M on some columns. Subclasses say what M is."""

    kind: ClassVar[str]
    has_width: ClassVar[bool]
    columns: Any = None
    weight: float = 1.0
    name: str | None = None

    def __post_init__(self) -> None:
        # Plain values, so that kernels can be compared and saved.
        for key, value in vars(self).items():
            if np.ndim(value) == 1:
                object.__setattr__(self, key, tuple(np.asarray(value).tolist()))
        positive("A kernel's weight", self.weight, 1)

    @property
    def terms(self) -> tuple["Term", ...]:  # type: ignore[override]
        return (self,)

    def index(self, count: int, names: Sequence[str] | None) -> Array | None:
        """The numbers of this term's columns, among `count` with these names; None for all."""
        if self.columns is None:
            return None
        wanted = self.columns
        try:
            if not isinstance(wanted, slice):
                known = {name: k for k, name in enumerate(() if names is None else names)}
                wanted = [known[c] if isinstance(c, str) else c for c in np.ravel(wanted).tolist()]
            elif max(abs(wanted.start or 0), abs(wanted.stop or 0)) > count:
                raise IndexError(wanted)
            index = np.arange(count)[wanted]
        except (IndexError, KeyError, TypeError) as why:
            raise ValueError(f"{self} asks for columns that X, with {count}, lacks.") from why
        if not len(index):
            raise ValueError(f"{self} selects no column of X.")
        return index

    def prepare(self, X: Any) -> tuple[Any, dict[str, Array]]:
        """This term's columns of X as its other methods take them, and the fields with which a
        fitted `Part` does the same to new rows.
        """
        return X, {}

    def start_width(self, X: Any, weights: Array, given: Any, count: int) -> Array:
        """`count` widths, or none for a kernel without one. `given` is the estimator's."""
        return np.empty(0)

    def diagonal(self, X: Any) -> Array:
        """M between each row and itself."""
        raise NotImplementedError

    def between(self, X: Any, Z: Any, width: Array) -> Array:
        """M between the few rows of X and those of Z, under the first width."""
        raise NotImplementedError

    def matrix(self, X: Any, width: Array, storage: Storage) -> Matrix:
        """M between many rows, as the solvers use it."""
        raise NotImplementedError


@dataclass(frozen=True)
class LinearKernel(Term):
    """weight · x·x′.

    `columns` is a slice, column numbers, a mask, a data frame's column names, or None for all.
    `name` is what `describe()` and `term_shares_` call this term.
    """

    kind, has_width = "linear", False
    name: str | None = None

    def diagonal(self, X: Any) -> Array:
        return row_norms(X, squared=True)

    def between(self, X: Any, Z: Any, width: Array) -> Array:
        return (X @ Z.T).toarray() if sparse.issparse(X) else X @ Z.T

    def matrix(self, X: Any, width: Array, storage: Storage) -> Matrix:
        kind = operators.linear.SparseLinear if sparse.issparse(X) else operators.linear.DenseLinear
        return kind(X, storage.dtype)


@dataclass(frozen=True)
class RBFKernel(Term):
    """weight · exp(−width · ‖x − x′‖² / 2), with `columns` and `name` as in `LinearKernel`.

    With no `width` here or in the estimator, it is one over the sum of the columns' variances.
    """

    kind, has_width = "rbf", True
    width: Any = None
    name: str | None = None

    def prepare(self, X: Any) -> tuple[Any, dict[str, Array]]:
        is_full = sparse.issparse(X) and X.nnz > DENSE * np.prod(X.shape)
        return X.toarray() if is_full else X, {}

    def start_width(self, X: Any, weights: Array, given: Any, count: int) -> Array:
        given = given if self.width is None else self.width
        return positive("width", _default_width(X, weights) if given is None else given, count)

    def diagonal(self, X: Any) -> Array:
        return np.ones(X.shape[0])

    def between(self, X: Any, Z: Any, width: Array) -> Array:
        X, Z = (X, Z) if sparse.issparse(X) else (X - X[0], Z - X[0])
        return operators.rbf.rbf_block(X, Z, width[0], np.float64)

    def matrix(self, X: Any, width: Array, storage: Storage) -> Matrix:
        return operators.rbf.rbf_matrix(X, width, storage)


@dataclass(frozen=True)
class CentredKernel(LinearKernel):
    """The linear kernel on dense columns, such as embeddings, less their training mean."""

    kind = "centred"

    def prepare(self, X: Any) -> tuple[Any, dict[str, Array]]:
        X = X.toarray() if sparse.issparse(X) else X.copy()
        X -= (origin := X.mean(axis=0))
        return X, {"origin": origin}


KINDS: dict[str, Any] = {term.kind: term for term in (LinearKernel, RBFKernel, CentredKernel)}


def named_terms(kernel: Any) -> list[Any]:
    """The terms of a kernel or of its shorthand, each with a name of its own."""
    terms = (KINDS[kernel]() if isinstance(kernel, str) else kernel).terms
    names = [term.name for term in terms if term.name is not None]
    if len(set(names)) < len(names):
        raise ValueError(f"Two terms of the kernel have the same name: {names}.")
    named = []
    for term in terms:
        if term.name is None:
            offers = (term.kind, *(f"{term.kind} {k + 2}" for k in range(len(terms))))
            names.append(next(name for name in offers if name not in names))
            term = replace(term, name=names[-1])
        named.append(term)
    return named


def join(terms: Sequence[Term]) -> Kernel:
    return terms[0] if len(terms) == 1 else SumKernel(tuple(terms))


def kernel_to_state(kernel: Any) -> Any:
    if isinstance(kernel, str):
        return kernel
    states = [{"kind": term.kind, **vars(term)} for term in kernel.terms]
    for state in states:
        if isinstance(span := state["columns"], slice):
            ends = span.start, span.stop, span.step
            state["columns"] = {"slice": [None if end is None else int(end) for end in ends]}
    return states


def kernel_from_state(state: Any) -> Any:
    if isinstance(state, str):
        return state
    terms = []
    for fields in map(dict, state):
        if isinstance(fields["columns"], dict):
            fields["columns"] = slice(*fields["columns"]["slice"])
        terms.append(KINDS[fields.pop("kind")](**fields))
    return join(terms)


def _default_width(X: Any, weights: Array) -> float:
    """One over the sum of the features' variances, or 1 if the rows are all alike."""
    share = weights / weights.sum()
    if sparse.issparse(X):
        square = share @ row_norms(X, squared=True)
        spread = square - np.sum((share @ X) ** 2)
        return 1 / spread if spread > 1e-12 * square else 1.0
    X = X - X[share.argmax()]
    X -= share @ X
    spread = share @ row_norms(X, squared=True)
    return 1 / spread if spread > 0 else 1.0
