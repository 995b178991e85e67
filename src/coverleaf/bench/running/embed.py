"""Embed each distinct text of a data set once. Nothing is learned, so test rows count too."""

import json
from pathlib import Path

import numpy as np

from coverleaf.bench.running import sources
from coverleaf.bench.specs import EmbedJob
from coverleaf.datasets.splits import split_rows
from coverleaf.errors import InputError
from coverleaf.files import atomic
from coverleaf.pipeline import features


def embed(job: EmbedJob) -> None:
    failure, vectors = "", {}
    try:
        data = sources.read(job.data)
        used = [rows for seed in job.repeats for rows in split_rows(data, seed, **job.split)]
        rows = np.unique(np.concatenate(used)) if used else np.arange(len(data.y))
        vectors = features.embed_texts(data, rows, job.encoder)
    except Exception as error:  # a user's reader may raise anything
        failure = sources.logged(error)
    texts = np.frombuffer(json.dumps(list(vectors)).encode(), np.uint8)
    with atomic(Path(job.output)) as scratch:
        np.savez(scratch, texts=texts, vectors=np.array(list(vectors.values())), failure=failure)


def read_vectors(path: str) -> dict[str, np.ndarray]:
    with np.load(path) as stored:
        if failure := str(stored["failure"]):
            raise InputError(failure)
        return dict(zip(json.loads(stored["texts"].tobytes()), stored["vectors"], strict=True))
