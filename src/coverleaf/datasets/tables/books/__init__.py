"""Code books as their publishers save them: the tree, the names and every class."""

from coverleaf.datasets.tables.books.book import read_book, read_code_book
from coverleaf.datasets.tables.books.clean import clean_rows
from coverleaf.datasets.tables.books.labels import Matching, match_labels
from coverleaf.datasets.tables.books.pairs import read_pairs
from coverleaf.datasets.tables.books.prefixes import listed_tree, prefix_tree
from coverleaf.datasets.tables.books.reading import CodeBook

__all__ = [
    "CodeBook",
    "Matching",
    "clean_rows",
    "listed_tree",
    "match_labels",
    "prefix_tree",
    "read_book",
    "read_code_book",
    "read_pairs",
]
