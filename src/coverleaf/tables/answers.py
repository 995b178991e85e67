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
    spellings = {name_key(name): name for name in names}
    sets = {}
    for key in spellings:
        if (run := re.fullmatch(r"prediction( \d+|)", key)) and f"confidence{run[1]}" in spellings:
            matches = (re.fullmatch(rf"({_ADDED}){run[1]}", other) for other in spellings)
            sets[int(run[1] or 1)] = {match[1]: spellings[match[0]] for match in matches if match}
    return [sets[number] for number in sorted(sets)]


def added_names(names: Sequence[str]) -> list[str]:
    return [name for columns in added_sets(names) for name in columns.values()]
