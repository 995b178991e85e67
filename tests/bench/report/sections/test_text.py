import numpy as np
import pytest

from coverleaf.bench.report.contests import contests
from coverleaf.bench.report.sections import curve, text_findings


def add(gathered, dataset, method, right, **metrics):
    correct, sure = [np.arange(100) < right], [np.linspace(1, 0.5, 100)]
    error = gathered.predictions("text", dataset, method, correct, sure)
    gathered.fit("text", dataset, method, error, accuracy=right, **metrics)


def findings(gathered):
    (bullets,) = text_findings.opening(gathered.experiments()).findings
    return bullets.items


def test_gains_estimates_and_published_scores(gathered, unrendered):
    held = {"held_out_rows": 100, "held_out_accuracy": 50}
    for dataset, rights in {"bank": (90, 80), "jobs": (70, 72)}.items():
        for method, right, taxo in zip(("tuned", "hierarchical"), rights, (0.9, 1), strict=True):
            add(gathered, dataset, method, right, taxo=taxo, **held)
    gathered.about("bank", published="BANKING77", title="BANKING77")
    tables = gathered.tables()

    assert tables["text-estimates"][0]["95% interval"] == "39.8 to 60.2"
    scores = {row["Method"]: row["BANKING77"] for row in tables["text-published"]}
    assert (scores["CPFT (EMNLP 2021), published"], scores["tuned"]) == ("87.2", "90.0")
    frozen, published = findings(gathered)
    assert "tuned is 4.0 points more accurate than hierarchical over 2 data sets" in frozen
    assert "+0.7 to +7.3 over test rows; −72.2 to +80.2 over data sets" in frozen
    assert frozen.endswith("taxo loss 10.0% lower. It is less accurate on jobs.")
    assert published.startswith("Published: tuned averages 90.0%")


def test_a_peer_gets_its_best_score_and_meets_only_its_own_kind(gathered, unrendered):
    add(gathered, "jobs", "hierarchical-words", 60, taxo=1, hindsight_90=20, fit_cpu_seconds=1)
    add(gathered, "jobs", "linear-svc", 58, taxo=1.3, hindsight_90=10, fit_cpu_seconds=9)
    add(gathered, "jobs", "fasttext", 50, taxo=1.4, taxo_argmax=1.25, hindsight_90=15)
    add(gathered, "jobs", "kernel-ridge", 70, taxo=0.5)
    (held,) = contests(gathered.experiments()[0])
    assert (held.kind, held.rival, held.gain.value) == ("words", "linear-svc", 2)
    shown = held.theirs.loc["jobs", ["accuracy", "taxo", "hindsight_90", "fit_cpu_seconds"]]
    assert shown.tolist() == [58, 1.25, 15, 9]
    (row,) = gathered.tables()["findings-peers"]
    assert (row["Coded at 90% (%): ours"], row["Coded at 90% (%): peer"]) == ("20.0", "15.0")


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        ({"inputs": ["words"]}, "words"),
        ({"raw": "text"}, "words"),
        ({}, "embeddings"),
        ({"raw": "text", "tune": True}, "tuning"),
    ],
)
def test_a_users_peer_joins_the_contest_of_what_it_reads(gathered, unrendered, entry, kind):
    for method in ("hierarchical-words", "hierarchical", "tuned"):
        add(gathered, "jobs", method, 60)
    add(gathered, "jobs", "mine", 65)
    gathered.run["config"]["methods"] = {"mine": entry | {"experiments": ["text"], "peer": True}}
    (held,) = contests(gathered.experiments()[0])
    assert (held.kind, held.rival) == (kind, "mine")
    assert "5.0 points less accurate than mine on jobs" in findings(gathered)[0]


def test_a_curve_joins_a_methods_points_in_the_order_of_their_rows(gathered, monkeypatch):
    for method, rows, right in [("m", 900, 70), ("m-0", 0, 30), ("m-200", 200, 50), ("o", 900, 60)]:
        gathered.fit("curve", "jobs", method, 100 - right, accuracy=right, train_rows=rows)
    lines = {}

    class Axes:
        def plot(self, x, y, gid, **look):
            lines[gid] = list(x), list(y)

    def first_panel(name, caption, panels, draw, **labels):
        draw(Axes(), panels[0])
        return []

    monkeypatch.setattr(curve, "picture", first_panel)
    curve.curve(gathered.experiments()[0])
    assert lines == {"m": ([0, 200, 900], [30, 50, 70]), "o": ([900], [60])}
