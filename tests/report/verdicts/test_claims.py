"""The claims are tied to the shipped config and to the committed reference."""

import csv

import pytest

from coverleaf.bench.planning.config import experiments_of, load, role
from coverleaf.files import SHIPPED
from coverleaf.report.verdicts.claims import topics

CONFIG = load()
each_topic = pytest.mark.parametrize("topic", topics(), ids=lambda topic: topic.section)


def roles(experiment, part):
    return {role(CONFIG[part], name) for name in CONFIG["experiments"][experiment][part]}


@each_topic
@pytest.mark.parametrize("suite", ["quick", "paper"])
def test_each_claim_is_run_on_the_papers_data(topic, suite):
    names = experiments_of(CONFIG, suite)
    (home,) = [name for name in names if CONFIG["experiments"][name]["section"] == topic.section]
    lacking = {m for claim in topic.claims for m in claim.methods} - roles(home, "methods")
    assert lacking <= ({"logistic"} if suite == "quick" else set())
    assert {d for claim in topic.claims for d in claim.without} <= roles(home, "datasets")


@each_topic
def test_each_claim_is_run_on_wider_data(topic):
    assert set(topic.wider) <= set(experiments_of(CONFIG, topic.suite))
    assert f"suite:{topic.suite}" in CONFIG["suites"]["extended"]
    for claim in topic.claims:
        able = [name for name in topic.wider if set(claim.methods) <= roles(name, "methods")]
        datasets = {dataset for name in able for dataset in roles(name, "datasets")}
        assert len(datasets) >= {"panel": 30, "generalise": 14, "text": 5}[topic.suite], claim.title
        assert all(CONFIG["experiments"][name]["first_seed"] >= 100 for name in able)


def test_the_reference_answers_both_questions_of_every_claim():
    table = SHIPPED / "reports/reference/paper/tables/claims-verdicts.csv"
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    assert [row["Claim"] for row in rows] == [c.title for t in topics() for c in t.claims]
    assert "not tested" not in {row[key] for row in rows for key in ("Replicates", "Generalises")}
