import pytest

pytestmark = pytest.mark.usefixtures("unrendered")


def outcomes(gathered):
    return [(r["Outcome"], r.get("Measured")) for r in gathered.tables()["targets-outcomes"]]


def test_text_is_judged_against_the_best_peer_at_its_better_rule(gathered):
    gathered.fit("text", "d", "H1-plus", 50, accuracy=50, taxo=0.98, log_loss=2, coded_90=30)
    gathered.fit("text", "d", "linear-svc", 49.5, accuracy=50.5, taxo=1.2, coded_90=31)
    gathered.fit("text", "d", "logistic", 52, accuracy=48, taxo=1.1, taxo_argmax=1, log_loss=2.1)
    assert gathered.document().sections[0].title == "The project's targets"
    assert outcomes(gathered) == [
        ("met", "0.980"),
        ("missed", "2.0%"),
        ("met", "50.0%"),
        ("met", "2.000"),
        ("missed", "30.0%"),
    ]


def test_a_nominal_bound_meets_no_target(gathered):
    for dataset in ["breastw", "bupa", "credit", "glass", "heart", "haberman", "usvotes"]:
        void = dataset in ("bupa", "credit", "haberman")
        gathered.fit(
            "guarantees", dataset, "scm-tight", 9, bound=1 if void else 30, majority_error=40
        )
        gathered.fit("guarantees", dataset, "scm-pb", 14, bound_paper=75)
        gathered.fit("guarantees", dataset, "scm", 14)
        gathered.fit("guarantees", dataset, "scm-plus", 11.5, balls=[3, 11])
        gathered.fit("guarantees", dataset, "svm", 10)
        gathered.about(dataset, published=dataset, void="scaled on the rows" if void else None)
    assert outcomes(gathered) == [
        ("met", "0.40×"),
        ("missed", "4"),
        ("met", "1.50"),
        ("missed", "11"),
    ]


@pytest.mark.parametrize(
    ("pooled", "expected"),
    [(True, [("met", "3.00×")]), (False, [("met", "8.00×"), ("missed", "1.33×")])],
)
def test_the_fastest_peer_counts(gathered, pooled, expected):
    for dataset, times in {"x": (1, 8, 9), "y": (3, 20, 4)}.items():
        for method, seconds in zip(("ours", "p", "q"), times, strict=True):
            gathered.cell("speed", dataset, method, fit_seconds=seconds)
    race = {"title": "T", "ours": "ours", "peers": ["p", "q"], "target": 3, "pooled": pooled}
    gathered.run["experiments"]["speed"]["comparisons"] = [race]
    assert outcomes(gathered) == expected


def test_the_worst_bound_of_the_simulation_counts(gathered):
    gathered.cell("simulation", "ring", "scm/a", trials=1000, failures=0, delta=0.05)
    gathered.cell("simulation", "ring", "scm/b", trials=500, failures=26, delta=0.05)
    assert outcomes(gathered) == [("missed", "5.2%"), ("missed", "500")]


def test_growth_and_the_largest_task(gathered):
    cost = {"size": [10, 100], "peak_memory_mb": [512, 1024]}
    gathered.cell("scaling", "wipo-b-synthetic", "rows", fit_seconds=[5, 50], **cost)
    gathered.cell("scaling", "wipo-b-synthetic", "classes", fit_seconds=[0.5, 50], **cost)
    assert outcomes(gathered) == [
        ("met", "1.00"),
        ("missed", "2.00"),
        ("met", "50.0 s"),
        ("not measured", ""),
        ("met", "1.0 GB"),
    ]
