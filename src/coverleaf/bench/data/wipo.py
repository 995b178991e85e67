"""WIPO-alpha, patents filed under the International Patent Classification.

A label such as D01B001 is section D, class 01, subclass B and main group 001. Each section is a
task of its own, so its tree has three levels under the root.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from coverleaf.errors import InputError
from coverleaf.rows.dataset import Dataset
from coverleaf.taxonomy import Taxonomy

MAIN_CODE = re.compile(r"""(?i)<ipcs\b[^>]*\smc\s*=\s*["']\s*([A-H]\d\d[A-Z]\d{3})""")
LISTED_FILE = re.compile(r"(?:\./)?([A-H])/(\d\d)/([A-Z])/(\d{3})/[^/]+")
FIELDS = {"title": "tis/ti", "abstract": "abs/ab", "claims": "cls/cl", "description": "txts/txt"}
POOLED = "The collection's training and test rows are pooled and split anew."


def read_wipo_d(train_npy: Path, test_npy: Path, train_list: Path, test_list: Path) -> Dataset:
    """Section D as public LSA features, labelled by the collection's lists of file names."""
    blocks, labels = [], []
    for features, listing in ((train_npy, train_list), (test_npy, test_list)):
        try:
            block = normalize(np.load(features).astype(float))
        except (ValueError, EOFError) as error:
            raise InputError(f"{features} is not a NumPy matrix of features.") from error
        listed = _listed_labels(listing, "D")
        if len(listed) != len(block):
            raise InputError(
                f"{features} has {len(block)} rows, but {listing} names {len(listed)} in section D."
            )
        blocks.append(block)
        labels += listed
    notes = (
        "These are not the paper's features or splits: compare the differences between methods "
        "with the paper's, not the levels.",
        "The LSA features were fitted by their publisher on training and test rows together.",
        "Rows are labelled in the order of the sorted file names, which is our inference.",
        POOLED,
    )
    return Dataset(np.vstack(blocks), np.array(labels), "vectors", patent_tree(labels), notes=notes)


def read_wipo_alpha(
    folder: Path, section: str = "D", fields: tuple[str, ...] = ("title", "claims")
) -> Dataset:
    """One section of the full collection, from FOLDER/{train,test}/SECTION/**/*.xml."""
    section = checked_section(section)
    if not fields or not set(fields) <= set(FIELDS):
        raise InputError(f"fields must be a list of some of {', '.join(FIELDS)}, not {fields!r}.")
    files = sorted(
        file
        for part in folder.glob("*/*")
        if part.parent.name.lower() in ("train", "test") and part.name.upper() == section
        for file in part.rglob("*.[xX][mM][lL]")
    )
    if not files:
        raise InputError(f"{folder} has no XML files under train/{section} or test/{section}.")
    records, malformed = [], []
    for file in files:
        try:
            records.append(_record(file, section, fields))
        except (ElementTree.ParseError, ValueError) as error:
            malformed.append(f"{file.relative_to(folder).as_posix()} ({error})")
    if not records:
        raise InputError(f"No record of section {section} is readable; first: {malformed[0]}.")
    notes = [POOLED, f"The text is each record's {' and '.join(fields)}."]
    if malformed:
        notes.append(
            f"{len(malformed)} of {len(files)} records are malformed and left out, "
            f"such as {'; '.join(malformed[:3])}."
        )
    texts, labels = zip(*records, strict=True)
    X = np.array(texts, dtype=object)
    return Dataset(X, np.array(labels), "text", patent_tree(labels), notes=tuple(notes))


def synthetic_section(
    train_list: Path, test_list: Path, section: str = "B", rows: int = 9794, seed: int = 0
) -> Dataset:
    """A section's real tree and class sizes, with made-up word counts: for timing only.

    A document draws 200 words from 30,000. Each is common to all documents (by Zipf's law) or,
    one time in four, among the 60 that belong to a node on the document's path. A third of the
    documents are written about a random neighbour's class, so that the classes overlap.
    """
    length, vocabulary, topic_size = 200, 30_000, 60
    section = checked_section(section)
    listed = _listed_labels(train_list, section) + _listed_labels(test_list, section)
    if not 0 < rows <= len(listed):
        raise InputError(f"Section {section} has {len(listed)} records: cannot draw {rows} rows.")
    tree, rng = patent_tree(listed), np.random.default_rng(seed)
    y = rng.choice(listed, rows, replace=False)

    leaves = tree.leaves(y)
    by_code = np.sort(leaves)
    nearby = np.searchsorted(by_code, leaves) + rng.normal(0, rows / 50, rows).astype(int)
    about = np.where(rng.random(rows) < 1 / 3, by_code[nearby.clip(0, rows - 1)], leaves)
    paths = np.column_stack([about, tree.parent[about], tree.parent[tree.parent[about]]])

    shape = rows, length
    zipf = 1 / np.arange(1, vocabulary + 1)
    common = rng.choice(vocabulary, shape, p=zipf / zipf.sum())
    topics = rng.integers(vocabulary // 10, size=(tree.n_nodes, topic_size))
    nodes = np.take_along_axis(paths, rng.integers(3, size=shape), axis=1)
    topical = topics[nodes, rng.integers(topic_size, size=shape)]
    words = np.where(rng.random(shape) < 1 / 4, topical, common).ravel()
    entries = np.ones(words.size), (np.repeat(np.arange(rows), length), words)
    X = sparse.csr_matrix(entries, shape=(rows, vocabulary))
    note = (
        f"Synthetic word counts on the real tree and class sizes of WIPO-alpha section {section}: "
        "good for timing, while scores on them mean nothing."
    )
    return Dataset(X, y, "counts", tree, notes=(note,))


def checked_section(section: str) -> str:
    if not re.fullmatch("[A-Ha-h]", str(section)):
        raise InputError(f"A section is a letter from A to H, not {section!r}.")
    return section.upper()


def patent_tree(labels: Sequence[str]) -> Taxonomy:
    """Class, subclass and main group; and above them the section, if there are several."""
    has_sections = len({label[0] for label in labels}) > 1
    return Taxonomy.from_prefixes(labels, lengths=(1, 3, 4) if has_sections else (3, 4))


def _listed_labels(listing: Path, section: str) -> list[str]:
    """The label of each file of the section, in the order of the upper-cased names."""
    lines = listing.read_text(encoding="utf-8-sig", errors="replace").upper().splitlines()
    labels = []
    for name in sorted(filter(None, map(str.strip, lines))):
        if not (match := LISTED_FILE.fullmatch(name)):
            raise InputError(f"{listing}: {name[:60]!r} is not a name like ./B/01/D/003/x.xml.")
        if match[1] == section:
            labels.append("".join(match.groups()))
    return labels


def _record(file: Path, section: str, fields: tuple[str, ...]) -> tuple[str, str]:
    """Only the wanted fields are parsed, so that a fault in another does not lose the record."""
    content = file.read_text(encoding="iso-8859-1")
    code = MAIN_CODE.search(content)
    if not code or code[1][0].upper() != section:
        raise ValueError(f"no main code in section {section}")
    parts = []
    for outer, inner in (FIELDS[field].split("/") for field in fields):
        elements = re.findall(rf"(?s)<{outer}\b(?:[^>]*/>|.*?(?:</{outer}\s*>|\Z))", content)
        if not elements and "</record>" not in content:
            raise ValueError("cut short")
        parts += [part for xml in elements for part in ElementTree.fromstring(xml).iterfind(inner)]
    text = " ".join(" ".join(piece for part in parts for piece in part.itertext()).split())
    if not text:
        raise ValueError("no text")
    return text, code[1].upper()
