"""The data set that `compare` and `fit` are given, and what they say they understood of it."""

import textwrap
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain, compress
from pathlib import Path

import numpy as np
import pandas as pd

from coverleaf.commands.warning import warn
from coverleaf.errors import InputError
from coverleaf.features.columns import TableFeatures
from coverleaf.features.encoders.extras import require_torch
from coverleaf.features.language import UNKNOWN
from coverleaf.reading.load import read_table
from coverleaf.reading.spec import FLAGS, TableSpec, is_english
from coverleaf.rows.dataset import Dataset
from coverleaf.tables import cells


def table_spec(args: Namespace) -> TableSpec:
    """What the flags say of the table. Most have the name of their key in the config."""
    options = {key: getattr(args, key, None) for key in TableSpec.config_keys()}
    options |= {"path": args.tables, "ranges": dict(map(_range, args.range)), "names": None}
    if args.prefix_codes:
        options["taxonomy"] = "prefixes"
    elif args.levels:
        options["taxonomy"] = {"levels": args.levels}
    elif args.parents:
        options["taxonomy"] = {"parents": args.parents}
    if args.names:
        options["names"] = {"column": args.names}
    elif args.names_file:
        options["names"] = {"file": args.names_file}
    if isinstance(args.embeddings, str) and (folder := Path(args.embeddings)).exists():
        if not folder.is_dir():
            raise InputError(f"--embeddings took {args.embeddings} for its MODEL; put tables first")
        options["embeddings"] = folder.resolve()
    return TableSpec.of({key: value for key, value in options.items() if value is not None})


def _range(word: str) -> tuple[str, list[float]]:
    name, _, interval = word.rpartition("=")
    try:
        low, high = map(float, interval.split(":"))
    except ValueError:
        raise InputError(f"--range {word!r} must look like age=0:120") from None
    return name, [low, high]


def read(spec: TableSpec) -> tuple[Dataset, TableSpec]:
    """The rows, and the spec as it applies to them. What was understood of them is printed."""
    if spec.tune:
        require_torch()
    data = read_table(spec)
    describe(data)
    if spec.language == "auto" and not is_english(data.language):
        name = "Not English" if data.language == UNKNOWN else str(data.language).title()
        show_field("Language", f"{name}, by the texts; --language names another")
    spec = spec.for_rows(data, FLAGS)
    if spec.ranges:
        TableFeatures(ranges=spec.ranges).fit(data.X)  # a wrong one is named now, not in a job
    return data, spec


def with_plain_labels(data: Dataset, who: str) -> Dataset:
    """`Dataset.with_plain_labels`, with what that changes printed."""
    plain = data.with_plain_labels(who)
    for remark in plain.remarks[len(data.remarks) :]:
        show_field("Note", remark)
    return plain


def describe(data: Dataset) -> None:
    """Print the rows, column types, classes and tree, then what the reader did and doubts."""
    if len(data.y):
        _describe_rows(data)
    if data.book is not None:
        show_field("Code book", data.book.reading)
    if (tree := data.taxonomy) is not None:
        widths = ", ".join(map(str, np.bincount(tree.depth)[1:]))
        show_field("Tree", f"{len(tree.labels):,} leaves; nodes at each depth: {widths}")
    for remark in data.remarks:
        show_field("Note", remark)
    warn(data.notes)


def _describe_rows(data: Dataset) -> None:
    rows = f"{len(data.y):,}"
    if data.is_test is not None:
        rows += f", of which {data.is_test.sum():,} are in the test file"
    if data.groups is not None:
        rows += f", in {len(set(data.groups)):,} groups"
    if data.weights is not None:
        rows += f", with weights from {data.weights.min():g} to {data.weights.max():g}"
    show_field("Rows", rows)
    if data.kind == "text":
        show_field("Text", f"{np.median(list(map(len, data.X))):.0f} characters a row (median)")
        show_field("More text", some(data.extra_texts))
    elif data.kind != "table":
        show_field("Features", f"{data.X.shape[1]:,}, sparse")
    if (frame := data.X if data.kind == "table" else data.extra) is not None:
        frame = frame.drop(columns=list(data.extra_texts))
        numbers = frame.select_dtypes("number").columns
        show_field("Numbers", some(numbers))
        levels = frame.drop(columns=numbers).nunique()
        show_field("Categories", some((f"{c} ({n} levels)" for c, n in levels.items())))
        gaps = frame.isna().sum()
        show_field("Gaps", some((f"{c} ({n})" for c, n in gaps[gaps > 0].items())))
    labels = data.y
    if data.sets is not None:
        labels = np.array(list(chain(*compress(data.sets.classes, ~data.sets.is_open))))
    counts = pd.Series(labels).value_counts()
    sizes = some((f"{label} ({n:,})" for label, n in counts.items()), 6)
    show_field("Classes", f"{len(counts):,}: {sizes}")


def show_field(name: str, value: str) -> None:
    if value:
        indents = {"initial_indent": f"{name + ':':<12}", "subsequent_indent": " " * 12}
        print(textwrap.TextWrapper(100, **indents).fill(value), flush=True)  # type: ignore[arg-type]


def some(names: Iterable[str], limit: int = 30) -> str:
    return cells.some(names, limit)
