"""A fitted pipeline, from a table's columns to predictions, and its file."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import coverleaf
from coverleaf.errors import InputError
from coverleaf.features.columns import Number, TableFeatures
from coverleaf.features.views import TextViews
from coverleaf.features.words import TextFeatures
from coverleaf.pipeline import predictions
from coverleaf.pipeline.answers import Asked, answer
from coverleaf.pipeline.archive import damaged, read_archive, write_archive
from coverleaf.pipeline.records import checksum
from coverleaf.pipeline.rows import frame_rows
from coverleaf.taxonomy import Taxonomy

# A file names its classes, and only these names are ever looked up.
ESTIMATORS = (
    *("SetCoveringMachine", "SetCoveringMachineCV", "PacBayesSCM", "PacBayesSCMCV"),
    *("KernelLogistic", "KernelLogisticCV", "RuleMachineCV"),
)
FEATURES: dict[str, Any] = {"table": TableFeatures, "text": TextFeatures, "views": TextViews}
_ABOUT = {
    **{"method": str, "file": str, "rows": int, "kind": str, "width": int, "has_names": bool},
    **{"target": str | None, "text": list, "missing": list},
}


@dataclass(frozen=True, repr=False)
class Model:
    """What `coverleaf fit` saves. docs/models.md describes each part of its file.

    `about` is plain JSON: how the training files were read, and the record that `show` prints.
    `held_out` has the cross-validated `confidence` and `correct` of training rows. For an
    estimator without probabilities it also has `lead` and `chance`, a rising curve from the lead of
    the best class's score to the share of such held-out rows that were right.
    """

    about: dict[str, Any]
    features: Any  # None for sparse libsvm rows, and for an estimator that takes the raw table
    estimator: Any
    taxonomy: Taxonomy | None
    held_out: dict[str, np.ndarray]
    seen: np.ndarray | None = None  # a digest of each training row
    examples: list[str] | None = None  # each training row's label and text, if asked for
    id: str = field(default="", compare=False)  # the start of the file's SHA-256

    def predict(
        self,
        frame: pd.DataFrame,
        top: int | None = None,
        back_off: float | None = None,
        *,
        accuracy: float | None = None,
        threshold: float | None = None,
        explain: bool = False,
        model_id: bool = False,
        text: str | Sequence[str] = (),
    ) -> pd.DataFrame:
        """The columns that `coverleaf predict` adds with these options, on the index of `frame`."""
        asked = Asked(top, back_off, accuracy, threshold, explain, model_id)
        asked.check(self)
        rows = frame_rows(self.reading([text] if isinstance(text, str) else text), frame)
        added, notes = answer(self, rows, asked)
        for note in [*rows.notes, *notes]:
            warnings.warn(note, stacklevel=2)
        return added.set_axis(frame.index)

    def save(self, path: Path) -> None:
        state = {
            "about": self.about,
            "features": None if self.features is None else self.features._to_state(),
            "class": type(self.estimator).__name__,
            "estimator": self.estimator._to_state(),
            "taxonomy": None if self.taxonomy is None else self.taxonomy._to_state(),
            "held_out": self.held_out,
            "seen": self.seen,
            "examples": self.examples,
        }
        write_archive(path, state)

    @classmethod
    def load(cls, path: Path) -> Model:
        state = read_archive(path)
        try:
            if state["class"] not in ESTIMATORS:
                raise ValueError(f"unknown estimator {state['class']!r}")
            about, features, tree = state["about"], state["features"], state["taxonomy"]
            kind = "views" if features and "widths" in features else about["kind"]
            model = cls(
                about,
                None if features is None else FEATURES[kind]._from_state(features),
                getattr(coverleaf, state["class"])._from_state(state["estimator"]),
                None if tree is None else Taxonomy._from_state(tree),
                state["held_out"],
                state.get("seen"),
                state.get("examples"),
                checksum(path)[:12],
            )
            if "seen" not in state:
                _complete_version_1(model)
            return model
        except MemoryError:
            raise
        except Exception as why:  # parts that do not fit can fail in any library's own way
            raise damaged(path, why) from why

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    @property
    def words(self) -> TextFeatures | None:
        return getattr(self.features, "words_", self.features) if self.is_text else None

    @property
    def is_text(self) -> bool:
        return self.about["kind"] == "text"

    def reading(self, text: Sequence[str]) -> Model:
        """This model, taking its text from other columns than in training, if any are named."""
        if text and not self.is_text:
            raise InputError("--text applies to a model of text, which this is not")
        return replace(self, about=self.about | {"text": list(text)}) if text else self

    def name(self, label: str) -> str:
        """A class's title; empty if it has none."""
        if self.taxonomy is None or not self.about["has_names"]:
            return ""
        return self.taxonomy.name(self.taxonomy.leaves([label])[0])

    def __repr__(self) -> str:
        return f"<Coverleaf model {self.id}: {self.about['method']} on {self.about['file']}>"


def load(path: str | Path) -> Model:
    """Open a file that `coverleaf fit` wrote. Its `predict` takes a data frame."""
    return Model.load(Path(path))


def _complete_version_1(model: Model) -> None:
    """Add the record of the columns. These files have no checksum, so check that the parts fit."""
    about, features, held_out = model.about, model.features, model.held_out
    columns = features.columns_ if about["kind"] == "table" else []
    about["columns"] = {column.name: getattr(column, "levels", None) for column in columns}
    about["numbers"] = {c.name: {"low": 0, "high": 0} for c in columns if isinstance(c, Number)}
    if wrong := [key for key, kind in _ABOUT.items() if not isinstance(about[key], kind)]:
        raise ValueError(f"its {wrong[0]!r} is not valid")
    names = [*about["text"], *about["missing"], *about["columns"], *model.estimator.classes_]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("a name is not text")
    if about["target"] is None and not all(map(str.isdecimal, about["columns"])):
        raise ValueError("it names no target")
    getattr(model.estimator, "describe" if model.has_probabilities else "rules")()
    blank = pd.DataFrame({column.name: [np.nan] for column in columns}) if columns else [""]
    with np.errstate(all="ignore"):
        X = (
            np.zeros((1, about["width"]))
            if about["kind"] == "vectors"
            else features.transform(blank)
        )
        said = predictions.predict(model.estimator, X)
    classes = said["classes"]
    if not np.isfinite(said["scores"]).all() or said["scores"].shape != (1, len(set(classes))):
        raise ValueError("its scores do not fit its classes")
    if model.taxonomy is not None:
        model.taxonomy.leaves(classes)
    pairs = [("confidence", "correct"), ("lead", "chance")][: 1 if model.has_probabilities else 2]
    if any(held_out[a].shape != held_out[b].shape or held_out[a].ndim != 1 for a, b in pairs):
        raise ValueError("its held-out results differ in length")
