import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.metrics import log_loss

from coverleaf.bench.peers import TunedSVM


def test_the_svm_s_probabilities_beat_those_from_its_votes_and_leave_its_predictions():
    X, codes = make_blobs(1200, centers=6, cluster_std=2, random_state=0)
    y = np.array(list("fedcba"))[codes]
    train, test = slice(400), slice(400, None)
    model = TunedSVM([1], [2], calibrate=True).fit(X[train], y[train])
    by_votes = CalibratedClassifierCV(model.svm_, ensemble=False).fit(X[train], y[train])
    ours, theirs = (log_loss(y[test], m.predict_proba(X[test])) for m in (model, by_votes))
    assert ours < 0.95 * theirs
    plain = TunedSVM([1], [2]).fit(X[train], y[train])
    assert np.array_equal(model.predict(X[test]), plain.predict(X[test]))
