"""Code books as their publishers save them: the tree, the names and every class."""

from coverleaf.datasets.books.book import read_book, read_code_book
from coverleaf.datasets.books.clean import clean_rows
from coverleaf.datasets.books.labels import Matching, match_labels
from coverleaf.datasets.books.pairs import read_pairs
from coverleaf.datasets.books.prefixes import listed_tree, prefix_tree
from coverleaf.datasets.books.reading import CodeBook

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
