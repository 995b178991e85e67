"""The terms that have a column: most in clear, and the rare ones perhaps as short hashes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from coverleaf.equality import string_keys

# Hashes are so short that one unknown term in this many is taken for a rare one. That costs next to
# no accuracy, and whoever tries every telephone number finds millions.
SLOTS_PER_TERM = 1024


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The columns are those of `terms`, then those of `hashes`, which are numbers below `slots`."""

    terms: list[str]
    hashes: list[int] = field(default_factory=list)
    slots: int = 0

    def __len__(self) -> int:
        return len(self.terms) + len(self.hashes)

    def __contains__(self, term: object) -> bool:
        return self.column(str(term)) is not None

    def column(self, term: str) -> int | None:
        column = self._columns.get(term)
        if column is None and self.hashes:
            return self._columns.get(_hashes([term], self.slots)[0])
        return column

    def hiding(self, is_clear: np.ndarray, is_hashed: np.ndarray) -> tuple[Self, np.ndarray]:
        """A vocabulary of the marked terms, and the old column of each of its columns.

        The hashes are sorted, since the terms' alphabetical order would help to guess them.
        """
        clear, hashed = np.flatnonzero(is_clear), np.flatnonzero(is_hashed)
        slots = SLOTS_PER_TERM * len(hashed)
        rare_terms = [self.terms[column] for column in hashed]
        hashes, first = np.unique(_hashes(rare_terms, slots), return_index=True)
        terms = [self.terms[column] for column in clear]
        return type(self)(terms, hashes.tolist(), slots), np.append(clear, hashed[first])

    @cached_property
    def _columns(self) -> dict[str | int, int]:
        keys: list[str | int] = [*self.terms, *self.hashes]
        return {key: column for column, key in enumerate(keys)}


def _hashes(terms: Sequence[str], slots: int) -> list[int]:
    return [key % slots for key in string_keys(terms).tolist()]
