"""Write a report's folder."""

from pathlib import Path

from coverleaf.files import atomic
from coverleaf.report.compose import compose
from coverleaf.report.formats import as_csv, document_files
from coverleaf.report.formats.markdown import to_markdown
from coverleaf.report.run import CELL, Experiment, load_experiments, read_run
from coverleaf.report.verdicts.claims import topics


def _beside(out: Path, experiments: list[Experiment]) -> list[Experiment]:
    """The whole runs of the suites that test this run's claims on wider data, next to `out`."""
    suites = [topic.suite for topic in topics() if any(map(topic.is_home, experiments))]
    folders = [out.resolve().with_name(suite) for suite in suites if suite != out.resolve().name]
    found = [e for f in folders if (f / "index.html").exists() for e in load_experiments(f)]
    return [experiment for experiment in found if not experiment.run.get("only")]


def build(gathered: Path, out: Path) -> None:
    """Turn the gathered files into a report. Nothing is written until all of it is made."""
    experiments = load_experiments(gathered)
    document = compose(read_run(gathered), experiments, _beside(out, experiments))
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
