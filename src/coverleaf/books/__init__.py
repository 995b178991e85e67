"""Code books as their publishers save them: the tree, the names and every class."""

from coverleaf.books.book import BookTaxonomy, read_book, read_code_book
from coverleaf.books.clean import clean_rows
from coverleaf.books.labels import Matching, match_labels
from coverleaf.books.pairs import read_pairs
from coverleaf.books.prefixes import listed_tree, prefix_tree, with_prefixes
from coverleaf.books.reading import CodeBook

__all__ = [
    "BookTaxonomy",
    "CodeBook",
    "Matching",
    "clean_rows",
    "listed_tree",
    "match_labels",
    "prefix_tree",
    "read_book",
    "read_code_book",
    "read_pairs",
    "with_prefixes",
]
