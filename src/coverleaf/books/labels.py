"""Match a table's labels to the codes of a tree, where typing or saving has changed them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from coverleaf.books.codes import bare, dotted, unchecked
from coverleaf.tables.cells import some
from coverleaf.taxonomy import Taxonomy


@dataclass(frozen=True)
class Matching:
    codes: dict[str, str]  # the tree's code for each label that has one; it may be an inner node's
    unknown: list[str]  # the other labels
    ambiguous: dict[str, list[str]]  # those of them that could be several codes
    remarks: list[str]
    doubts: list[str]


def match_labels(labels: Iterable[str], taxonomy: Taxonomy) -> Matching:
    """A label that is no code is matched to the one code that could have been saved as it."""
    labels = sorted(set(map(str, labels)) - {""})
    known = set(map(taxonomy.code, range(1, taxonomy.n_nodes)))
    leaves = set(map(str, taxonomy.labels))
    if leaves.issuperset(labels):
        return Matching({label: label for label in labels}, [], {}, [], [])
    saved_as = _spellings(taxonomy)
    is_padded = len(set(map(len, labels))) == 1
    options = {
        label: {label} if label in known else _candidates(label, saved_as, is_padded)
        for label in labels
    }
    # 141 is a group of the book, but among classes that lost their zero it may be class 0141.
    lost_zeros = not any(label[0] == "0" for label in labels) and not known - leaves >= {*labels}
    twins = [
        c for c in labels if lost_zeros and c in known and c not in leaves and f"0{c}" in leaves
    ]
    options |= {label: {label, f"0{label}"} for label in twins}
    settled = {label: min(fits) for label, fits in options.items() if len(fits) == 1}
    if any(label != code for label, code in settled.items()) and leaves >= set(settled.values()):
        options = {label: fits & leaves or fits for label, fits in options.items()}
    codes = {label: min(fits) for label, fits in options.items() if len(fits) == 1}
    twins = [label for label in twins if label not in codes]
    codes |= {label: label for label in twins}
    changed = [f"{label!r} as {code!r}" for label, code in codes.items() if label != code]
    return Matching(
        codes,
        [label for label in labels if label not in codes],
        {label: sorted(fits) for label, fits in options.items() if fits and label not in codes},
        [f"Matched labels to the codes by their spelling: {some(changed)}."] if changed else [],
        [f"The label {label!r} is taken as typed, but may be '0{label}'." for label in twins[:5]],
    )


def _spellings(taxonomy: Taxonomy) -> dict[str, set[str]]:
    """Codes by what is left of them without a dot, a zero or a check digit; and by their names."""
    saved_as: dict[str, set[str]] = {}
    trails = [""]
    for node in range(1, taxonomy.n_nodes):
        code, name = taxonomy.code(node), taxonomy.name(node)
        trails.append(f"{trails[taxonomy.parent[node]]} {name}")
        forms = {dotted(code), bare(code), dotted(unchecked(code))}
        if re.fullmatch(r"\d+\.\d+", code):
            forms.add(code.rstrip("0").rstrip("."))
        forms |= {re.sub(r"^0+(?=\d)", "", form) for form in forms}
        for form in forms | {dotted(name), dotted(trails[node].strip())}:
            saved_as.setdefault(form, set()).add(code)
    return saved_as


def _candidates(label: str, saved_as: dict[str, set[str]], is_padded: bool) -> set[str]:
    forms = [dotted(label)]
    if re.fullmatch(r"-?[1-9]\d*\.0", label):
        forms.append(label[:-2])
    if re.fullmatch(r"[A-Za-z]\w+\.\w+", label):
        forms.append(bare(label))
    if is_padded and label.isdecimal():
        forms += [label[:end] for end in range(len(label) - 1, 0, -1) if not label[end:].strip("0")]
    return next((saved_as[form] for form in forms if form in saved_as), set())
