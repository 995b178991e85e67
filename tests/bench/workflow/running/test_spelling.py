import pytest

from coverleaf.bench.workflow.running.spelling import check_spelling
from coverleaf.errors import InputError

SVC = {"make": "sklearn.svm.SVC"}
PIPELINE = """
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

def build(random_state, **options):
    return make_pipeline(SVC(random_state=random_state, **options))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "steps.py").write_text(PIPELINE)


def check(method, metrics=()):
    check_spelling({"methods": {"m": method}, "experiments": {"e": {"metrics": metrics}}})


@pytest.mark.parametrize(
    ("method", "metrics", "complaint"),
    [
        (SVC | {"params": {"kernal": "rbf"}}, [], "m.params: .*'kernal'. Did you mean 'kernel'"),
        (SVC | {"grid": {"gama": [1]}}, [], "m.grid: SVC .*'gama'. Did you mean 'gamma'"),
        (SVC | {"scoring": "acuracy"}, [], "m.scoring .*Did you mean 'accuracy'"),
        ({"make": "sklearn.svm.SCV"}, [], "cannot import sklearn.svm.SCV"),
        ({"make": "steps.build", "grid": {"svc__gama": [1]}}, [], "Did you mean 'svc__gamma'"),
        ({"make": "steps.build", "grid": {"svm__C": [1]}}, [], "Did you mean 'svc__C'"),
        (SVC, ["balanced_acuracy"], "e.metrics .*Did you mean 'balanced_accuracy'"),
        (SVC, ["steps.scor"], "e.metrics: cannot import steps.scor"),
    ],
)
def test_a_misspelled_name_is_named(method, metrics, complaint):
    with pytest.raises(InputError, match=complaint):
        check(method, metrics)


def test_right_names_pass_where_no_signature_lists_them():
    method = {"make": "steps.build", "params": {"degree": 2}, "grid": {"svc__C": [1, 2]}}
    assert check(method, ["f1_macro", "steps.build"]) is None
