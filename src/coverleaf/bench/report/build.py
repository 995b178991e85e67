"""Write a report's folder."""

import json
from pathlib import Path

from coverleaf.bench.report import REFERENCES_READ
from coverleaf.bench.report.compose import compose
from coverleaf.bench.report.grids import GRID_FILE, VIEWS_FILE
from coverleaf.bench.report.reference import reference_of
from coverleaf.bench.report.run import CELL, Experiment, load_experiments, read_run
from coverleaf.files import atomic
from coverleaf.pages.document import Document, Picture, Table
from coverleaf.pages.formats import as_csv, document_files
from coverleaf.pages.formats.markdown import to_markdown


def _from_references(suite: str) -> list[Experiment]:
    """The experiments of the shipped runs whose verdicts stand beside this suite's own."""
    folders = map(reference_of, REFERENCES_READ.get(suite, []))
    return [experiment for folder in folders for experiment in load_experiments(folder)]


def _captions(document: Document) -> str:
    """The caption of each figure and table by its name, as JSON, for the workflow."""
    blocks = [block for section in document.sections for block in section.blocks]
    figures = {block.name: block.caption for block in blocks if isinstance(block, Picture)}
    tables = {block.name: block.caption for block in blocks if isinstance(block, Table)}
    return json.dumps({"figures": figures, "tables": tables}, indent=1)


def build(gathered: Path, out: Path) -> None:
    """Turn the gathered files into a report. Nothing is written until all of it is made."""
    run, experiments = read_run(gathered), load_experiments(gathered)
    document = compose(run, experiments, _from_references(run["suite"]))
    results = [
        (experiment.name, *pair, repeat, metric, value)
        for experiment in experiments
        for pair, scores in experiment.scores.items()
        for metric, values in scores.items()
        for repeat, value in values.items()
    ]
    files = document_files(document)
    files["results.csv"] = as_csv([[*CELL, "repeat", "metric", "value"], *results])
    files["run.json"] = (gathered / "run.json").read_bytes()
    for name in (GRID_FILE, VIEWS_FILE):
        if (gathered / name).exists():  # a run from before grids were kept has neither
            files[name] = (gathered / name).read_bytes()
    files["README.md"] = to_markdown(document)
    files["captions.json"] = _captions(document)

    for name, content in files.items():
        with atomic(out / name) as scratch:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
    for pattern in ("tables/*.csv", "tables/*.tex", "figures/*.png", "figures/*.pdf"):
        for path in out.glob(pattern):
            if path.relative_to(out).as_posix() not in files:
                path.unlink()
