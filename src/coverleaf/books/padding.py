"""Codes of one length, where zeros or x fill the lower levels of a parent: 4500 or 45xx."""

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
    return max(schemes, key=merit, default=())


def padded_parents(by_key: dict[str, str], ends: tuple[int, ...]) -> dict[str, str | None]:
    """Each code's nearest listed ancestor, where the levels end at these digits."""
    by_stem = {bare(key).rstrip("0"): code for key, code in by_key.items()}
    parents = {}
    for stem, code in by_stem.items():
        if above := [end for end in ends if end < len(stem)]:
            # Where the regular parent is missing, a group may have taken a digit more: 15-1200.
            cuts = [above[-1], *range(len(stem) - 1, ends[0] - 1, -1)]
            ancestors = (by_stem.get(stem[:cut].rstrip("0")) for cut in cuts)
            parents[code] = next(filter(None, ancestors), None)
    return parents
