"""The claims are tied to the shipped config and to the committed reference."""

import csv

import numpy as np
import pytest

from coverleaf.bench.report.published import table
from coverleaf.bench.report.verdicts.claims import topics
from coverleaf.bench.report.verdicts.judge import in_the_paper
from coverleaf.bench.workflow.planning.config import experiments_of, load, role
from coverleaf.files import SHIPPED

CONFIG = load()
LEAST_DATASETS = {"covering": 30, "satimage": 14, "hierarchy": 10}
each_topic = pytest.mark.parametrize("topic", topics(), ids=lambda topic: topic.section)


def roles(experiment, part):
    return {role(CONFIG[part], name) for name in CONFIG["experiments"][experiment][part]}


@each_topic
@pytest.mark.parametrize("suite", ["quick", "paper"])
def test_each_claim_is_run_on_the_papers_data(topic, suite):
    names = experiments_of(CONFIG, suite)
    homes = [name for name in names if CONFIG["experiments"][name]["section"] == topic.section]
    assert homes
    for home in homes:
        lacking = {m for claim in topic.claims for m in claim.methods} - roles(home, "methods")
        assert lacking <= ({"logistic"} if suite == "quick" else set())
        assert {d for claim in topic.claims for d in claim.without} <= roles(home, "datasets")


@each_topic
def test_each_claim_is_run_on_wider_data(topic):
    wider = [name for name in experiments_of(CONFIG, topic.suite) if name in topic.wider]
    assert f"suite:{topic.suite}" in CONFIG["suites"]["extended"]
    for claim in topic.claims:
        able = [name for name in wider if set(claim.methods) <= roles(name, "methods")]
        datasets = {dataset for name in able for dataset in roles(name, "datasets")}
        assert len(datasets) >= LEAST_DATASETS[topic.section], claim.title
        assert all(CONFIG["experiments"][name]["first_seed"] >= 200 for name in able)


@each_topic
def test_a_test_that_a_papers_own_figure_fails_is_marked_as_our_reading(topic):
    keys = {"covering": table("scm_uci").dataset, "hierarchy": ["D"]}.get(topic.section)
    for claim in topic.claims:
        found = [in_the_paper(claim, key) for key in (["satimage"] if keys is None else keys)]
        value = np.max(found) if claim.each else np.mean(found)
        value = np.exp(value) if claim.ratio else value
        assert claim.place
        assert np.isnan(value) or claim.is_met(value) or claim.reading, claim.title


@each_topic
def test_the_parts_of_a_claim_are_all_the_papers_or_all_ours(topic):
    assert len({(claim.text, claim.reading) for claim in topic.claims}) == len(topic.wholes)


@each_topic
def test_the_reference_answers_every_claim_at_home_and_on_other_data(topic):
    file = SHIPPED / f"reports/reference/paper/tables/claims-verdicts-{topic.section}.csv"
    rows = list(csv.DictReader(file.read_text("utf-8").splitlines()))
    assert [row["Claim"] for row in rows] == [claim.text for claim in topic.wholes]
    grounds = [column for column in rows[0] if column.startswith("On ")]
    assert len(grounds) == (3 if topic.section == "hierarchy" else 2)
    assert "not tested" not in {row[ground] for row in rows for ground in grounds}
