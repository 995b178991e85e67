import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from coverleaf.errors import InputError
from coverleaf.pipeline.costs import class_costs, weighted_errors
from coverleaf.pipeline.fitting import fit
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split

LOGISTIC = "sklearn.linear_model.LogisticRegression"


@pytest.fixture(scope="module")
def split():
    """The rare class is nowhere the likelier, so only its costs make a method find it."""
    rng = np.random.default_rng(0)
    X, rows = rng.random((900, 1)), np.arange(900)
    y = np.where((X[:, 0] > 0.75) & (rng.random(900) < 0.3), "rare", "usual")
    folds = list(StratifiedKFold(3).split(X[:400], y[:400]))
    return Split(0, rows[:400], rows[400:], X[:400], y[:400], X[400:], y[400:], folds, None)


def recall(method, split):
    predicted = fit(method, split).family.predict(split.X_test)["predicted"]
    return np.mean(predicted[split.y_test == "rare"] == "rare")


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 12}])
@pytest.mark.parametrize(
    ("make", "keys"),
    [
        ("coverleaf.SetCoveringMachineCV", {}),
        ("coverleaf.KernelLogisticCV", {}),
        ("coverleaf.bench.peers.svm.TunedSVM", {"params": {"costs": [1e-3, 1], "widths": [2]}}),
        ("coverleaf.bench.peers.rules.SmallTree", {"params": {"max_conditions": 2}}),
        ("coverleaf.bench.peers.rules.SparseLogistic", {}),
        # By plain accuracy, this search would choose the tree that never splits.
        ("sklearn.tree.DecisionTreeClassifier", {"grid": {"min_impurity_decrease": [1.0, 0.1]}}),
    ],
)
def test_costs_steer_every_kind_of_learner(split, make, keys, class_weight):
    assert recall(MethodSpec(make, **keys), split) < 0.3
    assert recall(MethodSpec(make, class_weight=class_weight, **keys), split) > 0.7


def test_a_peer_is_balanced_as_scikit_learn_balances_it(split):
    ours = fit(MethodSpec(LOGISTIC, class_weight="balanced"), split).estimator
    theirs = LogisticRegression(class_weight="balanced").fit(split.X_train, split.y_train)
    assert ours.coef_ == pytest.approx(theirs.coef_)


@pytest.mark.parametrize(
    ("make", "params", "why"),
    [
        ("sklearn.neighbors.KNeighborsClassifier", {}, "cannot take class weights"),
        ("coverleaf.bench.peers.raw_text.FastTextPeer", {}, "cannot take class weights"),
        (LOGISTIC, {"class_weight": "balanced"}, "twice"),
    ],
)
def test_a_method_that_would_not_heed_the_costs_is_refused(split, make, params, why):
    with pytest.raises(InputError, match=why):
        fit(MethodSpec(make, params=params, class_weight="balanced"), split)


def test_the_weighted_error_is_a_share_of_all_cost():
    train, test = np.array([*"aaab"]), np.array([*"aaaabb"])
    split = Split(0, np.arange(4), np.arange(4, 10), None, train, None, test, [], None)
    assert class_costs("balanced", split) == pytest.approx({"a": 2 / 3, "b": 2})
    errors = weighted_errors(split, np.array([*"baaaab"]), class_costs({"b": 8}, split))
    assert errors == pytest.approx({"weighted_error": 45, "majority_weighted_error": 20})


def test_a_cost_for_no_class_is_refused():
    train, test = np.array([*"aaab"]), np.array([*"ac"])
    split = Split(0, np.arange(4), np.arange(4, 6), None, train, None, test, [], None)
    assert class_costs({"c": 8}, split) == {"a": 1, "b": 1, "c": 8}
    with pytest.raises(InputError, match="names 'B'; the classes are a, b"):
        class_costs({"a": 1, "B": 8}, split)
