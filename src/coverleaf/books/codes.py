"""What a code looks like, and when two spellings are one code."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from unicodedata import normalize

LETTERS = r"[A-Z]{1,2}|[IVXL]{3,6}"  # a section: B, DA or VIII
DIGITS = r"(?=\S*\d)[^\W_](?:[A-Za-z]{1,3}(?![A-Za-z])|[\d._/–-]|(?<=\d) (?=\d)| [-–] ){0,24}"
NEGATIVE = r"[-−–]\d{1,4}"  # a survey's code for no answer
_CODE = re.compile(rf"{LETTERS}|{NEGATIVE}|(?![^\W\d]{{4}}){DIGITS}")


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell))


@lru_cache(2**18)
def dotted(code: str) -> str:
    """A code in one letter case, with a dot for each separator. A sign is none: -1 is not 1."""
    sign = "-" if re.match(NEGATIVE, code) else ""
    return sign + re.sub(r"[\W_]+", ".", normalize("NFKC", code).upper()).strip(".")


def bare(code: str) -> str:
    return dotted(code).replace(".", "")


def shape(code: str) -> str:
    """AB12 and CD34 have one shape."""
    return re.sub(r"\d", "9", re.sub(r"[A-Z]", "A", code))


def as_number(code: str) -> str:
    """What is left of a code that has lost its separators and its leading zeros."""
    return bare(code).lstrip("0")


def is_no_answer(code: str) -> bool:
    """Whether it is a code such as -1, NA or DK, whose spelling says nothing of the tree."""
    return bool(re.fullmatch(rf"{NEGATIVE}|N[AKRS]|DK|ZZ|\.[a-z]", code))


def is_residual(code: str) -> bool:
    """Whether it is such a code or one like 9999, for what cannot be classified."""
    return is_no_answer(code) or bool(re.fullmatch(r"999+|XXX+|ZZZ+", bare(code)))


def unchecked(code: str) -> str:
    """A code without the check digit of 45000000-7."""
    return re.sub(r"(?<=\d{6})-\d$", "", code)


def respells(code: str, other: str) -> bool:
    """Whether two codes differ only in separators, zeros at the end or a check digit."""
    return bare(unchecked(code)).rstrip("0") == bare(unchecked(other)).rstrip("0")


def is_serial(codes: Sequence[str]) -> bool:
    """Whether these count up by one, as row numbers do, and not merely within each group."""
    numbers = list(map(int, filter(str.isdecimal, codes)))
    steps = sum(b - a == 1 for a, b in pairwise(numbers))
    return steps >= 0.9 * (len(codes) - 1) > 0 and max(numbers) - min(numbers) < 2 * len(numbers)
