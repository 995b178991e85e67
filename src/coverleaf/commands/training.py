"""The data set that `compare` and `fit` are given, and what they say they understood of it."""

import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.errors import InputError
from coverleaf.features.columns import TableFeatures
from coverleaf.features.encoders.extras import require_torch
from coverleaf.features.words import RECIPES
from coverleaf.reading.load import load_table
from coverleaf.rows.dataset import Dataset
from coverleaf.tables import cells
from coverleaf.tables.header import name_key

AS_GIVEN = (
    *("target", "text", "groups", "order", "date_format", "drop", "categorical", "missing"),
    *("encoding", "separator", "decimal", "sheet", "header"),
    *("numeric", "weight", "book_sheet", "book_columns"),
)


def read(args: Namespace) -> Dataset:
    """The rows that the arguments name. What was understood of them is printed."""
    if args.tune:
        require_torch()
    options = reader_options(args)
    if "with" in options:
        options["with_columns"] = options.pop("with")
    data = load_table(*args.tables or [None], **options, row_id=getattr(args, "id", None))
    describe(data)
    return data


def input_files(args: Namespace) -> list[Path | None]:
    return [*args.tables, args.code_book, args.parents, args.names_file, *args.configfile]


def reader_options(args: Namespace) -> dict[str, Any]:
    """The keys that tell a config how to read a data set."""
    options = {name: getattr(args, name, None) for name in AS_GIVEN} | {"with": args.with_columns}
    if args.code_book:
        options["code_book"] = str(args.code_book.resolve())
    if getattr(args, "test", None):
        options["test"] = str(args.test.resolve())
    if args.prefix_codes:
        options["taxonomy"] = "prefixes"
    if args.levels:
        options["taxonomy"] = {"levels": args.levels}
    if args.parents:
        options["taxonomy"] = {"parents": str(args.parents.resolve())}
    if args.names:
        options["names"] = {"column": args.names}
    if args.names_file:
        options["names"] = {"file": str(args.names_file.resolve())}
    return {name: value for name, value in options.items() if value not in (None, [])}


def feature_options(args: Namespace, data: Dataset) -> dict[str, Any]:
    """A data set's keys that say how its rows become features."""
    if data.kind != "table" and (args.scale or args.range):
        raise InputError("--scale and --range apply to tables, not to text or sparse rows")
    for_text = {"language": args.language, "embeddings": args.embeddings or args.tune or None}
    for_text = {name: value for name, value in for_text.items() if value is not None}
    if data.kind != "text" and (for_text or args.features != "auto"):
        flag = "tune" if args.tune else next(iter(for_text), "features")
        raise InputError(f"--{flag} applies to text; name its column with --text")
    if args.features not in ("auto", *RECIPES):
        raise InputError(f"--features must be one of auto, {', '.join(RECIPES)}")
    if isinstance(args.embeddings, str) and Path(args.embeddings).exists():
        if not Path(args.embeddings).is_dir():
            raise InputError(f"--embeddings took {args.embeddings} for its MODEL; put tables first")
        for_text["embeddings"] = str(Path(args.embeddings).resolve())
    if args.language:
        for_text["language"] = args.language.lower()
    if data.kind != "table":
        return {"features": args.features, **for_text} if data.kind == "text" else {}
    ranges = dict(_range(word, data.X.columns) for word in args.range)
    if "" in ranges:
        common = ranges.pop("")
        ranges = {name: list(common) for name in data.X.select_dtypes("number")} | ranges
    # Columns with a stated range span 0 to 1, so the others should too.
    options: dict[str, Any] = {
        "scale": args.scale or ("range" if ranges else "standard"),
        "ranges": ranges,
    }
    TableFeatures(**options).fit(data.X)  # a wrong range is named now, not inside a job
    return options


def _range(word: str, columns: Iterable[str]) -> tuple[str, list[float]]:
    name, _, interval = word.rpartition("=")
    try:
        low, high = map(float, interval.split(":"))
    except ValueError:
        raise InputError(f"--range {word!r} must look like age=0:120") from None
    spellings = {name_key(own): own for own in columns} | {own: own for own in columns}
    return spellings.get(name, spellings.get(name_key(name), name)), [low, high]


def describe(data: Dataset) -> None:
    """Print the rows, column types, classes and tree, then the reader's notes."""
    if len(data.y):
        _describe_rows(data)
    if data.book is not None:
        show_field("Code book", data.book.reading)
    if (tree := data.taxonomy) is not None:
        widths = ", ".join(map(str, np.bincount(tree.depth)[1:]))
        show_field("Tree", f"{len(tree.labels):,} leaves; nodes at each depth: {widths}")
    for remark in data.remarks:
        show_field("Labels", remark)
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
    counts = pd.Series(data.y).value_counts()
    sizes = some((f"{label} ({n:,})" for label, n in counts.items()), 6)
    show_field("Classes", f"{len(counts):,}: {sizes}")


def show_field(name: str, value: str) -> None:
    if value:
        indents = {"initial_indent": f"{name + ':':<12}", "subsequent_indent": " " * 12}
        print(textwrap.TextWrapper(100, **indents).fill(value), flush=True)  # type: ignore[arg-type]


def some(names: Iterable[str], limit: int = 30) -> str:
    return cells.some(names, limit)


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Warning: {note}", file=sys.stderr)


def has_hierarchy(data: Dataset) -> bool:
    return data.taxonomy is not None and bool(data.taxonomy.depth.max() > 1)
