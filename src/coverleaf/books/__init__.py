"""Code books as their publishers save them: the tree, the names and every class."""

from coverleaf.books.book import BookTaxonomy, read_book, read_code_book
from coverleaf.books.clean import clean_rows
from coverleaf.books.codes import is_code, shape
from coverleaf.books.labels import Matching, match_labels
from coverleaf.books.pairs import read_pairs
from coverleaf.books.prefixes import listed_tree, prefix_tree, with_prefixes
from coverleaf.books.reading import CodeBook
from coverleaf.books.sheet import BLANKS

__all__ = [
    "BLANKS",
    "BookTaxonomy",
    "CodeBook",
    "Matching",
    "clean_rows",
    "is_code",
    "listed_tree",
    "match_labels",
    "prefix_tree",
    "read_book",
    "read_code_book",
    "read_pairs",
    "shape",
    "with_prefixes",
]
