"""What any fitted classifier says of some rows, in one form."""

from typing import Any

import numpy as np
from sklearn.base import clone

from coverleaf.pipeline.split import Split


def predict(model: Any, X: Any) -> dict[str, np.ndarray]:
    """`predicted` labels, a `confidence` that ranks the rows, and `scores` by `classes`.

    Scores are probabilities where the model has them, and else its decision values. Then the
    confidence is the lead of the best class over the second.
    """
    predicted = np.asarray(model.predict(X)).astype(str)
    classes = np.asarray(model.classes_).astype(str)
    is_chosen = predicted[:, None] == classes
    is_probability = hasattr(model, "predict_proba")
    if is_probability:
        scores = model.predict_proba(X)
        confidence = (scores * is_chosen).sum(axis=1)
    else:
        scores = model.decision_function(X) if hasattr(model, "decision_function") else is_chosen
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores.astype(float)
        confidence = np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1)
    if hasattr(model, "confidence"):
        confidence = model.confidence(X)
    return {
        "predicted": predicted,
        "classes": classes,
        "scores": np.asarray(scores, dtype=np.float32),
        "confidence": confidence,
        "is_probability": np.array(is_probability),
    }


def held_out(model: Any, split: Split) -> dict[str, np.ndarray]:
    """Confidence and correctness of training rows, each under a fit that did not see it."""
    if hasattr(model, "cv_proba_"):
        rows = ~np.isnan(model.cv_proba_[:, 0])  # a kernel may be learned on a sample
        proba, truth = model.cv_proba_[rows], split.y_train[rows]
        confidence, correct = proba.max(axis=1), model.classes_[proba.argmax(axis=1)] == truth
    else:
        confidence, correct = np.zeros(len(split.y_train)), np.zeros(len(split.y_train), bool)
        for train, held in split.folds:
            twin = clone(model)
            if isinstance(getattr(twin, "cv", None), list):
                twin.set_params(cv=len(split.folds))  # its folds number other rows
            twin.fit(split.X_train[train], split.y_train[train])
            said = predict(twin, split.X_train[held])
            confidence[held] = said["confidence"]
            correct[held] = said["predicted"] == split.y_train[held]
    return {"cv_confidence": confidence, "cv_correct": correct}
