"""Read a data set and make each repeat's split, folds and features."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.running import sources
from coverleaf.bench.workflow.running.embed import read_notes, read_vectors
from coverleaf.bench.workflow.specs import PrepareJob
from coverleaf.files import atomic
from coverleaf.pipeline.features import make_split
from coverleaf.pipeline.split import Split
from coverleaf.pipeline.two_classes import positive_class
from coverleaf.reading.spec import CONFIG
from coverleaf.rows.splits import has_fixed_test, split_rows


def prepare(job: PrepareJob) -> None:
    """Write the list of splits, and beside it a description of the data or of the failure."""
    try:
        splits, description = _splits(job)
    except Exception as error:  # a user's reader may raise anything
        splits, description = [], {"failure": sources.logged(error), "embedded": job.embedded}
    with atomic(Path(paths.description(job.output))) as scratch:
        scratch.write_text(json.dumps(description), encoding="utf-8")
    with atomic(Path(job.output)) as scratch:
        joblib.dump(splits, scratch)


def _splits(job: PrepareJob) -> tuple[list[Split], dict[str, Any]]:
    data = sources.read(job.data)
    spec = job.data.table.for_rows(data, CONFIG)
    spec = replace(spec, embeddings=spec.embeddings or spec.tune)  # for methods that cannot tune
    distinct = job.split.get("distinct", CONFIG.distinct)
    vectors = read_vectors(job.embedded) if job.embedded else None
    splits, recipes = [], set()
    for seed in job.repeats:
        train, test = split_rows(data, seed, **job.split)
        split, features = make_split(data, spec, train, test, job.folds, seed, vectors, distinct)
        splits.append(replace(split, folds=split.folds[: job.folds_used]))
        recipes.add(getattr(features, "recipe", ""))
    return splits, {
        "kind": data.kind,
        "rows": len(data.y),
        "train_rows": len(splits[0].train_rows),
        "book_rows": splits[0].book_rows,
        "features": splits[0].X_train.shape[1],
        "classes": len(np.unique(data.y) if data.taxonomy is None else data.taxonomy.labels),
        "positive": positive_class(data.y),
        "nodes": None if data.taxonomy is None else data.taxonomy.n_nodes,
        "repeats": len(splits),
        "fixed_test": has_fixed_test(data),
        "void": splits[0].learned.rows,
        "recipes": sorted(recipes - {""}),
        "notes": [*data.remarks, *data.notes, *(read_notes(job.embedded) if job.embedded else [])],
        "checksums": job.data.checksums,
    }
