"""The papers' methods on data that the papers did not use."""

from coverleaf.bench.report.run import Experiment
from coverleaf.bench.report.tables import SPREAD, side_by_side
from coverleaf.bench.report.verdicts.bound import trade_off_table
from coverleaf.bench.report.verdicts.claims import topics
from coverleaf.bench.report.verdicts.judge import by_dataset
from coverleaf.pages.document import Block, TableRow, table


def _estimates(experiment: Experiment) -> list[TableRow]:
    """Claims by data sets, with the longer of the two lists down the side."""
    claims = [c for t in topics() if experiment.name in t.wider for c in t.claims if not c.without]
    estimates = {
        f"{claim.title} (%)" if claim.relative else claim.title: {
            experiment.dataset_titles[dataset]: finding.cells()["Our estimate"]
            for dataset, finding in by_dataset(experiment, claim).items()
        }
        for claim in claims
    }
    if len(claims) > len(experiment.datasets):
        return [{"Test": title, **cells} for title, cells in estimates.items()]
    return [
        {"Data set": dataset} | {key: cells.get(dataset, "") for key, cells in estimates.items()}
        for dataset in map(experiment.dataset_titles.of, experiment.datasets)
        if claims
    ]


def wider(experiment: Experiment) -> list[Block]:
    caption = (
        "Each test's estimate on each data set, in the units of its condition. A verdict on other "
        "data is about their mean."
    )
    taxo = side_by_side(experiment, "taxo", f"Taxo loss. {SPREAD}", "taxo")
    return [
        *table("claims", caption, _estimates(experiment)),
        *trade_off_table(experiment),
        *side_by_side(experiment, "errors", f"Test error (%). {SPREAD}", "error"),
        *(taxo if "taxo" in experiment.metrics else []),
    ]
