"""What a list of codes says of its own tree: by prefixes, ranges, padding or lettered sections."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, groupby, pairwise
from unicodedata import normalize

from coverleaf.errors import InputError

Parents = dict[str, str | None]

LETTERS = r"[A-Z]{1,2}|[IVXL]{3,6}"
DIGITS = r"(?=\S*\d)[^\W_](?:[A-Za-z]{1,3}(?![A-Za-z])|[\d._/–-]|(?<=\d) (?=\d)| [-–] ){0,24}"
_CODE = re.compile(rf"{LETTERS}|(?![^\W\d]{{4}}){DIGITS}")
_RANGE = re.compile(r"([A-Z]?\d[\d.A-Z]*) ?[-–] ?([A-Z]?\d[\d.A-Z]*)")


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell))


@lru_cache(2**18)
def dotted(code: str) -> str:
    """A code in one letter case, with a dot for each separator."""
    return re.sub(r"[\W_]+", ".", normalize("NFKC", code).upper()).strip(".")


def bare(code: str) -> str:
    return dotted(code).replace(".", "")


def is_residual(code: str) -> bool:
    """Whether it is a code such as 9999, which books give to what they cannot classify."""
    return bool(re.fullmatch(r"999+|XXX+|ZZZ+", bare(code)))


def unchecked(code: str) -> str:
    """A code without the check digit of 45000000-7."""
    return re.sub(r"(?<=\d{6})-\d$", "", code)


def respells(code: str, other: str) -> bool:
    """Whether two codes differ only in separators, zeros at the end or a check digit."""
    short, long = sorted((bare(unchecked(c)) for c in (code, other)), key=len)
    return long == short.ljust(len(long), "0")


def is_serial(codes: Sequence[str]) -> bool:
    """Whether these count up by one, as row numbers do, and not merely within each group."""
    steps = [a.isdecimal() and b.isdecimal() and int(b) - int(a) == 1 for a, b in pairwise(codes)]
    numbers = sorted(int(code) for code in codes if code.isdecimal())
    return sum(steps) >= 0.9 * len(steps) > 0 and numbers[-1] - numbers[0] < 2 * len(numbers)


def code_parents(codes: Sequence[str]) -> tuple[Parents, list[str]]:
    """Each code's parent among the codes, which are in the book's order; and the rules used."""
    codes = list(dict.fromkeys(codes))
    sections, ranges = _sections(codes), _ranges(codes)
    plain = [code for code in codes if code not in sections and code not in ranges]
    has_check = all(re.fullmatch(r"\d{6,}-\d", code) for code in plain)
    keys = {dotted(code[:-2] if has_check else code): code for code in plain}
    parents: Parents = dict.fromkeys(codes)
    if stems := _without_wildcards(keys):
        parents |= _prefixed(stems)
        rules = ["parents padded with x"]
    elif not is_serial(plain) and (ends := _padded_levels([bare(key) for key in keys])):
        parents |= _unpadded({bare(key): code for key, code in keys.items()}, ends)
        rules = [f"parents padded with zeros (levels end at digit {', '.join(map(str, ends))})"]
    else:
        parents |= _prefixed(keys)
        rules = ["prefixes as parents"] if any(parents.values()) else []
    if ranges:
        parents |= _in_ranges(parents, ranges, sections)
        rules.append(f"ranges such as {next(iter(ranges))}")
    if sections:
        parents |= _in_sections(parents, sections)
        rules.append("lettered sections over the codes that follow them")
    return parents, rules


def _without_wildcards(keys: dict[str, str]) -> dict[str, str]:
    """The codes by their stems, if they are written as 1xx, 11x and 111. Else nothing."""
    stems = {re.sub(r"\.?X+$", "", key): code for key, code in keys.items()}
    wild = {key.rstrip("X.") for key in keys if key.endswith("XX")} - {""}
    begun = {key[:end] for key in (stems if wild else ()) for end in range(1, len(key))}
    return stems if len(stems) == len(keys) and len(wild & begun) > 0.8 * len(wild) else {}


def _prefixed(keys: dict[str, str]) -> Parents:
    counters = {place for place in {key.count(".") for key in keys} if _counts(list(keys), place)}
    undotted = {bare(key): code for key, code in keys.items()}
    parents: Parents = {}
    for key, code in keys.items():
        for end in range(len(key) - 1, 0, -1):
            stem = key[:end]
            if stem[-1] == "." or (key[end] != "." and stem.count(".") in counters):
                continue
            # The tariff writes 01.01 above 0101.21.
            if parent := keys.get(stem) or (None if counters else undotted.get(bare(stem))):
                parents[code] = parent
                break
    return parents


def _counts(keys: list[str], place: int) -> bool:
    """Whether this part of the codes counts past nine, so that 1.10 is no child of 1.1."""
    known = set(keys)
    ends = [re.fullmatch(r"(.*\D|)([1-9]\d+)", key) for key in keys if key.count(".") == place]
    longer = [(match[1], match[2]) for match in ends if match]
    nested = {start + n[:-1] for start, n in longer} & known
    if not nested:
        return False
    follows = sum(f"{start}{int(n) - 1}" in known for start, n in longer)
    has_ten = any(n == "10" for _, n in longer)
    above_dots = {key.rpartition(".")[0] for key in keys}
    only_ones = all(key.rpartition(".")[2] == "1" for key in nested)
    has_two = any(key[:-1] + "2" in known for key in nested)
    return (
        (has_ten and follows >= 0.9 * len(longer))
        or bool(nested & above_dots)
        or (place > 0 and has_ten and only_ones and has_two)
    )


def _padded_levels(keys: list[str]) -> tuple[int, ...]:
    """Where the levels end, if the codes have one length and zeros fill a parent's lower levels.

    A level is sound if the codes that go on past it have their padded ancestor in the book, and
    do not leave the level itself at zero. The most levels win, then the most even ones.
    """
    width, known = len(keys[0]) if keys else 0, set(keys)
    if not 1 < width <= 12 or any(len(key) != width for key in keys):
        return ()

    def is_sound(start: int, end: int) -> bool:
        deeper = [key for key in keys if key[end:].strip("0")]
        orphans = sum(key[:end].ljust(width, "0") not in known for key in deeper)
        at_zero = sum(not key[start:end].strip("0") for key in deeper) if start else 0
        return orphans <= 0.1 * len(deeper) and at_zero <= 0.01 * len(deeper)

    last = max(len(key.rstrip("0")) for key in keys)
    sound = {span for span in combinations(range(last + 1), 2) if is_sound(*span)}
    schemes = [
        (*ends, last)
        for count in range(1, last)
        for ends in combinations(range(1, last), count)
        if sound.issuperset(pairwise((0, *ends, last)))
    ]
    return max(
        schemes, key=lambda e: (len(e), -len({b - a for a, b in pairwise((0, *e))})), default=()
    )


def _unpadded(keys: dict[str, str], ends: tuple[int, ...]) -> Parents:
    parents: Parents = {}
    for key, code in keys.items():
        own = len(key.rstrip("0"))
        above = max((end for end in ends if end < own), default=0)
        # Where the regular parent is missing, a group may have taken a digit more: 15-1200.
        cuts = [above, *range(own - 1, ends[0] - 1, -1)] if above else []
        found = (keys.get(key[:cut].ljust(len(key), "0")) for cut in cuts)
        parents[code] = next(filter(None, found), None)
    return parents


def _ranges(codes: list[str]) -> dict[str, tuple[str, str]]:
    """Codes such as 31-33 and A00-B99, with their ends; unless the dash is a mere separator."""
    found = {code: (bare(m[1]), bare(m[2])) for code in codes if (m := _RANGE.fullmatch(code))}
    ranges = {code: (a, b) for code, (a, b) in found.items() if len(a) == len(b)}
    numeric = [(a, b) for a, b in ranges.values() if a[0].isdigit()]
    separates = any(a >= b for a, b in numeric) or len({a for a, _ in numeric}) < len(numeric) / 2
    return {} if separates or 2 * len(numeric) > len(codes) else ranges


def _in_ranges(parents: Parents, ranges: dict[str, tuple[str, str]], sections: set[str]) -> Parents:
    narrow_first = sorted(ranges, key=lambda code: ranges[code][1] + "~")
    narrow_first.sort(key=lambda code: ranges[code][0], reverse=True)
    longest = max(len(low) for low, _ in ranges.values())
    found: Parents = {}
    for code, parent in parents.items():
        known = len(bare(parent or ""))
        if code in sections or known >= longest:
            continue
        first, last = ranges.get(code, (bare(code),) * 2)
        for other in narrow_first:
            low, high = ranges[other]
            is_inside = low <= first and last <= high + "~"
            if is_inside and other != code and known < len(low) <= len(first):
                found[code] = other
                break
    return found


def _sections(codes: list[str]) -> set[str]:
    """Letters or Roman numerals, unless the other codes begin with them, as A01 does with A."""
    letters = {code for code in codes if re.fullmatch(LETTERS, code)}
    others = [code for code in codes if code not in letters]
    begun = sum(code[:1] in letters or code[:2] in letters for code in others)
    return letters if others and ("II" in letters or 2 * begun < len(others)) else set()


def _in_sections(parents: Parents, sections: set[str]) -> Parents:
    found: Parents = {}
    homes: Parents = {}
    current = None
    for code, parent in parents.items():
        if code in sections:
            is_part = "II" not in sections and len(code) == 2 and code[0] in sections
            current, found[code] = code, code[0] if is_part else None
        elif parent is None:
            found[code] = current
        homes[code] = current
    empty = sorted(sections - set(found.values()))
    # Beside Roman numerals, letters may be a second level of headings.
    if 2 * len(empty) >= len(sections) > 1 or (empty and {"II", "A"} <= sections):
        raise InputError(
            f"no codes follow section {empty[0]}, so the order does not say what lies under it"
        )
    # Each section has one run of the codes, unless the rows were sorted in some other way.
    tops = sorted(set(found) - sections, key=lambda c: (len(c) * c.isdecimal(), c))
    if any(c.isdecimal() != tops[0].isdecimal() for c in tops):
        tops.sort()
    runs = [section for section, _ in groupby(found[code] for code in tops)]
    strays = [c for c, above in parents.items() if above and homes[c] != homes[above]]
    if len(empty) < len(sections) and (strays or None in runs or len(set(runs)) < len(runs)):
        raise InputError("the rows' order does not say which codes lie under which section")
    return found
