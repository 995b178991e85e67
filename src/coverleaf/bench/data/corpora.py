"""Readers for the public corpora that are no plain tables."""

import json
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.errors import InputError
from coverleaf.rows.dataset import Dataset
from coverleaf.taxonomy import Taxonomy

FIRST_TEST_YEAR = 2016


def read_osha(archive: Path) -> Dataset:
    """Narratives labelled with their event codes. Reports from 2016 on are the test rows."""
    columns = ["EventDate", "Final Narrative", "Event", "EventTitle"]
    try:
        table = pd.read_csv(
            archive,
            compression="zip",
            encoding="cp1252",
            usecols=columns,
            dtype=str,
            keep_default_na=False,
        )
        years = pd.to_datetime(table["EventDate"], format="%m/%d/%Y").dt.year
        y = table["Event"].str.strip().to_numpy(dtype=str)
        names = dict(zip(y, table["EventTitle"].str.strip(), strict=True))
        taxonomy = Taxonomy.from_prefixes(y, names)
    except (ValueError, BadZipFile) as error:
        raise InputError(f"{archive} is not OSHA's file of severe injuries: {error}") from error
    is_test = (years >= FIRST_TEST_YEAR).to_numpy()
    notes = (
        f"Reports before {FIRST_TEST_YEAR} train and the later ones test.",
        f"{len(set(y[~is_test]))} of the {len(taxonomy.labels)} codes occur in training.",
    )
    texts = table["Final Narrative"].to_numpy(dtype=object)
    return Dataset(texts, y, "text", taxonomy, is_test, notes=notes)


def read_kldb(workbook: Path) -> Dataset:
    """German job titles. The five digits in a number such as "B 11412-107" are its KldB code."""
    number, title = "Codenummer", "Bezeichnung neutral kurz"
    try:
        table = pd.read_excel(workbook, sheet_name=1, header=3, usecols=[number, title], dtype=str)
    except (ValueError, BadZipFile) as error:
        raise InputError(f"{workbook} is not the list of German job titles: {error}") from error
    table[number] = table[number].str.extract(r"\b(\d{5})-")[0]
    table = table.dropna()
    y = table[number].to_numpy(dtype=str)
    return Dataset(table[title].to_numpy(dtype=object), y, "text", Taxonomy.from_prefixes(y))


def read_intents(*files: Path, separator: str | None = None) -> Dataset:
    """Short requests: the training texts and labels, then the test's, each a file of lines.

    A fifth file lists each domain's labels, as JSON. Else a label's domain is what stands before
    its first `separator`, if that is given.
    """
    train, labels, test, truth = (
        [" ".join(fields) for _, fields in _lines(file)] for file in files[:4]
    )
    if (len(train), len(test)) != (len(labels), len(truth)):
        raise InputError(f"{files[0].parent.parent}: the texts and labels differ in number.")
    y = np.array(labels + truth)
    tree = Taxonomy.flat(y)
    if files[4:]:
        domains = json.loads(files[4].read_bytes())
        tree = Taxonomy.from_paths({i: (d, i) for d, intents in domains.items() for i in intents})
    elif separator:
        tree = Taxonomy.from_paths({i: (i.split(separator)[0], i) for i in labels + truth})
    texts = np.array(train + test, dtype=object)
    return Dataset(texts, y, "text", tree, np.arange(len(y)) >= len(train))


def read_dmoz(hierarchy: Path, train: Path, validation: Path) -> Dataset:
    """Word counts of web pages, a column for each word id. `validation` holds the test rows."""
    paths = [fields for _, fields in _lines(hierarchy)]
    parts = [_read_counts(train), _read_counts(validation)]
    y = np.concatenate([labels for labels, _ in parts])
    try:
        taxonomy = Taxonomy.from_paths((path[-1], path) for path in paths).with_labels(y)
    except ValueError as error:
        raise InputError(f"{hierarchy}: {error}") from error
    width = max(counts.shape[1] for _, counts in parts)
    for _, counts in parts:
        counts.resize(counts.shape[0], width)
    X = sparse.vstack([counts for _, counts in parts], format="csr")
    is_test = np.arange(len(y)) >= len(parts[0][0])
    notes = ("The source's validation rows are the test rows.",)
    return Dataset(X, y, "counts", taxonomy, is_test, notes=notes)


def _lines(path: Path) -> list[tuple[int, list[str]]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: {error}") from error
    numbered = [(number, line.split()) for number, line in enumerate(lines, 1) if line.strip()]
    if not numbered:
        raise InputError(f"{path} is empty.")
    return numbered


def _read_counts(path: Path) -> tuple[list[str], sparse.csr_matrix]:
    """Like libsvm, but scikit-learn's reader refuses ids that are not sorted, as these are not."""
    labels, entries = [], []
    for row, (number, (label, *fields)) in enumerate(_lines(path)):
        pairs = [field.partition(":")[::2] for field in fields]
        if not all(word.isdecimal() and count.isdecimal() for word, count in pairs):
            raise InputError(f"{path}, line {number}: expected a label, then id:count pairs.")
        labels.append(label)
        # Feature 0 is the row's serial number, not a word.
        entries += [(row, int(word), int(count)) for word, count in pairs if int(word)]
    rows, words, counts = np.array(entries, dtype=int).reshape(-1, 3).T
    shape = len(labels), words.max(initial=0) + 1
    matrix = sparse.csr_matrix((counts.astype(float), (rows, words)), shape=shape)
    matrix.eliminate_zeros()
    return labels, matrix
