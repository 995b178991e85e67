"""Write a report's folder."""

from pathlib import Path

from coverleaf.files import atomic
from coverleaf.report.compose import compose
from coverleaf.report.formats import document_files
from coverleaf.report.formats.exports import as_text
from coverleaf.report.formats.markdown import to_markdown
from coverleaf.report.run import CELL, load_experiments, read_results, read_run


def build(gathered: Path, out: Path) -> None:
    """Turn the gathered files into a report. Nothing is written until all of it is made."""
    run, results = read_run(gathered), read_results(gathered)
    document = compose(run, load_experiments(gathered, run, results))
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
