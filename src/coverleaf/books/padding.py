"""Codes of one length, where zeros or x fill the lower levels of a parent: 4500 or 45xx."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from coverleaf.books.codes import bare, is_serial


def wildcard_stems(by_key: dict[str, str]) -> dict[str, str]:
    """The codes by their stems, if they are written as 1xx, 11x and 111. Else nothing."""
    by_stem = {key.rstrip("X."): code for key, code in by_key.items()}
    padded = {key.rstrip("X.") for key in by_key if key.endswith("XX")} - {""}
    if not padded or len(by_stem) < len(by_key):
        return {}
    prefixes = {stem[:end] for stem in by_stem for end in range(1, len(stem))}
    return by_stem if len(padded & prefixes) > 0.8 * len(padded) else {}


def padded_levels(keys: list[str]) -> tuple[int, ...]:
    """The digits at which the levels end, if these bare codes are padded with zeros.

    A level is sound if the codes that go on past it have their padded ancestor in the book, and
    do not leave the level itself at zero. The most levels win, then the most even ones.
    """
    widths, listed = set(map(len, keys)), set(keys)
    if len(widths) != 1 or max(widths) > 12 or is_serial(keys):
        return ()

    def is_sound(start: int, end: int) -> bool:
        deeper = [key for key in keys if key[end:].strip("0")]
        orphans = sum(key[:end].ljust(len(key), "0") not in listed for key in deeper)
        at_zero = sum(not key[start:end].strip("0") for key in deeper) if start else 0
        return orphans <= 0.1 * len(deeper) and at_zero <= 0.01 * len(deeper)

    def merit(ends: tuple[int, ...]) -> tuple[int, int]:
        return len(ends), -len({end - start for start, end in pairwise((0, *ends))})

    last = max(len(key.rstrip("0")) for key in keys)
    sound = {span for span in combinations(range(last + 1), 2) if is_sound(*span)}
    schemes = [
        (*ends, last)
        for count in range(1, last)
        for ends in combinations(range(1, last), count)
        if sound.issuperset(pairwise((0, *ends, last)))
    ]
    ends = max(schemes, key=merit, default=())
    # A counter would reach 110 by way of 109.
    tens = heading_tens(keys, ends)
    if tens and 2 * len(after_gaps(keys, ends).intersection(tens)) > len(tens):
        return (*ends[:-1], last - 1, last)
    return ends


def heading_tens(keys: list[str], ends: tuple[int, ...]) -> list[str]:
    """Codes such as Dewey's 110, if the last level may be two: 110 would lie above 111.

    It has two digits, unlike the level before, and nearly all of its tens are listed.
    """
    start, middle, last = (0, *ends)[-3:] if ends else (0, 0, 0)
    if last - middle != 2 or middle - start == 2 or not "".join(keys).isdecimal():
        return []
    tens = {key[: last - 1].ljust(len(key), "0") for key in keys if "0" not in key[middle:last]}
    listed = sorted(tens.intersection(keys))
    return listed if len(listed) >= max(2, 0.9 * len(tens)) else []


def after_gaps(keys: list[str], ends: tuple[int, ...]) -> set[str]:
    """The codes of the last level that do not follow the number before them."""
    numbers = {int(key[: ends[-1]]) for key in keys}
    lowest = [key for key in keys if key[ends[-2] :].strip("0")]
    return {key for key in lowest if int(key[: ends[-1]]) - 1 not in numbers}


def parents_at(by_key: dict[str, str], ends: Sequence[int], tries: int = 12) -> dict[str, str]:
    """Each code's nearest listed ancestor, padded or not, at most so many levels above it."""
    codes = {bare(key): code for key, code in by_key.items()}
    parents = {}
    for key, code in codes.items():
        stems = [key[:end] for end in ends if key[:end] in codes or key[end:].strip("0")]
        for stem in [stem for stem in stems if stem != key][-tries:]:
            if parent := codes.get(stem) or codes.get(stem.ljust(len(key), "0")):
                parents[code] = parent
    return parents
