"""run.json: what a suite ran, on which data, and how each job ended."""

from pathlib import Path
from typing import Any

from coverleaf.bench.workflow import paths, provenance
from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.specs import GatherJob

FORMAT = 1


def manifest(job: GatherJob) -> dict[str, Any]:
    """Data sets and methods appear under their roles."""
    config = job.config
    experiments = {
        name: {
            "title": entry.get("title", name),
            "section": entry.get("section", "generic"),
            "repeats": entry.get("repeats", 1),
            "datasets": [],
            "methods": [],
            "notes": list(entry.get("notes", [])),
            "metrics": entry.get("metrics", []),
            "comparisons": entry.get("comparisons", []),
        }
        for name, entry in config["experiments"].items()
    }
    datasets: dict[str, Any] = {}
    methods, cells = {}, []
    for cell in job.cells:
        record = Record.read(Path(cell.record), arrays=False)
        data, method = config["datasets"].get(cell.dataset, {}), config["methods"][cell.method]
        pair = data.get("role", cell.dataset), method.get("role", cell.method)
        methods[pair[1]] = {"title": method.get("title", pair[1]), "notes": method.get("notes", [])}
        if cell.prepared and "failure" not in (about := paths.read_description(cell.prepared)):
            datasets[pair[0]] = _dataset(pair[0], data, about, datasets.get(pair[0], {}))

        for names in [row[:2] for row in study_rows(record, cell.dataset, pair[0])] or [pair]:
            for part, name in zip(("datasets", "methods"), names, strict=True):
                if name not in experiments[cell.experiment][part]:
                    experiments[cell.experiment][part].append(name)
        cells.append(
            {
                "experiment": cell.experiment,
                "dataset": pair[0],
                "method": pair[1],
                "repeats": cell.repeats,
                "status": record.status,
                "message": record.message,
                "commit": record.origin["commit"],
                "void": next(filter(None, (run.get("void") for run in record.runs)), None),
                "rule": record.runs[0].get("rule") if record.runs else None,
            }
            | _searches(record, experiments[cell.experiment]["section"])
        )

    # On a cluster, the machine that fitted is not the one that gathers.
    origin = record.origin | {"commit": provenance.commit()}
    seconds = [float((Path(folder) / "seconds").read_text()) for folder in job.compiled]
    return {
        "format": FORMAT,
        "suite": job.suite,
        "only": job.only,
        "provenance": origin | {"compile_seconds": sum(seconds)},
        "config": config,
        "experiments": experiments,
        "datasets": datasets,
        "absent": job.absent,
        "methods": methods,
        "cells": cells,
    }


def _searches(record: Record, section: str) -> dict[str, Any]:
    """What a job's fits chose, and from what. A record from before grids were kept cannot say."""
    if not all("settings" in run for run in record.runs):
        return {}
    grids = [run["grid"] for run in record.runs if "grid" in run]
    axes = [name for grid in grids for name, values in grid["axes"].items() if len(values) > 1]
    about: dict[str, Any] = {
        "settings": sorted({name for run in record.runs for name in run["settings"]}),
        "grid": list(dict.fromkeys(axes)),
        "failed_points": list(dict.fromkeys(point for grid in grids for point in grid["failed"])),
    }
    if section == "learning" and record.runs:
        about["path"] = record.runs[0].get("path")
    return about


def study_rows(record: Record, dataset: str, role: str) -> list[tuple[Any, ...]]:
    """A study names its own data sets and methods; the data set it was given takes its role."""
    return [(role if name == dataset else name, *rest) for name, *rest in record.rows]


def _dataset(name: str, entry: dict, about: dict, so_far: dict) -> dict[str, Any]:
    recipes = sorted({*about["recipes"], *(so_far.get("recipe") or "").split(", ")} - {""})
    same = ("rows", "features", "classes", "positive", "nodes", "kind", "fixed_test", "checksums")
    return {key: about[key] for key in same} | {
        "title": entry.get("title", name),
        "published": entry.get("published"),
        "stand_in": entry.get("stand_in"),
        "credit": entry.get("credit", ""),
        "void": entry.get("void") or about["void"],
        "recipe": ", ".join(recipes) or None,
        "notes": [*entry.get("notes", []), *about["notes"]],
    }
