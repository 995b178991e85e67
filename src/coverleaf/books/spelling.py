"""The tree that a list of codes spells: by prefixes, padding, ranges or lettered sections."""

import re
from collections.abc import Iterable
from itertools import groupby

from coverleaf.books.codes import LETTERS, bare, dotted, is_no_answer, unchecked
from coverleaf.books.padding import padded_levels, parents_at, wildcard_stems
from coverleaf.errors import InputError

Parents = dict[str, str | None]

_RANGE = re.compile(r"([A-Z]?\d[\d.A-Z]*) ?[-–] ?([A-Z]?\d[\d.A-Z]*)")


def code_parents(listed: Iterable[str], digits: tuple[int, ...] = ()) -> tuple[Parents, list[str]]:
    """Each code's parent among the codes, which are in the book's order; and the rules used.

    `digits` are where the levels end, if the user says so.
    """
    every = dict.fromkeys(filter(None, listed))
    codes = [code for code in every if not is_no_answer(code) or code[0] in every]  # N heads NA
    sections, ranges = _sections(codes), _ranges(codes)
    plain = [code for code in codes if code not in sections and code not in ranges]
    stems = list(map(unchecked, plain))
    has_check_digits = set(stems).isdisjoint(plain) and len(set(stems)) == len(plain)
    by_key = dict(zip(map(dotted, stems if has_check_digits else plain), plain, strict=True))
    parents: Parents = dict.fromkeys(codes)
    rules = []
    if digits:
        parents |= parents_at(by_key, digits)
        rules.append(f"levels that end at digit {', '.join(map(str, digits))}")
    elif by_stem := wildcard_stems(by_key):
        parents |= _by_prefixes(by_stem)
        rules.append("parents padded with x")
    elif ends := padded_levels(list(map(bare, by_key))):
        # Where the regular parent is missing, a group may have taken a digit more: 15-1200.
        parents |= parents_at(by_key, range(ends[0], ends[-1])) | parents_at(by_key, ends, 1)
        rules.append(f"parents padded with zeros (levels end at digit {', '.join(map(str, ends))})")
    elif prefixed := _by_prefixes(by_key):
        parents |= prefixed
        rules.append("prefixes as parents")
    if ranges:
        parents |= _in_ranges({code: parents[code] for code in (*plain, *ranges)}, ranges)
        rules.append(f"ranges such as {next(iter(ranges))}")
    if sections:
        parents |= _in_sections(parents, sections)
        rules.append("lettered sections over the codes that follow them")
    return parents, rules


def spelt_links(codes: Iterable[str]) -> dict[str, str]:
    """Each code's parent by its digits, if most have one. Fewer may nest by chance."""
    parents, _ = code_parents(filter(re.compile(r"\d").search, codes))
    links = {code: parent for code, parent in parents.items() if parent}
    return links if 2 * len(links) > len(parents) else {}


def _by_prefixes(by_key: dict[str, str]) -> dict[str, str]:
    """The longest code that each begins with. `by_key` has the codes by their dotted spelling."""
    places = {key.count(".") for key in by_key}
    counters = {place for place in places if _counts_past_nine(set(by_key), place)}
    # The tariff writes 01.01 above 0101.21.
    by_digits = {} if counters else {bare(key): code for key, code in by_key.items()}
    parents = {}
    for key, code in by_key.items():
        for end in range(1, len(key)):
            stem = key[:end]
            cuts_a_number = key[end] != "." and stem.count(".") in counters
            parent = by_key.get(stem, by_digits.get(bare(stem)))
            if parent and not cuts_a_number:
                parents[code] = parent
    return parents


def _counts_past_nine(keys: set[str], place: int) -> bool:
    """Whether the part after so many dots is a number, so that 1.10 is no child of 1.1."""
    ends = [re.fullmatch(r"(.*\D|)([1-9]\d+)", key) for key in keys if key.count(".") == place]
    numbers = [(match[1], int(match[2])) for match in filter(None, ends)]
    prefixes = {f"{start}{number // 10}" for start, number in numbers} & keys
    if not prefixes.isdisjoint(key.rpartition(".")[0] for key in keys):
        return True  # 1 has children after a dot, so 10 is none
    if not prefixes or all(number != 10 for _, number in numbers):
        return False
    follows = sum(f"{start}{number - 1}" in keys for start, number in numbers)
    only_ones = all(key.endswith(".1") for key in prefixes)
    has_two = any(key[:-1] + "2" in keys for key in prefixes)
    return follows >= 0.9 * len(numbers) or (only_ones and has_two)


def _ranges(codes: list[str]) -> dict[str, tuple[str, str]]:
    """Codes such as 31-33 and A00-B99, with their ends; unless the dash is a mere separator."""
    ranges = {}
    for match in filter(None, map(_RANGE.fullmatch, codes)):
        low, high = map(bare, match.groups())
        if len(low) == len(high):
            ranges[match[0]] = low, high
    numeric = [(low, high) for low, high in ranges.values() if low[0].isdigit()]
    falls = any(low >= high for low, high in numeric)
    starts_recur = 2 * len(dict(numeric)) < len(numeric)
    return {} if falls or starts_recur or 2 * len(numeric) > len(codes) else ranges


def _in_ranges(parents: Parents, ranges: dict[str, tuple[str, str]]) -> Parents:
    """The narrowest range that holds a code, where that says more than the code's parent."""
    narrow_first = sorted(ranges, key=lambda code: ranges[code][1] + "~")
    narrow_first.sort(key=lambda code: ranges[code][0], reverse=True)
    inside: Parents = {}
    for code, parent in parents.items():
        first, last = ranges.get(code, (bare(code), bare(code)))
        known = len(bare(parent or ""))
        for other in narrow_first:
            low, high = ranges[other]
            holds = known < len(low) <= len(first) and low <= first and last <= high + "~"
            if holds and other != code:
                inside[code] = other
                break
    return inside


def _sections(codes: list[str]) -> set[str]:
    """Letters or Roman numerals, unless the other codes begin with them, as A01 does with A."""
    letters = set(filter(re.compile(LETTERS).fullmatch, codes))
    others = set(codes) - letters
    begun = sum(not letters.isdisjoint((code[:1], code[:2])) for code in others)
    if len(letters) == 1 and re.fullmatch("..|[XZ]", min(letters)):
        return set()  # as XX, for what is unknown
    return letters if others and ("II" in letters or 2 * begun < len(others)) else set()


def _in_sections(parents: Parents, sections: set[str]) -> Parents:
    """The section that each top code follows, and D for DA. The order must bear this out."""
    home: dict[str, str] = {}
    section = ""
    for code in parents:
        section = home[code] = code if code in sections else section
    tops = [code for code in parents if not parents[code] and code not in sections]
    placed: Parents = {code: home[code] or None for code in tops}
    if "II" not in sections:
        placed |= {code: code[0] for code in sections if len(code) == 2 and code[0] in sections}
    empty = sorted(sections - set(placed.values()))
    # Beside Roman numerals, letters may be a second level of headings.
    if 2 * len(empty) >= len(sections) > 1 or (empty and {"II", "A"} <= sections):
        raise InputError(
            f"no codes follow section {empty[0]}, so the order does not say what lies under it"
        )
    # Each section has one run of the codes, unless the rows were sorted in some other way.
    width = max(map(len, tops)) if "".join(tops).isdecimal() else 0
    in_order = sorted(tops, key=lambda code: code.zfill(width))
    runs = [section for section, _ in groupby(map(home.get, in_order))]
    has_strays = any(home[code] != home[parent or code] for code, parent in parents.items())
    if len(empty) < len(sections) and (has_strays or "" in runs or len(set(runs)) < len(runs)):
        raise InputError("the rows' order does not say which codes lie under which section")
    return placed
