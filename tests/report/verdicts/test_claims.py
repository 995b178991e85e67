import pytest

from coverleaf.bench.planning.config import experiments_of, load, role
from coverleaf.report.verdicts.claims import topics

CONFIG = load()


def members(experiments):
    names = [name for e in experiments for name in CONFIG["experiments"][e]["methods"]]
    return {role(CONFIG["methods"], name) for name in names}


@pytest.mark.parametrize("topic", topics(), ids=lambda topic: topic.section)
def test_the_shipped_suites_run_every_method_that_a_claim_names(topic):
    named = {method for claim in topic.claims for method in claim.methods}
    papers = experiments_of(CONFIG, "paper")
    (home,) = [e for e in papers if CONFIG["experiments"][e]["section"] == topic.section]
    assert named <= members([home])
    assert {d for c in topic.claims for d in c.without} <= {
        *CONFIG["experiments"][home]["datasets"]
    }
    assert named <= members(e for e in experiments_of(CONFIG, topic.suite) if e in topic.wider)
