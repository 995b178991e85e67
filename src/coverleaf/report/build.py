"""Write a report's folder."""

from pathlib import Path

import pandas as pd

from coverleaf.files import atomic
from coverleaf.report.compose import compose
from coverleaf.report.formats import document_files
from coverleaf.report.formats.exports import as_text
from coverleaf.report.formats.markdown import to_markdown
from coverleaf.report.run import CELL, Experiment, load_experiments, read_results, read_run
from coverleaf.report.verdicts.claims import topics


def _beside(out: Path, experiments: list[Experiment]) -> list[Experiment]:
    """The whole runs of the suites that test this run's claims on wider data, next to `out`."""
    sections = {experiment.section for experiment in experiments}
    folders = [out.resolve().parent / t.suite for t in topics() if t.section in sections]
    runs = {folder: read_run(folder) for folder in folders if (folder / "index.html").exists()}
    return [
        experiment
        for folder, run in runs.items()
        if not run.get("only") and folder != out.resolve()
        for experiment in load_experiments(folder, run, read_results(folder))
    ]


def build(gathered: Path, out: Path) -> None:
    """Turn the gathered files into a report. Nothing is written until all of it is made."""
    run, results = read_run(gathered), read_results(gathered)
    experiments = load_experiments(gathered, run, results)
    document = compose(run, experiments, _beside(out, experiments))
    # The test rows are not kept with a report, so the one score that needs them is.
    rejects = [
        (experiment.name, *pair, repeat, "reject_error", value)
        for experiment in experiments
        for pair in experiment.test_rows
        for repeat, value in experiment.values(*pair, "reject_error").items()
    ]
    if rejects:
        results = pd.concat([results, pd.DataFrame(rejects, columns=results.columns)])
    files = document_files(document)
    safe = results.assign(**{name: results[name].map(as_text) for name in [*CELL, "metric"]})
    files["results.csv"] = safe.to_csv(index=False, float_format="%.8g", lineterminator="\n")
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
