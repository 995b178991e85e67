"""Write a report's folder."""

from pathlib import Path

from coverleaf.files import atomic
from coverleaf.report.compose import compose
from coverleaf.report.document import Picture, Table
from coverleaf.report.formats.exports import as_text, to_csv, to_latex
from coverleaf.report.formats.markdown import to_markdown
from coverleaf.report.formats.page import to_html
from coverleaf.report.run import CELL, load_experiments, read_results, read_run


def build(gathered: Path, out: Path) -> None:
    """Turn the gathered files into a report. Nothing is written until all of it is made."""
    run, results = read_run(gathered), read_results(gathered)
    document = compose(run, load_experiments(gathered, run, results))
    files: dict[str, str | bytes] = {}
    for block in (block for section in document.sections for block in section.blocks):
        if isinstance(block, Table):
            files[f"tables/{block.name}.csv"] = to_csv(block)
            files[f"tables/{block.name}.tex"] = to_latex(block)
        elif isinstance(block, Picture):
            files[f"figures/{block.name}.png"] = block.png
            files[f"figures/{block.name}.pdf"] = block.pdf
    safe = results.assign(**{name: results[name].map(as_text) for name in [*CELL, "metric"]})
    files["results.csv"] = safe.to_csv(index=False, float_format="%.8g", lineterminator="\n")
    files["run.json"] = (gathered / "run.json").read_bytes()
    files["README.md"] = to_markdown(document)
    files["index.html"] = to_html(document)

    for name, content in files.items():
        with atomic(out / name) as scratch:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
    for pattern in ("tables/*.csv", "tables/*.tex", "figures/*.png", "figures/*.pdf"):
        for path in out.glob(pattern):
            if path.relative_to(out).as_posix() not in files:
                path.unlink()
