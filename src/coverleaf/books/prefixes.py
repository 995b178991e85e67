"""A tree from the codes' own spelling, where no book lists their parents."""

import re
from collections.abc import Sequence
from dataclasses import replace

from coverleaf.books.codes import is_no_answer
from coverleaf.books.reading import CodeBook
from coverleaf.books.spelling import code_parents
from coverleaf.errors import InputError
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath, climb, prefix_path


def prefix_tree(labels: Sequence[str]) -> tuple[Taxonomy, list[str]]:
    """The tree of a table's labels, and any signs that saving has changed their prefixes."""
    doubts = []
    numbers = sorted(filter(str.isdecimal, labels), key=len)
    short = [label for label in numbers if len(label) == len(numbers[-1]) - 1]
    stems = {label[:-1] for label in numbers if len(label) == len(numbers[-1])}
    # Lost zeros shorten a block of codes. A branch that ends early has longer siblings.
    siblings = {stem[:-1] for stem in stems}
    has_siblings = stems.isdisjoint(short) and all(label[:-1] in siblings for label in short)
    is_shortened = short == numbers[: len(short)] and not stems.issuperset(short)
    if is_shortened and not has_siblings and not any(label.startswith("0") for label in labels):
        doubts.append(
            f"The codes have {len(short[0])} or {len(numbers[-1])} digits and none starts with 0, "
            f"so {min(set(short) - stems)!r} may have lost a leading zero."
        )
    undotted = {label.replace(".", ""): label for label in labels if "." in label}
    if twins := [label for label in labels if label in undotted and label[0].isdigit()]:
        doubts.append(f"The labels {twins[0]!r} and {undotted[twins[0]]!r} may be one code.")
    advice = "The tree may be wrong; --code-book takes it from the list of codes."
    return Taxonomy.from_paths(_prefix_paths(labels)), [f"{doubt} {advice}" for doubt in doubts]


def with_prefixes(book: CodeBook) -> CodeBook:
    """The book, with the prefixes of its top codes above them."""
    tree = book.taxonomy
    paths = list(map(tree.path, tree.leaves(tree.labels)))
    if not all(path[-1].startswith(path[0].rstrip("0")) for path in paths):
        raise InputError(
            f"the book has a tree of its own: leave out --prefix-codes. {book.reading}"
        )
    above = _prefix_paths(sorted({path[0] for path in paths}))
    titles = {tree.code(node): tree.name(node) for node in range(1, tree.n_nodes)}
    tree = Taxonomy.from_paths({path[-1]: above[path[0]] + path[1:] for path in paths}, titles)
    reading = book.reading.replace(" (but see --prefix-codes)", "").removesuffix(".")
    return replace(book, taxonomy=tree, reading=f"{reading}; prefixes above the top codes.")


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


def _prefix_paths(labels: Sequence[str]) -> dict[str, NodePath]:
    """Every prefix is a node, except inside words, the steps of a path or an outline's numbers."""
    if any(" > " in label for label in labels):
        return {label: prefix_path(label, None, " > ") for label in labels}
    paths, is_even = {}, len(set(map(len, labels))) == 1
    for label in labels:
        # Capitals may be a code, if they come with digits or all labels are of one length.
        may_be_code = label.isupper() and (is_even or re.search(r"\d", label))
        if is_no_answer(label) or (re.search(r"[^\W\d]{4}", label) and not may_be_code):
            ends = [match.start() for match in re.finditer(r"(?<=\w)[_/.:|]+\w", label)]
            paths[label] = prefix_path(label, ends, None)
    codes = [label for label in labels if label not in paths]
    parts = [re.split(r"[.-]", code) for code in codes]
    widths = {(place, len(part)) for steps in parts for place, part in enumerate(steps)}
    # An outline has more than two parts, or parts that count past nine.
    if len(widths) > 2 and re.fullmatch(r"[\d-]*\.[\d.-]*", "".join(codes)):
        return paths | {code: prefix_path(code, None, ".") for code in codes}
    # In 01.11 and 11-1011, the first two digits are one number.
    has_parts = any(len(steps) > 1 for steps in parts)
    skip = int(has_parts and all(re.fullmatch(r"\d\d([.-].+)?", code) for code in codes))
    return paths | {code: prefix_path(code, None, None)[skip:] for code in codes}
