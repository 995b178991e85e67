"""Every figure in the README is worked out here from the reference that it comes from."""

import re
from functools import cache

import pandas as pd
import pytest

from coverleaf.bench.report.intervals import over_units
from coverleaf.bench.report.published import printed
from coverleaf.bench.report.reference import reference_of
from coverleaf.bench.report.run import load_experiments
from coverleaf.bench.report.verdicts.choices import mean_over_tables, papers_mean
from coverleaf.files import SHIPPED
from coverleaf.pages.numbers import written

HOME = "the paper's data"
README = " ".join((SHIPPED / "README.md").read_text(encoding="utf-8").split())
# Code, whose printed output tests/covering/rules/test_page.py checks; links; and names.
NO_FIGURES = (
    r"```.*?```|\]\(.*?\)|NIPS 200[56]|JMLR 2008|\b[FH]1\b|Python 3.11 to 3.14|95% intervals"
)


@cache
def experiment(suite, name):
    return next(e for e in load_experiments(reference_of(suite)) if e.name == name)


def table(suite, name):
    return pd.read_csv(reference_of(suite) / "tables" / f"{name}.csv")


def with_range(value, low, high, places=1, unit="", signed=False):
    value, low, high = (written(x, places, signed=signed) for x in (value, low, high))
    return f"{value}{unit} ({low} to {high})"


def of_mean(mean, places=1, unit=""):
    return with_range(mean.value, *mean.interval, places, unit)


def of_row(row, column, low, high, **style):
    return with_range(row[column], row[low], row[high], **style)


def a_test(start, on):
    tests = table("paper", "claims-tests")
    (row,) = tests[tests.Test.str.contains(start) & (tests.On == on)].to_dict("records")
    return row


def estimate(row, **style):
    return of_row(row, "Our estimate", "95% interval low", "95% interval high", **style)


def held(section, on):
    verdicts = table("paper", f"claims-verdicts-{section}").query('Whose != "ours"')[f"On {on}"]
    return f"{verdicts.str.startswith('holds').sum()} of {len(verdicts)}"


def covering_machines():
    uci = experiment("paper", "uci")
    yield f"Means over {len(uci.datasets)} UCI tables"
    for title, method, size in (
        ("SVM", "svm", "support_vectors"),
        ("SCM", "scm", "balls"),
        ("SCM-PB", "scm-pb", "balls"),
    ):
        error = papers_mean(uci, method, "error")
        cells = [f"{error:.1f}%" if error > 0 else "not available"]
        cells += [of_mean(mean_over_tables(uci, method, "error"), unit="%")]
        cells += [f"{papers_mean(uci, method, size):.1f}"]
        yield f"| {title} | {' | '.join(cells)} | {of_mean(mean_over_tables(uci, method, size))} |"
    whole = table("paper", "uci-trade-off").iloc[-1]
    margin, both = (
        of_row(whole, name, f"{name} low", f"{name} high", places=0, unit="%")
        for name in ("A margin (%)", "A margin and more than one ball (%)")
    )
    yield f"On the {whole['Data set'].split()[-1]} tables where some machine beats the empty one"
    yield f"a margin in {margin} of fits, and a margin with more than one ball in {both}"
    yield f"Of the paper's other claims, {held('covering', HOME)} hold"
    gap = a_test("about as accurate.*all tables", HOME)
    yield f"SCM errs {estimate(gap)} points more than our SVM"


def kernels():
    satimage = experiment("paper", "satimage")
    for title, method in (("a kernel for each class", "mc-sep"), ("one kernel", "mc-tied")):
        ours = of_mean(over_units(satimage.values("satimage", method, "error").values()), 2, "%")
        theirs = printed("satimage", method, "error")
        yield f"| satimage: error with {title} | {theirs:.2f}% | {ours} |"
    for title in ("accuracy", "parent accuracy"):
        row = a_test(f"hierarch.*: {title}", "Brazilian patent titles")
        theirs, ours = written(row["In the paper"], 1, signed=True), estimate(row, signed=True)
        yield f"| Patents: points of {title} that the hierarchy gains | {theirs} | {ours} |"
    yield f"On satimage, {held('satimage', HOME)} claims hold"
    yield f"On patent titles, {held('hierarchy', 'Brazilian patent titles')} hold"
    precision = a_test("about as well: precision", "Brazilian patent titles")
    yield f"gains {estimate(precision)} points of precision"
    times = table("paper", "claims-times")["The paper's settings: time"]
    yield f"takes from {times.min():.2f} to {times.max():.2f} of the time"


def text():
    rows = table("text", "findings-peers").set_index(["Section", "Reads"])
    words = rows.loc["Coding text into a taxonomy", "words"]
    ours, peer = words["Accuracy (%): ours"], words["Accuracy (%): peer"]
    lead = with_range(
        ours - peer, words["Accuracy (%): gain low"], words["Accuracy (%): gain high"]
    )
    yield f"Over {len(experiment('text', 'text').datasets)} corpora, it is right on {ours:.1f}%"
    yield f"{lead} points more than the best peer"
    receipts = rows.loc["Till receipts, with their shop and price", "embeddings"]
    low, high = -receipts[["Accuracy (%): gain high", "Accuracy (%): gain low"]]
    loss = with_range(receipts["Accuracy (%): peer"] - receipts["Accuracy (%): ours"], low, high)
    yield f"kernel ridge regression beats our model with embeddings by {loss} points"


def rules():
    rows = table("panel", "findings-panel-overview").set_index("Method")
    above = [f"Error above Rule by folds: {name}" for name in ("mean", "95% interval low")]
    above.append(above[1].replace("low", "high"))
    ours, count = rows.loc["Rule by folds"], len(experiment("panel", "panel").datasets)
    yield f"Over {count} tables, such rules err {ours['Test error (%)']:.1f}%"
    yield f"with {ours['Size']:.1f} conditions"
    yield f"An optimal tree errs {of_row(rows.loc['Optimal tree (STreeD)'], *above)} points more"
    mean, low, high = -rows.loc["SVM", above]
    yield f"an SVM {with_range(mean, high, low)} less"


SOURCES = [covering_machines, kernels, text, rules]


@pytest.mark.parametrize("source", SOURCES)
def test_the_readme_says_what_the_reference_has(source):
    assert [statement for statement in source() if statement not in README] == []


def test_the_readme_has_no_other_figure():
    rest = README
    for statement in (statement for source in SOURCES for statement in source()):
        rest = rest.replace(statement, "")
    assert re.findall(r"\S*\d\S*", re.sub(NO_FIGURES, "", rest)) == []
