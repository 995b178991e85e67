"""What a reader must know to trust a report: gaps, differences from the papers, provenance."""

from itertools import product
from typing import Any

import yaml

from coverleaf.report.document import Block, Bullets, Cell, Listing, Row, Section, table
from coverleaf.report.numbers import written
from coverleaf.report.run import Experiment


def unread_datasets(experiment: Experiment) -> dict[str, str]:
    """The data sets that could not be fetched or read, each with the reason."""
    return {
        cell["dataset"]: cell.get("message") or ""
        for cell in experiment.cells
        if cell["status"] == "failed"
        and cell["dataset"] not in (*experiment.run["datasets"], "study")
    }


def _span(repeats: list[int]) -> str:
    unbroken = len(repeats) > 5 and repeats[-1] - repeats[0] == len(repeats) - 1
    return f"{repeats[0]} to {repeats[-1]}" if unbroken else ", ".join(map(str, repeats))


def troubled_cells(experiments: list[Experiment]) -> list[Row]:
    """One record for each job that failed, timed out or did not converge."""
    records: list[Row] = []
    for experiment in experiments:
        unread = unread_datasets(experiment)
        jobs = [(dataset, "no data", "", message) for dataset, message in unread.items()]
        for dataset, method in (pair for pair in experiment.pairs if pair[0] not in unread):
            cell = f"{dataset} / {method}"
            own = [c for c in experiment.cells if (c["dataset"], c["method"]) == (dataset, method)]
            flags = experiment.values(dataset, method, "converged")
            for job in (job for job in own if job["status"] != "done"):
                stalled = [r for r in job["repeats"] if flags.get(r) == 0]
                repeats = (
                    stalled if stalled and job["status"] == "not converged" else job["repeats"]
                )
                jobs.append((cell, job["status"], _span(repeats), job.get("message") or ""))
        records += [
            {"Cell": f"{experiment.name}: {cell}", "Status": Cell(status, tone="bad")}
            | {"Repeats": repeats, "Message": message}
            for cell, status, repeats, message in jobs
        ]
    return records


def _grouped(notes: list[tuple[str, str]]) -> list[Block]:
    """Each note once, after the names of all that it is about."""
    owners: dict[str, dict[str, None]] = {}
    for name, note in notes:
        owners.setdefault(note, {})[name] = None
    return (
        [Bullets([f"{', '.join(names)}: {note}" for note, names in owners.items()])]
        if notes
        else []
    )


def gaps(run: dict[str, Any], experiments: list[Experiment]) -> list[Section]:
    caption = (
        "Jobs that did not end well. Failed and timed-out repeats are left out of every mean. "
        "Unconverged fits are counted, and marked in the tables."
    )
    blocks = table("cells", caption, troubled_cells(experiments), cards=True)
    if absent := list(run.get("absent", {}).items()):
        blocks += ["Not run, for want of a file or a package:", *_grouped(absent)]
    return [Section("gaps", "Missing and unconverged results", blocks)] if blocks else []


def edges(experiments: list[Experiment]) -> list[Section]:
    """Tuned parameters that came out at an end of their grid."""
    records: list[Row] = []
    for e in experiments:
        for method, metric in product(e.methods, [m for m in e.metrics if m.startswith("edge_")]):
            flags = {d: e.values(d, method, metric).values() for d in e.datasets}
            where = [f"{d} ({sum(f):.0f} of {len(f)})" for d, f in flags.items() if any(f)]
            record = {"Method": f"{e.name}: {method}", "Parameter": metric.removeprefix("edge_")}
            records += [{**record, "Fits at the edge": ", ".join(where)}] * bool(where)
    caption = (
        "Fits in which a tuned parameter was the smallest or the largest value of its grid. Where "
        "that is most of them, a wider grid might serve the method better."
    )
    blocks = table("parameters", caption, records, cards=True)
    return [Section("edges", "Parameters at the edge of their grid", blocks)] if blocks else []


def differences(run: dict[str, Any], *, from_papers: bool) -> list[Section]:
    blocks: list[Block] = []
    for key, title in (("datasets", "Data"), ("experiments", "Protocol"), ("methods", "Methods")):
        notes = [(name, note) for name, spec in run[key].items() for note in spec.get("notes", [])]
        if notes:
            blocks += [f"{title}:", *_grouped(notes)]
    title = "Differences from the papers" if from_papers else "Notes on the data and protocol"
    return [Section("differences", title, blocks)] if blocks else []


def provenance(run: dict[str, Any]) -> Section:
    source = run["provenance"]
    hardware = source.get("hardware", {})
    units = {"cpu": "{}", "cores": "{} cores", "memory_gb": "{} GB", "system": "{}"}
    others = {cell.get("commit") for cell in run["cells"]} - {source.get("commit"), None}
    compiling = source.get("compile_seconds")
    facts = {
        "Commit": source.get("commit") or "unknown",
        "Results kept from earlier commits": ", ".join(sorted(others)),
        "Hardware": ", ".join(
            form.format(hardware[k]) for k, form in units.items() if hardware.get(k)
        ),
        "Versions": ", ".join(f"{name} {v}" for name, v in source.get("versions", {}).items()),
        "Compilation, left out of all times": f"{written(compiling)} s" if compiling else "",
    }
    datasets = run["datasets"].items()
    credits = [(name, spec["credit"]) for name, spec in datasets if spec.get("credit")]
    sums = {file: sha for _, spec in datasets for file, sha in spec.get("checksums", {}).items()}
    blocks: list[Block] = [
        Bullets([f"{fact}: {value}" for fact, value in facts.items() if value]),
        *(["The data are the work of:", *_grouped(credits)] if credits else []),
        "Beside this page, results.csv holds every measurement and run.json describes the run.",
    ]
    if sums:
        lines = "\n".join(f"{sha}  {file}" for file, sha in sums.items())
        blocks.append(Listing("SHA-256 of the data files", lines))
    config = yaml.safe_dump(
        run["config"], allow_unicode=True, sort_keys=False, default_flow_style=None
    )
    return Section("provenance", "Provenance", [*blocks, Listing("Config", config.rstrip())])
