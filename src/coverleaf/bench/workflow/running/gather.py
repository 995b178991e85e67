"""Score a suite's records, and write the files that its report is made from."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from coverleaf.bench.workflow.fingerprint import digest
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running.grid_record import grids_of
from coverleaf.bench.workflow.running.grid_tables import write_grids
from coverleaf.bench.workflow.running.manifest import manifest, study_rows
from coverleaf.bench.workflow.specs import GatherJob, is_function
from coverleaf.files import atomic
from coverleaf.pipeline.scorers import by_scorer
from coverleaf.pipeline.scores import score
from coverleaf.pipeline.split import Split
from coverleaf.taxonomy.scores import row_scores

_KEYS = ["experiment", "dataset", "method", "repeat"]
_ROW_COLUMNS = [*_KEYS, "row", "correct", "confidence", "is_probability"]
_WITHOUT_ROWS = ("guarantees", "speed")
_FEW_CLASSES = 10  # so few that the report gives the recall of each


def gather(job: GatherJob, folder: Path) -> None:
    run = manifest(job)
    results, test_rows, grids = [], [], defaultdict(list)
    for cell, shown in zip(job.cells, run["cells"], strict=True):
        record = Record.read(Path(cell.record))
        experiment, dataset, method = (shown[key] for key in _KEYS[:3])
        results += [(experiment, *row) for row in study_rows(record, cell.dataset, dataset)]
        section = run["experiments"][experiment]["section"]
        # The grids of other choices are never drawn, and would double the file.
        for grid in [] if section == "choices" else grids_of(record):
            is_void = grid.void or bool(run["datasets"][dataset]["void"])
            grids[experiment, dataset, method].append(replace(grid, void=is_void))
        runs = list(_runs(record, cell.prepared or ""))
        shown["splits"] = digest([(s.train_rows.tolist(), s.test_rows.tolist()) for s, *_ in runs])
        for split, metrics, said in runs:
            key = (experiment, dataset, method, split.seed)
            for metric, value in (_scores(run, shown, split, said) | metrics).items():
                is_void = metric.startswith("bound") and run["datasets"][dataset]["void"]
                results.append((*key, f"nominal_{metric}" if is_void else metric, value))
            if columns := _by_row(section, split, said):
                test_rows.append(pd.DataFrame(dict(zip(_KEYS, key, strict=True)) | columns))

    write_grids(grids, folder)
    with atomic(folder / "results.csv") as scratch:
        table = pd.DataFrame(results, columns=[*_KEYS, "metric", "value"]).astype({"value": float})
        table.to_csv(scratch, index=False, float_format="%.8g")
    with atomic(folder / "rows.csv.gz") as scratch:
        table = pd.concat(test_rows) if test_rows else pd.DataFrame(columns=_ROW_COLUMNS)
        table.to_csv(scratch, index=False, compression={"method": "gzip", "compresslevel": 1})
    with atomic(folder / "run.json") as scratch:
        scratch.write_text(json.dumps(run, indent=1, ensure_ascii=False), encoding="utf-8")


def _scores(run: dict, cell: dict, split: Split, said: dict) -> dict[str, float]:
    """Our scores of one repeat, and those of the scorers that its experiment names.

    Where a scorer does not apply, the reason is added to the experiment's notes in `run`.
    """
    experiment = run["experiments"][cell["experiment"]]
    positive = run["datasets"][cell["dataset"]]["positive"]
    scores = score(split, said, positive)
    for name in experiment["metrics"]:
        if name in scores or is_function(name):  # a function needs the estimator, so its job ran it
            continue
        try:
            scores[name] = by_scorer(name, split.y_test, said, positive)
        except ValueError as why:
            note = f"There is no {name} for {cell['method']} on {cell['dataset']}. {why}"
            if note not in experiment["notes"]:
                experiment["notes"].append(note)
    return scores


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
    if section == "generic" and len(said["classes"]) <= _FEW_CLASSES:
        columns["label"] = split.y_test.astype(str)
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
