"""What any fitted classifier says of some rows, in one form."""

from typing import Any

import numpy as np
from sklearn.base import clone

from coverleaf.pipeline.learner import fit_params
from coverleaf.pipeline.split import Split


def predict(model: Any, X: Any) -> dict[str, np.ndarray]:
    """`predicted` labels, a `confidence` that ranks the rows, and `scores` by `classes`.

    Scores are probabilities where the model has them, and else its decision values. Then the
    confidence is the lead of the best class over the second.
    """
    classes = np.asarray(model.classes_).astype(str)
    is_probability = hasattr(model, "predict_proba")
    scores = model.predict_proba(X) if is_probability else np.empty(0)
    # Our kernel models predict their likeliest class, so their rows need evaluating only once.
    if type(model).__module__.startswith("coverleaf.kernel."):
        predicted = classes[scores.argmax(axis=1)]
    else:
        predicted = np.asarray(model.predict(X)).astype(str)
    is_chosen = predicted[:, None] == classes
    if is_probability:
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
    """Training rows, each under a fit that did not see it: `cv_rows` are their places.

    Rows that no fold holds out are left out, such as a code book's titles.
    """
    truth = split.y_train.astype(str)
    if not split.folds:
        rows, confidence, predicted = np.zeros(0, int), np.zeros(0), truth[:0]
    elif hasattr(model, "held_out_"):
        rows, confidence = model.held_out_.rows, model.held_out_.confidence
        predicted = model.classes_[model.held_out_.best].astype(str)
    elif hasattr(model, "cv_proba_"):
        rows = np.flatnonzero(~np.isnan(model.cv_proba_[:, 0]))  # it may have learned on a sample
        proba = model.cv_proba_[rows]
        confidence, predicted = proba.max(axis=1), model.classes_[proba.argmax(axis=1)].astype(str)
    else:
        rows = np.sort(np.concatenate([held for _, held in split.folds]))
        confidence, predicted = _refitted(model, split)
        confidence, predicted = confidence[rows], predicted[rows].astype(str)
    return {
        "cv_rows": rows,
        "cv_predicted": predicted,
        "cv_confidence": confidence,
        "cv_correct": predicted == truth[rows],
    }


def _refitted(model: Any, split: Split) -> tuple[np.ndarray, np.ndarray]:
    X, y = getattr(split.X_train, "iloc", split.X_train), split.y_train
    confidence, predicted = np.zeros(len(y)), np.full(len(y), "", dtype=object)
    for train, held in split.folds:
        if len(set(y[train])) < 2:
            continue  # the fold took the other class's only row, so its rows count as mistakes
        twin = clone(model)
        if isinstance(getattr(twin, "cv", None), list):
            twin.set_params(cv=len(split.folds))  # its folds number other rows
        twin.fit(X[train], y[train], **fit_params(split, train))
        said = predict(twin, X[held])
        confidence[held], predicted[held] = said["confidence"], said["predicted"]
    return confidence, predicted
