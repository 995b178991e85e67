import pytest

pytestmark = pytest.mark.usefixtures("unrendered")


def test_scores_of_two_classes_run_from_0_to_1(gathered):
    gathered.fit("generic", "d", "a", 5, balanced_accuracy=[0.7, 0.8], recall=0.5, roc_auc=0.91)
    gathered.fit("generic", "d", "b", 5, balanced_accuracy=0.5, recall=0)
    gathered.about("d", positive="fraud")
    first, second = gathered.tables()["generic-two-classes"]
    assert (first["Balanced accuracy"], first["Recall of"]) == ("0.750 ± 0.071", "fraud")
    assert (second["Recall"], second["ROC AUC"]) == ("0.000", "")


@pytest.mark.parametrize("section", ["generic", "covering", "text"])
def test_a_configs_metrics_keep_their_names_and_units(gathered, section):
    metrics = {"f1": 0.4321, "my.lower_bound": -1234.4, "my.tiny": 0.000123}
    gathered.fit(section, "d", "a", 5, **metrics)
    gathered.run["experiments"][section]["metrics"] = list(metrics)
    (row,) = gathered.tables()[f"{section}-metrics"]
    assert [row[name] for name in metrics] == ["0.432", "−1234", "0.000123"]


def test_each_class_has_its_recall(gathered):
    error = gathered.predictions("generic", "d", "a", [[1, 0, 1, 1, 0]], [[1] * 5])
    gathered.rows[0]["label"] = ["01", "01", "NA", "NA", "1"]
    gathered.fit("generic", "d", "a", error)
    (row,) = gathered.tables()["generic-recall"]
    assert [row[f"Recall of {label} (%)"] for label in ("01", "NA", "1")] == [
        "50.0",
        "100.0",
        "0.0",
    ]
