"""Embed each distinct text of a data set once. Nothing is learned, so test rows count too."""

import json
import warnings
from pathlib import Path

import numpy as np

from coverleaf.bench.workflow import receipts
from coverleaf.bench.workflow.running import sources
from coverleaf.bench.workflow.specs import EmbedJob, Encoder
from coverleaf.errors import InputError
from coverleaf.features.encoders import files
from coverleaf.features.meaning import EncoderWarning, TextEmbeddings
from coverleaf.files import atomic
from coverleaf.pipeline.features import book_rows
from coverleaf.rows.splits import split_rows


def fetch_encoder(encoder: Encoder) -> None:
    """Bring an encoder into the hub's cache, for jobs that have no network."""
    with receipts.writing(encoder.receipt):
        files.find(encoder.model, encoder.revision, encoder.way)


def embed(job: EmbedJob) -> None:
    failure, texts, vectors = "", [], np.zeros(0)
    with warnings.catch_warnings(record=True) as caught:
        try:
            receipts.check(job.encoder.receipt)
            encoder = TextEmbeddings(job.encoder.model).pin(job.encoder.revision)
            texts = _texts(job)
            vectors = encoder.transform(texts)
        except Exception as error:  # a user's reader may raise anything
            failure = sources.logged(error)
    notes = [str(each.message) for each in caught if each.category is EncoderWarning]
    listed = np.frombuffer(json.dumps(texts).encode(), np.uint8)
    with atomic(Path(job.output)) as scratch:
        np.savez(scratch, texts=listed, vectors=vectors, failure=failure, notes=notes)


def read_vectors(path: str) -> dict[str, np.ndarray]:
    with np.load(path) as stored:
        if failure := str(stored["failure"]):
            raise InputError(failure)
        return dict(zip(json.loads(stored["texts"].tobytes()), stored["vectors"], strict=True))


def read_notes(path: str) -> list[str]:
    """What the encoder warned of, for the report."""
    with np.load(path) as stored:
        return stored["notes"].tolist()


def _texts(job: EmbedJob) -> list[str]:
    data = sources.read(job.data)
    if data.kind != "text":
        raise InputError("embeddings apply to text; name its column with `text`")
    used = [rows for seed in job.repeats for rows in split_rows(data, seed, **job.split)]
    rows = np.unique(np.concatenate(used)) if used else np.arange(len(data.y))
    return list(dict.fromkeys([*data.X[rows], *book_rows(data)[0]]))
