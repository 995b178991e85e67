"""Write a report's folder."""

from pathlib import Path

from coverleaf.bench.report.compose import compose
from coverleaf.bench.report.reference import reference_of
from coverleaf.bench.report.run import CELL, Experiment, load_experiments, read_run
from coverleaf.bench.report.verdicts.answers import PREVIEW, REFERENCE
from coverleaf.bench.report.verdicts.claims import topics
from coverleaf.files import atomic
from coverleaf.pages.formats import as_csv, document_files
from coverleaf.pages.formats.markdown import to_markdown


def _beside(suite: str, out: Path, experiments: list[Experiment]) -> list[Experiment]:
    """The whole runs of the suites that test this run's claims on wider data, next to `out`.

    A preview takes those, and the run that it previews, from the shipped references.
    """
    wider = dict.fromkeys(t.suite for t in topics() if any(map(t.is_home, experiments)))
    if suite == PREVIEW:
        folders = [home for name in (REFERENCE, *wider) if (home := reference_of(name)).exists()]
    else:
        folders = [out.resolve().with_name(name) for name in wider if name != out.resolve().name]
        folders = [folder for folder in folders if (folder / "index.html").exists()]
    others = [experiment for folder in folders for experiment in load_experiments(folder)]
    return [experiment for experiment in others if not experiment.run.get("only")]


def build(gathered: Path, out: Path) -> None:
    """Turn the gathered files into a report. Nothing is written until all of it is made."""
    run, experiments = read_run(gathered), load_experiments(gathered)
    document = compose(run, experiments, _beside(run["suite"], out, experiments))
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
    files["README.md"] = to_markdown(document)

    # The page comes last: the workflow takes it for the sign that all is written.
    for name, content in sorted(files.items(), key=lambda file: file[0] == "index.html"):
        with atomic(out / name) as scratch:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
    for pattern in ("tables/*.csv", "tables/*.tex", "figures/*.png", "figures/*.pdf"):
        for path in out.glob(pattern):
            if path.relative_to(out).as_posix() not in files:
                path.unlink()
