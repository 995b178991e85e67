import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("unrendered")
NOISE = np.array([-0.1, 0, 0.1, 0, 0])
CLAIM = "SCM is about as accurate as the SVM"


@pytest.fixture
def varied(gathered):
    """On two tables SCM errs 4 points more than the SVM, and in later repeats 5."""
    for dataset in ("heart", "credit"):
        gathered.fit("covering", dataset, "svm", [10] * 8)
        gathered.fit("covering", dataset, "scm", [*(14 + NOISE), 15, 15, 15], balls=2)
        gathered.about(dataset, published=dataset)
        gathered.fit("choices", dataset, "weak-svm", [13] * 5)
    for method, error in (("svm", 20), ("scm", 26)):
        gathered.fit("choices", "raw-heart", method, error + NOISE, balls=6)
    choices = {
        "A weak SVM": {"svm": "weak-svm"},
        "No scaling": {"heart": "raw-heart"},
        "Not run": {"scm": "other"},
    }
    entry = {"datasets": ["heart", "credit"], "methods": ["svm", "scm"], "choices": choices}
    gathered.run["config"] = {"experiments": {"choices": entry}}
    return gathered.tables()


def test_each_choice_replaces_its_own_results_on_the_same_repeats(varied):
    columns = ["Choice", "Test error (%): svm", "Test error (%): scm", "Balls: scm"]
    assert [[row[column] for column in columns] for row in varied["choices-means"]] == [
        ["The paper's single split", "17.3", "17.5", "2.0"],
        ["Our usual choices", "10.0", "14.0", "2.0"],
        ["A weak SVM", "13.0", "14.0", "2.0"],
        ["No scaling", "15.0", "20.0", "4.0"],
    ]


def test_a_verdict_names_just_the_choices_that_turn_it(varied):
    turns = {row["Claim"]: row["Turns on"] for row in varied["claims-verdicts-covering"]}
    assert {claim: on for claim, on in turns.items() if on} == {CLAIM: "A weak SVM (holds)"}
