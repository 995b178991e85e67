import numpy as np

from coverleaf.report.sections import tuning


def test_gains_estimates_and_published_scores(gathered, unrendered):
    for dataset, rights in {"bank": (90, 80), "jobs": (70, 72)}.items():
        for method, right, taxo in zip(("tuned", "hierarchical"), rights, (0.9, 1), strict=True):
            correct, sure = [np.arange(100) < right], [np.linspace(1, 0.5, 100)]
            error = gathered.predictions("tuning", dataset, method, correct, sure)
            held = {"held_out_rows": 100, "held_out_accuracy": 50}
            gathered.fit("tuning", dataset, method, error, accuracy=right, taxo=taxo, **held)
    gathered.about("bank", published="BANKING77")
    tables = gathered.tables()

    mean = tables["tuning-against"][-1]
    assert (mean["Accuracy gained"], mean["Taxo loss, as a ratio"]) == ("+4.0", "0.900")
    assert tables["tuning-estimates"][0]["95% interval"] == "39.8 to 60.2"
    scores = {row["Method"]: row["BANKING77"] for row in tables["tuning-published"]}
    assert (scores["CPFT (EMNLP 2021), published"], scores["tuned"]) == ("87.2", "90.0")
    (finding,) = tuning.findings(gathered.experiments()[0])
    assert "4.0 points higher" in finding
    assert finding.endswith("less accurate on jobs.")
