"""`book`: show how a code book is read, and write it as a table that can be mended."""

import shlex
import textwrap
from argparse import Namespace

import numpy as np

from coverleaf.books import clean_rows, read_book, with_prefixes
from coverleaf.commands.training import show_field
from coverleaf.tables.writing import check_table_destination, write_table
from coverleaf.taxonomy import Taxonomy

SHOWN = 20  # of the rows that are left out


def book(args: Namespace) -> None:
    if args.out:
        check_table_destination(args.out, [args.book])
    code_book = read_book(args.book, args.book_sheet, args.book_columns, args.encoding)
    if args.prefix_codes:
        code_book = with_prefixes(code_book)
    tree = code_book.taxonomy
    widths = np.bincount(tree.depth)[1:]
    show_field("Code book", code_book.reading)
    options = ["--book-sheet", code_book.sheet] if code_book.sheet else []
    options += ["--book-columns", *code_book.columns]
    if args.prefix_codes:
        options.append("--prefix-codes")
    print(f"{'Read as:':<12}{shlex.join(options)}")  # on one line, to be copied
    depths = ", ".join(map(str, widths))
    show_field("Tree", f"{len(tree.labels):,} leaves; nodes at each depth: {depths}")
    for depth in range(1, len(widths) + 1):
        first, last = np.flatnonzero(tree.depth == depth)[[0, -1]]
        ends = dict.fromkeys(_titled(tree, node) for node in (first, last))
        show_field(f"Depth {depth}", " ... ".join(ends))
    count = len(code_book.left_out)
    show_field("Left out", {0: "no rows", 1: "1 row"}.get(count, f"{count:,} rows"))
    for line, why, text in code_book.left_out[:SHOWN]:
        print(f"  line {line} ({why}): {text[:60]}")
    if count > SHOWN:
        print(f"  and {count - SHOWN:,} more")
    if args.out:
        write_table(clean_rows(tree), args.out)
        without = ", without the descriptions" if code_book.texts else ""
        show_field("Wrote", f"{args.out}: {tree.n_nodes - 1:,} codes{without}")


def _titled(tree: Taxonomy, node: int) -> str:
    code, name = tree.code(node), tree.name(node)
    return code if code.endswith(name) else f"{code} {textwrap.shorten(name, 36, placeholder='…')}"
