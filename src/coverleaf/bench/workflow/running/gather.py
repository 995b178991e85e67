"""Score a suite's records, and write the three files that its report is made from."""

import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running.manifest import manifest, study_rows
from coverleaf.bench.workflow.specs import GatherJob
from coverleaf.files import atomic
from coverleaf.pipeline.scores import score
from coverleaf.pipeline.split import Split
from coverleaf.taxonomy.scores import row_scores

_KEYS = ["experiment", "dataset", "method", "repeat"]
_ROW_COLUMNS = [*_KEYS, "row", "correct", "confidence", "is_probability"]
_WITHOUT_ROWS = ("guarantees", "speed")


def gather(job: GatherJob, folder: Path) -> None:
    run = manifest(job)
    results, test_rows = [], []
    for cell, shown in zip(job.cells, run["cells"], strict=True):
        record = Record.read(Path(cell.record))
        experiment, dataset, method = (shown[key] for key in _KEYS[:3])
        results += [(experiment, *row) for row in study_rows(record, cell.dataset, dataset)]
        for split, metrics, said in _runs(record, cell.prepared or ""):
            key = (experiment, dataset, method, split.seed)
            for metric, value in (score(split, said) | metrics).items():
                is_void = metric.startswith("bound") and run["datasets"][dataset]["void"]
                results.append((*key, f"nominal_{metric}" if is_void else metric, value))
            section = run["experiments"][experiment]["section"]
            if columns := _by_row(section, split, said):
                test_rows.append(pd.DataFrame(dict(zip(_KEYS, key, strict=True)) | columns))

    with atomic(folder / "results.csv") as scratch:
        table = pd.DataFrame(results, columns=[*_KEYS, "metric", "value"]).astype({"value": float})
        table.to_csv(scratch, index=False, float_format="%.8g")
    with atomic(folder / "rows.csv.gz") as scratch:
        table = pd.concat(test_rows) if test_rows else pd.DataFrame(columns=_ROW_COLUMNS)
        table.to_csv(scratch, index=False, compression={"method": "gzip", "compresslevel": 1})
    with atomic(folder / "run.json") as scratch:
        scratch.write_text(json.dumps(run, indent=1, ensure_ascii=False), encoding="utf-8")


def _by_row(section: str, split: Split, said: dict) -> dict[str, Any]:
    """How each test row fared, for intervals over rows and for curves of confidence."""
    is_probability = bool(said["is_probability"])
    # Claims on wider data take their interval over data sets, and need rows only for confidence.
    if section in _WITHOUT_ROWS or (section == "wider" and not is_probability):
        return {}
    columns = {
        "row": split.test_rows,
        "correct": (said["predicted"] == split.y_test).astype(int),
        "confidence": said["confidence"],
        "is_probability": int(is_probability),
    }
    if section == "hierarchy" and (tree := split.taxonomy) is not None:
        truth = split.y_test.astype(str)
        columns |= row_scores(tree, truth, said["scores"], said["classes"], is_probability)
    return columns


def _runs(record: Record, prepared: str) -> Iterator[tuple[Split, dict, dict]]:
    for run in record.runs:
        prefix = f"{run['seed']}/"
        said = {n.removeprefix(prefix): a for n, a in record.arrays.items() if n.startswith(prefix)}
        yield _splits(prepared)[run["seed"]], run["metrics"], said


@lru_cache(maxsize=1)
def _splits(prepared: str) -> dict[int, Split]:
    return {split.seed: split for split in joblib.load(prepared)}
