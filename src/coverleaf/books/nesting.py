"""Checks of a tree that rests on the codes' spelling alone, where one may nest by chance."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from coverleaf.books.codes import bare, dotted, is_residual, unchecked
from coverleaf.books.layouts import Layout
from coverleaf.tables.cells import some
from coverleaf.taxonomy.paths import NodePath


def spelling_faults(layout: Layout) -> Iterator[str]:
    if not layout.is_spelt:
        return
    paths = list(dict.fromkeys(filter(None, layout.paths)))
    tops = [path[0] for path in paths if len(path) == 1]
    lone = sorted(set(tops) - {path[0] for path in paths if len(path) > 1})
    nested = [path for path in paths if len(path) > 1 and path[-1].startswith(path[-2])]
    # After a dot or a dash, a code extends another on purpose.
    if by_digits := [path for path in nested if path[-1][len(path[-2])].isalnum()]:
        example = f"{by_digits[0][-1]!r} lies under {by_digits[0][-2]!r}"
        yield from _children_follow_parents(paths, by_digits)
        if len(lone) > 0.4 * len(tops):
            yield f"{example}, yet nothing under {some(lone)}"
        for code in _orphans(paths, nested, by_digits):
            yield f"{example}, yet {code!r} lies under no shorter code"
        numbers = [int(path[-1]) for path in paths if re.fullmatch(r"[1-9]\d{0,8}", path[-1])]
        if len(paths) == len(numbers) > 0.6 * max(numbers or [0]) and numbers == sorted(numbers):
            yield f"{example}, yet the codes may merely count the rows"
    if len(tops) == 1 and not nested and not tops[0].isalpha():
        yield f"{tops[0]!r} may be padded with zeros and lie above all other codes, or beside them"
    yield from _no_parent_lost_a_zero(paths)
    yield from _no_padding_was_missed(lone, len(tops))


def padding_faults(layout: Layout) -> Iterator[str]:
    """In a column of upper codes, 110 with nothing under it may head 111 and 112."""
    tops = list(dict.fromkeys(path[0] for path in layout.paths if path))
    lone = set(tops) - {path[0] for path in layout.paths if len(path) > 1}
    heads = [
        (code, after)
        for code, after in pairwise(tops if layout.roles.level else [])
        if code in lone and code.endswith("0") and after.startswith(code.rstrip("0") or "0")
    ]
    if len(heads) > max(1, len(lone) / 2) and len(lone) < len(tops):
        yield "{!r} looks like a parent of {!r} that is padded with zeros".format(*heads[0])


def skipping_codes(layout: Layout) -> list[NodePath]:
    """Padded codes that lie higher than most with as many digits, for want of their parent."""
    paths = [path for path in layout.paths if len(path) > 1 and len(path[-1]) == len(path[-2])]
    digits = [len(unchecked(path[-1]).rstrip("0")) for path in paths]
    counts = Counter(zip(digits, map(len, paths), strict=True))
    usual = dict(pair for pair, _ in reversed(counts.most_common()))
    skipping = [path for path, n in zip(paths, digits, strict=True) if len(path) < usual[n]]
    return skipping if layout.is_spelt else []


def _children_follow_parents(paths: list[NodePath], nested: list[NodePath]) -> Iterator[str]:
    """A book lists codes after their parents or level by level, unless it is sorted by title."""
    sizes = [len(path) for path in paths], [len(path[-1]) for path in paths]
    if any(size == sorted(size) for size in sizes):
        return
    apart = {b for a, b in pairwise([(), *paths]) if b[:-1] != a[: len(b) - 1]}
    strays = [path for path in nested if path in apart]
    is_regular = len(set(zip(*sizes, strict=True))) == max(sizes[0])  # one length a level
    if strays and (len(strays) < 0.3 * len(paths) or not is_regular):
        yield (
            f"{strays[0][-1]!r} lies under {strays[0][-2]!r} by its code, but is listed apart "
            "from it, as when a spreadsheet has dropped leading zeros"
        )


def _orphans(paths: list[NodePath], nested: list[NodePath], by_digits: list[NodePath]) -> list[str]:
    """Codes that lie under no shorter one, though others of their length do."""
    tops = {path[-1] for path in paths if all(map(str.isalpha, path[:-1]))}
    tops -= {path[-1] for path in nested}
    found = [c for c in tops if not (c.isalpha() or is_residual(c) or re.search(r"\d[-–]\d", c))]
    without, within = Counter(map(len, found)), Counter(len(path[-1]) for path in by_digits)
    return sorted(code for code in found if without[len(code)] > 0.1 * within[len(code)] > 0)


def _no_parent_lost_a_zero(paths: list[NodePath]) -> Iterator[str]:
    """A spreadsheet takes 01.1 for a number, but not 01.1.1."""
    unpadded = {dotted(path[-1]).lstrip("0"): path[-1] for path in paths}
    for path in paths:
        stem = dotted(path[-1]).rpartition(".")[0]
        above = unpadded.get(stem.lstrip("0"), stem) if stem.strip("0") else stem
        if dotted(above) != stem and stem not in map(dotted, path):
            yield f"{above!r} may be the parent of {path[-1]!r}, with a leading zero lost"


def _no_padding_was_missed(lone: list[str], n_tops: int) -> Iterator[str]:
    keys = {bare(unchecked(code)): code for code in lone}
    stems = {key.rstrip("0"): code for key, code in keys.items() if key.endswith("00")}
    above = {
        code: stems[key[:end]]
        for key, code in keys.items()
        for end in range(1, len(key.rstrip("0")))
        if key[:end] in stems
    }
    if 2 * len(above) > n_tops:
        code = min(above)
        yield f"{above[code]!r} looks like a parent of {code!r} that is padded with zeros"
