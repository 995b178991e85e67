"""A tree from the labels' own spelling, where there is no book, with warnings where it may err."""

import re
from collections.abc import Sequence

from coverleaf.books.codes import bare, is_code, unchecked
from coverleaf.books.spelling import code_parents
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import climb, prefix_path

ADVICE = "The tree may be wrong; --code-book takes it from the list of codes."


def prefix_tree(labels: Sequence[str]) -> tuple[Taxonomy, list[str]]:
    """Every prefix is a node, except inside the steps of a path or the numbers of an outline."""
    if any(" > " in label for label in labels):
        return Taxonomy.from_prefixes(labels, separator=" > "), []
    parts = [re.split(r"[.-]", label) for label in labels]
    has_dots = any("." in label for label in labels)
    if has_dots and all(part.isdecimal() for own in parts for part in own):
        widths = {(place, len(part)) for own in parts for place, part in enumerate(own)}
        if len(widths) > 2:  # more than two parts, or parts that count past nine
            return Taxonomy.from_prefixes(labels, separator="."), _doubts(labels)
    # In 01.11 and 11-1011, the first two digits are one number.
    skip = int(all(re.fullmatch(r"\d\d([.-].+)?", c) for c in labels) and max(map(len, parts)) > 1)
    paths = {label: prefix_path(label, None, None)[skip:] for label in labels}
    return Taxonomy.from_paths(paths), _doubts(labels)


def listed_tree(listed: Sequence[str], labels: Sequence[str]) -> Taxonomy | None:
    """The labels under the codes of a names file, if it says more than their prefixes do."""
    if not listed:
        return None
    parents, _ = code_parents([*listed, *labels])
    paths = {label: climb(label, parents) for label in labels}
    above = {(step, label) for label, path in paths.items() for step in path[:-1]}
    is_whole = set(listed) >= set(labels) and all(
        len(path) > 1 or label in parents.values() for label, path in paths.items()
    )
    if above and (is_whole or any(not label.startswith(step) for step, label in above)):
        return Taxonomy.from_paths(paths)
    return None


def _doubts(labels: Sequence[str]) -> list[str]:
    doubts = []
    if words := [c for c in labels if not is_code(c) and re.search(r"[^\W\d]{4}| ", c)]:
        doubts.append(
            f"The label {words[0]!r} is cut letter by letter, though it looks like no code."
        )
    lengths = sorted(set(map(len, labels)))
    if all(re.fullmatch(r"[1-9]\d*", label) for label in labels) and len(lengths) == 2:
        stems = {label[: lengths[0]] for label in labels if len(label) == lengths[1]}
        short = [label for label in labels if len(label) == lengths[0] and label not in stems]
        if short and lengths[1] == lengths[0] + 1:
            doubts.append(
                f"The codes have {lengths[0]} or {lengths[1]} digits and none starts with 0, so "
                f"{short[0]!r} may have lost a leading zero."
            )
    keys = {bare(unchecked(label)): label for label in labels}
    stems = {key[:end] for key in keys for end in range(1, len(key.rstrip("0")))}
    padded = [c for key, c in keys.items() if key.endswith("00") and key.rstrip("0") in stems]
    if padded and len(lengths) == 1:
        doubts.append(f"The label {padded[0]!r} looks like a parent that is padded with zeros.")
    undotted = {label.replace(".", ""): label for label in labels if "." in label}
    if twins := [label for label in labels if label in undotted and label[0].isdigit()]:
        doubts.append(f"The labels {twins[0]!r} and {undotted[twins[0]]!r} may be one code.")
    return [f"{doubt} {ADVICE}" for doubt in doubts]
