"""Know the columns that `coverleaf predict` added, in a table that comes back from review."""

import re
from collections.abc import Sequence

from coverleaf.tables.header import name_key

_ADDED = (
    r"(prediction|node|runner up|top \d+)( name| confidence)?|confidence|review|chance"
    r"|why|no known word|nearest \d|model id"
)


def added_sets(names: Sequence[str]) -> list[dict[str, str]]:
    """For each run of `predict`, earliest first, its columns by their plain names.

    A later run's columns end in _2, _3 and so on.
    """
    own, sets = {name_key(name): name for name in names}, []
    for key in own:
        if (run := re.fullmatch(r"prediction( \d+|)", key)) and f"confidence{run[1]}" in own:
            found = (re.fullmatch(rf"({_ADDED}){run[1]}", other) for other in own)
            sets.append((int(run[1] or 1), {each[1]: own[each[0]] for each in found if each}))
    return [columns for _, columns in sorted(sets, key=lambda pair: pair[0])]


def added_names(names: Sequence[str]) -> list[str]:
    return [name for columns in added_sets(names) for name in columns.values()]
