"""Fetch and read a data set. A failure is passed on as a message, to become a gap in the report."""

import traceback
from pathlib import Path

from coverleaf.bench.workflow import paths, receipts
from coverleaf.bench.workflow.fingerprint import checksum
from coverleaf.bench.workflow.specs import DataSpec
from coverleaf.errors import InputError
from coverleaf.features.language import UNKNOWN
from coverleaf.pipeline.names import resolve
from coverleaf.reading.language import with_language
from coverleaf.reading.load import read_table
from coverleaf.reading.spec import FEATURE_KEYS, TableSpec, is_english
from coverleaf.rows.dataset import Dataset


def read(data: DataSpec) -> Dataset:
    for name in data.downloads:
        receipts.check(paths.FETCHED.format(name=name))
        file = paths.DOWNLOAD.format(name=name)
        if checksum(Path(file)) != data.checksums[name]:
            raise InputError(f"{file} has changed since its download. Delete it and run again.")
    table = data.table
    if data.reader is None:
        rows = read_table(TableSpec.of(table.stated() | data.options))
    else:
        keys = {key: value for key, value in table.stated().items() if key not in FEATURE_KEYS}
        files = map(Path, keys.pop("path", ()))
        rows = with_language(resolve(data.reader)(*files, **keys | data.options), table)
    if table.has_default_encoder and not is_english(rows.language):  # it was chosen in planning
        cure = (
            "an encoder as `embeddings`"
            if rows.language == UNKNOWN
            else f"`language: {rows.language}`"
        )
        raise InputError(
            f"The texts are not in English, which the default encoder needs. Give {cure}."
        )
    return rows.with_plain_labels("The comparison")


def logged(error: Exception) -> str:
    """Print the traceback for the job's log, and return one line for the report."""
    traceback.print_exception(error)
    if isinstance(error, InputError):
        return " ".join(str(error).split())
    return f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"
