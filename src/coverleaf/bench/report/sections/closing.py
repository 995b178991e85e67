"""What a reader must know to trust a report: gaps, differences from the papers, provenance."""

from itertools import product
from typing import Any

import yaml

from coverleaf.bench.report.run import Experiment, run_titles
from coverleaf.pages.document import Block, Bullets, Listing, TableCell, TableRow, table
from coverleaf.pages.numbers import counted, written

GAPS = "Missing and unconverged results"


def _troubles(experiments: list[Experiment]) -> list[TableRow]:
    """A row for each data set that could not be read, and each job that did not end well."""
    rows: dict[tuple[str, ...], TableRow] = {}
    for e, job in [(x, job) for x in experiments for job in x.cells if job["status"] != "done"]:
        dataset, method, status = job["dataset"], job["method"], job["status"]
        flags = e.values(dataset, method, "converged")
        repeats = [r for r in job["repeats"] if flags.get(r) == 0] or job["repeats"]
        data = f"{e.name}: {e.dataset_titles[dataset]}"
        cell, span = f"{data} / {e.method_titles[method]}", ", ".join(map(str, repeats))
        if len(repeats) > 5 and repeats[-1] - repeats[0] == len(repeats) - 1:
            span = f"{repeats[0]} to {repeats[-1]}"
        if _is_unread(e.run, job):
            cell, status, span = data, "no data", ""
        rows[cell, span] = {"Cell": cell, "Status": TableCell(status, tone="bad"), "Repeats": span}
        rows[cell, span]["Message"] = job.get("message") or ""
    return list(rows.values())


def _is_unread(run: dict[str, Any], job: dict[str, Any]) -> bool:
    return job["status"] == "failed" and job["dataset"] not in (*run["datasets"], "study")


def warnings(run: dict[str, Any], experiments: list[Experiment]) -> list[str]:
    """What belongs above all results."""
    sentences = [f"This is a partial run, of {run['only']} only."] if run.get("only") else []
    if unread := dict.fromkeys(job["dataset"] for job in run["cells"] if _is_unread(run, job)):
        titles = run_titles(run, "datasets").listed(unread)
        sentences.append(f"Missing, since they could not be fetched or read: {titles}.")
    if troubles := _troubles(experiments):
        jobs = counted(len(troubles), "job")
        sentences.append(f"{jobs} failed, timed out or did not converge: see the section {GAPS}.")
    return sentences


def _grouped(title: str, notes: list[tuple[str, str]]) -> list[Block]:
    """Each note once, after the names of all that it is about."""
    owners: dict[str, dict[str, None]] = {}
    for name, note in notes:
        owners.setdefault(note, {})[name] = None
    items = [f"{', '.join(names)}: {note}" for note, names in owners.items()]
    return [title, Bullets(items)] if items else []


def gaps(run: dict[str, Any], experiments: list[Experiment]) -> list[Block]:
    caption = (
        "Jobs that did not end well. Failed and timed-out repeats are left out of every mean. "
        "Unconverged fits are counted, and marked in the tables."
    )
    absent = _grouped("Not run, for want of a file or a package:", [*run.get("absent", {}).items()])
    return [*table("cells", caption, _troubles(experiments), cards=True), *absent]


def edges(experiments: list[Experiment]) -> list[Block]:
    """Tuned parameters that came out at an end of their grid."""
    records = []
    for e in experiments:
        for method, metric in product(e.methods, [m for m in e.metrics if m.startswith("edge_")]):
            flags = {d: e.values(d, method, metric).values() for d in e.datasets}
            where = [
                f"{e.dataset_titles[d]} ({sum(f):.0f} of {len(f)})"
                for d, f in flags.items()
                if any(f)
            ]
            record = {
                "Method": f"{e.name}: {e.method_titles[method]}",
                "Parameter": metric.removeprefix("edge_"),
            }
            if where:
                records.append(record | {"Fits at the edge": ", ".join(where)})
    caption = (
        "Fits in which a tuned parameter was the smallest or the largest value of its grid. Where "
        "that is most of them, a wider grid might serve the method better."
    )
    return table("parameters", caption, records, cards=True)


def notes(run: dict[str, Any]) -> list[Block]:
    blocks, headings = [], {"datasets": "Data:", "experiments": "Protocol:", "methods": "Methods:"}
    for key, title in headings.items():
        titles = run_titles(run, key)
        named = [
            (titles.quoted(name), note)
            for name, spec in run[key].items()
            for note in spec.get("notes", [])
        ]
        blocks += _grouped(title, named)
    return blocks


def provenance(run: dict[str, Any]) -> list[Block]:
    source = run["provenance"]
    hardware = source.get("hardware", {})
    units = {"cpu": "{}", "cores": "{} cores", "memory_gb": "{} GB", "system": "{}"}
    others = {cell.get("commit") for cell in run["cells"]} - {source.get("commit"), None}
    compiling = source.get("compile_seconds")
    facts = {
        "Commit": source.get("commit") or "unknown",
        "Results kept from earlier commits": ", ".join(sorted(others)),
        "Hardware": ", ".join(units[k].format(hardware[k]) for k in units if hardware.get(k)),
        "Versions": ", ".join(f"{name} {v}" for name, v in source.get("versions", {}).items()),
        "Compilation, left out of all times": f"{written(compiling)} s" if compiling else "",
    }
    datasets = run["datasets"].items()
    titles = run_titles(run, "datasets")
    credits = [
        (titles.quoted(name), spec["credit"]) for name, spec in datasets if spec.get("credit")
    ]
    sums = {file: sha for _, spec in datasets for file, sha in spec.get("checksums", {}).items()}
    lines = "\n".join(f"{sha}  {file}" for file, sha in sums.items())
    config = yaml.dump(run["config"], allow_unicode=True, sort_keys=False, default_flow_style=None)
    return [
        Bullets([f"{fact}: {value}" for fact, value in facts.items() if value]),
        *_grouped("The data are the work of:", credits),
        "Beside this page, results.csv holds every measurement and run.json describes the run.",
        *([Listing("SHA-256 of the data files", lines)] if lines else []),
        Listing("Config", config.rstrip()),
    ]
