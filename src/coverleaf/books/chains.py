"""Find the columns that are the levels of a tree: each divides the one before."""

from itertools import groupby

from coverleaf.books.codes import bare, respells
from coverleaf.books.column import Column
from coverleaf.books.levels import filled_down

MOST_COLUMNS = 30  # that are tried, as the search is quadratic


def longest_chain(columns: list[Column], in_words: bool, has_codes: bool) -> list[Column]:
    """Two levels or more, from the top down, or else nothing.

    They may run from the left, from the right or by size. `in_words` says whether they hold names
    or codes, and `has_codes` whether the sheet has any column of codes.
    """
    columns = columns[:MOST_COLUMNS]
    by_size = sorted(columns, key=lambda column: len(column.distinct))
    best: list[Column] = []
    for ordered in dict.fromkeys(map(tuple, (columns, columns[::-1], by_size))):
        while len(ordered) > len(best):
            chain, ordered = list(ordered[:1]), ordered[1:]
            for column in ordered:
                if _divides(chain, column, in_words, has_codes):
                    chain.append(column)
            best = max(best, chain, key=len)
    return best if len(best) > 1 else []


def _divides(chain: list[Column], column: Column, in_words: bool, has_codes: bool) -> bool:
    """Whether the column is the next level under the chain."""
    above = chain[-1]
    cells = [level.names if in_words else level.codes for level in (*chain, column)]
    rows = [(row[-2], row[-1]) for row in filled_down(cells)]
    pairs = [(parent, child) for parent, child in rows if child not in ("", parent)]
    links = set(filter(all, pairs))
    parents, children = {parent for parent, _ in links}, {child for _, child in links}
    # Each has a parent, and only one; though a name such as Other may recur.
    orphans = len(pairs) - sum(map(all, pairs))
    if not links or orphans > max(1, 0.1 * len(pairs)):
        return False
    if len(children) < (0.6 if in_words else 0.9) * len(links):
        return False
    is_to_the_right = above.place < column.place
    if not any(map(all, zip(*cells[-2:], strict=True))):  # stepped columns
        return is_to_the_right and (len(children) > 1 or column.says("level"))

    with_own_rows = {parent for parent, child in rows if child in ("", parent)} - {""}
    extending = sum(bare(child).startswith(bare(parent).rstrip("0")) for parent, child in links)
    is_spelt = not in_words and extending > 0.8 * len(links)
    if len(parents) == len(links):  # a level that divides nothing may be another spelling
        is_new = bool(with_own_rows) or not all(respells(*link) for link in links)
        return is_spelt and is_new and len(dict(rows)) < len(rows)
    if is_spelt:
        return True
    lengths = {(parent, len(child)) for parent, child in links}
    gives_length = len(lengths) == len(parents) == len(set(map(len, children)))
    if (gives_length and not in_words) or (len(parents) == 1 and not with_own_rows):
        return False
    # A property such as a status also divides the codes, so something must speak for a level.
    in_blocks = len(list(groupby(parent for parent, _ in pairs))) <= 1.2 * len(parents)
    is_likely = in_blocks and bool(with_own_rows or not has_codes or not above.name)
    return above.says("level") or (is_to_the_right and (is_likely or with_own_rows >= parents))
