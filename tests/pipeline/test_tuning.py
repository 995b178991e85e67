"""What can be checked of tuning without torch. tests/with_torch has the rest."""

import numpy as np
import pytest

from coverleaf import TunedTextClassifier
from coverleaf.bench.workflow.planning import jobs
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.cli import main
from coverleaf.config import load
from coverleaf.errors import InputError
from coverleaf.features.encoders import extras
from coverleaf.features.encoders.schedule import MAX_STEPS, Schedule


def test_each_way_in_names_the_missing_extra_at_once(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(extras, "has", lambda extra: False)
    advice = r"coverleaf\[encoders\].*whl/cpu"
    with pytest.raises(InputError, match=advice):
        TunedTextClassifier().fit(["cook", "nurse"], ["a", "b"])
    config = load()
    config["datasets"]["soc-whole"]["tune"] = True
    with pytest.raises(InputError, match=advice):
        Plan(config).gather("text")
    unread = str(tmp_path / "absent.csv")
    assert main(["fit", unread, "--target", "code", "--tune", "--out", str(tmp_path / "m")]) == 1
    assert "coverleaf[encoders]" in capsys.readouterr().err


def test_a_data_sets_key_tunes_the_methods_that_can_follow():
    config = load()
    config["datasets"]["soc-whole"]["tune"] = True
    config["methods"]["frozen"] = config["methods"]["hierarchical"] | {"tune": False}
    methods = "hierarchical", "frozen", "hierarchical-words", "kernel-ridge"
    assert [m for m in methods if jobs.method_on(config, m, "soc-whole").tune] == ["hierarchical"]
    assert not jobs.method_on(config, "hierarchical", "osha-text").tune
    config["methods"]["logistic"]["tune"] = True
    with pytest.raises(InputError, match=r"methods\.logistic"):
        jobs.method_on(config, "logistic", "soc-whole")


def test_the_estimator_and_the_commands_share_their_settings():
    methods = load()["methods"]
    assert methods["hierarchical"]["params"] == methods["tuned"]["params"]


@pytest.mark.parametrize(("count", "passes"), [(7, 10), (700, 10), (5000, 5)])
def test_each_pass_takes_every_row_once(count, passes):
    rng = np.random.default_rng(0)
    lengths = rng.integers(3, 60, count)
    steps = Schedule.suited_to(lengths).steps(np.arange(count), 1, lengths, rng)
    assert set(np.bincount(np.concatenate(steps))) == {passes}
    padded = sum(len(rows) * lengths[rows].max() for rows in steps)
    assert count < 100 or padded < 1.15 * passes * lengths.sum()


def test_the_steps_are_bounded():
    rows, lengths, rng = np.arange(100_000), np.full(100_000, 7), np.random.default_rng(0)
    assert len(Schedule.suited_to(lengths).steps(rows, 1, lengths, rng)) == MAX_STEPS
