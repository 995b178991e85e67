"""What the 2005 paper's bound does: where it is least, and whether it says something.

The trade-off has no verdict: its measures were chosen after looking, so no test would prove much.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from coverleaf.bench.report import published
from coverleaf.bench.report.intervals import SampleMean, average, over_units
from coverleaf.bench.report.run import Experiment
from coverleaf.pages.document import Block, TableCell, TableRow, table
from coverleaf.pages.numbers import INTERVAL, counted, listed, number, rounded_up, written

BY_BOUND = "scm-pb-surface"  # the method whose parameters the bound chooses
MARGIN, ONE_BALL, BOTH = "A margin (%)", "One ball (%)", "A margin and more than one ball (%)"


@dataclass(frozen=True)
class TradeOff:
    """For each of MARGIN, ONE_BALL and BOTH, its share of the fits, as a mean over `tables`."""

    shares: dict[str, SampleMean]
    tables: int

    def in_words(self, name: str) -> str:
        low, high = (min(max(end, 0), 100) for end in self.shares[name].interval)
        span = f" ({written(low, 0)} to {written(high, 0)})" if low <= high else ""
        return f"{written(self.shares[name].value, 0)}%{span}"


def _shares(experiment: Experiment, dataset: str) -> dict[str, SampleMean]:
    """Of the fits in which some machine beats the empty one. Nothing if there are none."""
    balls = experiment.values(dataset, BY_BOUND, "balls")
    inside = experiment.values(dataset, BY_BOUND, "least_inside")
    fits = [(has_margin, balls[r]) for r, has_margin in inside.items() if r in balls]
    if not fits:
        return {}
    return {
        MARGIN: over_units([100 * has_margin for has_margin, _ in fits]),
        ONE_BALL: over_units([100 * (size == 1) for _, size in fits]),
        BOTH: over_units([100 * has_margin * (size > 1) for has_margin, size in fits]),
    }


def trade_off(experiments: Sequence[Experiment], over_tables: bool = False) -> TradeOff | None:
    """On the tables where some machine beats the empty one in most fits.

    The interval is over repeats or, to speak of other tables like these, `over_tables`.
    """
    tables = [
        shares
        for e in experiments
        for d in published.tested_datasets(e)
        if e.mean(d, BY_BOUND, "beats_empty") > 0.5 and (shares := _shares(e, d))
    ]
    if not tables:
        return None
    columns = {name: [shares[name] for shares in tables] for name in tables[0]}
    if over_tables:
        means = {name: over_units([s.value for s in column]) for name, column in columns.items()}
        return TradeOff(means, len(tables))
    return TradeOff({name: average(column) for name, column in columns.items()}, len(tables))


def trade_off_table(experiment: Experiment) -> list[Block]:
    records: list[TableRow] = []
    for dataset in experiment.datasets:
        if beats := experiment.values(dataset, BY_BOUND, "beats_empty").values():
            count = TableCell(
                f"{sum(beats):.0f} of {len(beats)}", {"": sum(beats), " of": len(beats)}
            )
            shares = {name: number(s.value, 0) for name, s in _shares(experiment, dataset).items()}
            title = experiment.dataset_titles[dataset]
            records.append({"Data set": title, "Fits that beat the empty machine": count, **shares})
    if whole := trade_off([experiment], over_tables=experiment.section == "wider"):
        means = {
            name: TableCell(
                whole.in_words(name).replace("%", ""),
                dict(zip(("", " low", " high"), (share.value, *share.interval), strict=True)),
            )
            for name, share in whole.shares.items()
        }
        records.append({"Data set": f"Mean of {whole.tables}", **means})
    caption = (
        "The trade-off: what the machine of least bound on the Gibbs classifier has, in percent of "
        "the fits in which it beats the empty machine. A margin counts if a wider one and more "
        f"balls were on offer. The mean, with its {INTERVAL}, is of the tables where most do."
    )
    return table("trade-off", caption, records)


def says_something(experiment: Experiment) -> list[str]:
    """On which tables the paper's bound, for the classifier that is tested, is of any use."""
    useful, bounded = [], 0
    for dataset in published.tested_datasets(experiment):
        bound, majority = (
            experiment.mean(dataset, BY_BOUND, metric)
            for metric in ("bound_paper", "majority_error")
        )
        bounded += bound >= 0
        if bound < majority:
            figures = f"{rounded_up(bound, 1)}% against {written(majority, 1)}%"
            useful.append(f"{experiment.dataset_titles[dataset]} ({figures})")
    if not bounded:
        return []
    where = f"on {len(useful)} of the {counted(bounded, 'table')} where it is valid"
    return [
        f"The paper's bound says something, which is to say that it lies under the error of always "
        f"giving the commonest class, {where}{f': {listed(useful)}' if useful else ''}."
    ]
