"""Labels that are sets of classes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

Codes = tuple[str, ...]


@dataclass(frozen=True)
class LabelSets:
    """The classes that each row may have.

    An open row has one of its classes, but nobody said which, so no answer to it can be judged.
    Any other row has all of its classes, and each is a right answer.
    """

    classes: Sequence[Codes]
    is_open: np.ndarray

    @property
    def is_several(self) -> np.ndarray:
        return np.array([len(codes) > 1 for codes in self.classes], bool) & ~self.is_open


def as_answered(sets: Iterable[Codes], answers: Iterable[str]) -> np.ndarray:
    """One code a row, equal to the answer just where that is right: it, or else the first."""
    pairs = zip(sets, answers, strict=True)
    return np.array([answer if answer in codes else codes[0] for codes, answer in pairs], object)


def commonest_codes(sets: Sequence[Codes]) -> np.ndarray:
    """Each row's commonest code. The best constant answer is right just where it equals these."""
    counts = Counter(chain.from_iterable(sets))
    return np.array([max(sorted(codes), key=counts.__getitem__) for codes in sets], str)
