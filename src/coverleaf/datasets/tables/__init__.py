"""Users' own files: CSV, TSV, xlsx and libsvm, as people save them."""

from coverleaf.datasets.tables.load import load_table

__all__ = ["load_table"]
