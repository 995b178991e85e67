"""Checks of a tree that rests on the codes' spelling alone, where one may nest by chance."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from coverleaf.books.codes import bare, dotted, is_no_answer, is_residual, unchecked
from coverleaf.books.layouts import Layout
from coverleaf.books.padding import after_gaps, heading_tens, padded_levels
from coverleaf.tables.cells import some
from coverleaf.taxonomy.paths import NodePath

# A code, and what is doubtful about it.
Doubts = Iterator[tuple[str, str]]


def spelling_faults(layout: Layout) -> Iterator[str]:
    """Nothing, if the user has said where the levels end."""
    if not layout.is_spelt or layout.roles.digits:
        return
    paths = [path for path in dict.fromkeys(layout.rows.values()) if not is_no_answer(path[-1])]
    lines = {path[-1]: layout.sheet.lines[row] for row, path in reversed(layout.rows.items())}
    for check in (_nests_by_chance, _is_listed_apart, _lost_a_zero, _may_be_padded):
        for code, doubt in check(paths) if paths else ():
            yield (
                f"line {lines[code]}: {code!r} {doubt}. Mend the codes, or say where their levels "
                "end, as in digits=2,3"
            )


def _by_digits(paths: list[NodePath]) -> list[NodePath]:
    """The codes that extend their parents with no dot or dash, which would show a purpose."""
    nested = [path for path in paths if len(path) > 1 and path[-1].startswith(path[-2])]
    return [path for path in nested if path[-1][len(path[-2])].isalnum()]


def _childless_tops(paths: list[NodePath]) -> tuple[set[str], int]:
    """The top codes with nothing under them, and the number of all top codes."""
    sizes = Counter(path[0] for path in paths)
    return {top for top in sizes if sizes[top] == 1}, len(sizes)


def _nests_by_chance(paths: list[NodePath]) -> Doubts:
    if not (nested := _by_digits(paths)):
        return
    *_, parent, code = nested[0]
    lone, n_tops = _childless_tops(paths)
    if len(lone) > 0.4 * n_tops:
        yield code, f"lies under {parent!r}, yet nothing under {some(sorted(lone))}"
    # Codes that lie under no shorter one, though others of their length do.
    tops = [p[-1] for p in paths if all(s.isalpha() and not p[-1].startswith(s) for s in p[:-1])]
    tops = [c for c in tops if not (re.search(r"^\D+$|\d[-–]\d", c) or is_residual(c))]
    without, within = Counter(map(len, tops)), Counter(len(path[-1]) for path in nested)
    for top in sorted(tops):
        if without[len(top)] > 0.1 * within[len(top)] > 0:
            yield code, f"lies under {parent!r}, yet {top!r} lies under no shorter code"
    numbers = [int(path[-1]) for path in paths if re.fullmatch(r"[1-9]\d{0,8}", path[-1])]
    if len(paths) == len(numbers) > 0.6 * max(numbers, default=0) and numbers == sorted(numbers):
        yield code, f"lies under {parent!r}, yet the codes may merely count the rows"


def _is_listed_apart(paths: list[NodePath]) -> Doubts:
    """A book lists codes next to their parents or level by level, unless it is sorted by title."""
    depths, lengths = list(map(len, paths)), [len(path[-1]) for path in paths]
    if depths == sorted(depths) or lengths == sorted(lengths):
        return
    strays = min(_strays(paths), _strays(paths[::-1]), key=len)  # parents may come last
    is_regular = len(set(zip(depths, lengths, strict=True))) == max(depths)  # one length a level
    if strays and (len(strays) < 0.3 * len(paths) or not is_regular):
        *_, parent, code = strays[0]
        why = "as when a spreadsheet has dropped leading zeros"
        yield code, f"lies under {parent!r} by its code, but is listed apart from it, {why}"


def _strays(paths: list[NodePath]) -> list[NodePath]:
    return _by_digits([b for a, b in pairwise([(), *paths]) if b[:-1] != a[: len(b) - 1]])


def _lost_a_zero(paths: list[NodePath]) -> Doubts:
    """A spreadsheet takes 01.1 for a number, but not 01.1.1."""
    unpadded = {dotted(path[-1]).lstrip("0"): path[-1] for path in paths}
    for path in paths:
        stem = dotted(path[-1]).rpartition(".")[0]
        above = unpadded.get(stem.lstrip("0"), stem)
        if stem.strip("0") and stem not in map(dotted, (above, *path)):
            yield above, f"may be the parent of {path[-1]!r}, with a leading zero lost"


def _may_be_padded(paths: list[NodePath]) -> Doubts:
    """A round code, or a lone letter, may lie above other codes or beside them."""
    lone, n_tops = _childless_tops(paths)
    top = paths[0][0]
    is_spelt_out = any(path[-1].startswith(path[-2]) for path in paths if len(path) > 1)
    is_section = top in ("A", "I") or (top.isalpha() and max(map(len, paths)) > 2)
    if n_tops == 1 and not is_spelt_out and not is_section:
        yield top, "may lie above all other codes, or beside them"
    keys = {bare(unchecked(path[-1])): path[-1] for path in paths}
    rounds = {key.rstrip("0"): c for key, c in keys.items() if key.endswith("00") and c in lone}
    heads = {
        code: rounds[key[:end]]
        for key, code in keys.items()
        for end in range(1, len(key.rstrip("0")))
        if key[:end] in rounds and code in lone
    }
    if 2 * len(heads) > n_tops:
        yield heads[min(heads)], f"looks like a parent of {min(heads)!r} that is padded with zeros"
    ends = padded_levels(list(keys))
    if (tens := heading_tens(list(keys), ends)) and after_gaps(list(keys), ends):
        yield (
            keys[tens[0]],
            "may be padded with a zero and lie above the next codes, or beside them",
        )
