"""The model that `coverleaf fit` saves and `coverleaf.load` opens."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import coverleaf
from coverleaf.checksums import file_checksum
from coverleaf.errors import InputError
from coverleaf.features.columns import TableFeatures
from coverleaf.features.views import TextViews
from coverleaf.features.words import TextFeatures
from coverleaf.frames import as_pandas
from coverleaf.model.allowed import Allowed
from coverleaf.model.archive import damaged, read_archive, write_archive
from coverleaf.model.estimate import Estimate
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.migration import migrate, restore_seen, review
from coverleaf.model.predicting import Asked, added_columns
from coverleaf.model.record import ModelRecord
from coverleaf.model.rows import frame_rows
from coverleaf.taxonomy import Taxonomy

# A file names its classes, and only these names are ever looked up.
ESTIMATORS = (
    *("SetCoveringMachine", "SetCoveringMachineCV", "PacBayesSCM", "PacBayesSCMCV"),
    *("KernelLogistic", "KernelLogisticCV", "RuleMachineCV"),
)
FEATURES: dict[str, Any] = {"table": TableFeatures, "text": TextFeatures, "views": TextViews}


class Model(FittedPipeline):
    """A fitted pipeline that predicts for a data frame, and has a file."""

    def predict(
        self,
        frame: pd.DataFrame | str | Sequence[Any] | Mapping[str, Any],
        top: int | None = None,
        back_off: float | None = None,
        *,
        accuracy: float | None = None,
        threshold: float | None = None,
        explain: bool = False,
        model_id: bool = False,
        text: str | Sequence[str] = (),
        level: int | None = None,
        allowed: str | Path | pd.DataFrame | None = None,
        audit: float | None = None,
        seed: int | None = None,
    ) -> pd.DataFrame:
        """The columns that `coverleaf predict` adds with these options, on the index of `frame`.

        In place of a data frame it takes a text, a dict of one row or of columns, or a list of
        texts or of rows. Those of polars and Arrow will do too. With no `seed`, each call draws its
        audit afresh.
        """
        asked = Asked(top, back_off, accuracy, threshold, explain, model_id, level, audit, seed)
        restriction = None if allowed is None else Allowed.read(as_pandas(allowed), self)
        asked.check(self, restriction)
        frame, text = _as_frame(self, frame, [text] if isinstance(text, str) else text)
        rows = frame_rows(self.reading(text), frame, restriction)
        added, notes = added_columns(self, rows, asked)
        for note in [*rows.notes, *notes]:
            warnings.warn(note, stacklevel=2)
        return added.set_axis(frame.index)

    def save(self, path: Path) -> None:
        kind = {made_by: name for name, made_by in FEATURES.items()}.get(type(self.features))
        # The labels would tell how few rows a code has.
        held_out = replace(self.held_out, label=None) if self.record.compact else self.held_out
        state = {
            "record": asdict(self.record),
            "features": kind and {"kind": kind, "state": self.features._to_state()},
            "class": type(self.estimator).__name__,
            "estimator": self.estimator._to_state(),
            "taxonomy": None if self.taxonomy is None else self.taxonomy._to_state(),
            "held_out": asdict(held_out),
            "seen": None if self.seen is None else asdict(self.seen),
            "examples": self.examples,
        }
        write_archive(path, state)

    @classmethod
    def load(cls, path: Path) -> Model:
        """A part that is null, or a field that is absent, is one that this model does without."""
        state, version = read_archive(path)
        try:
            if state["class"] not in ESTIMATORS:
                raise ValueError(f"unknown estimator {state['class']!r}")
            state = migrate(state, version)
            features, tree, seen = state["features"], state["taxonomy"], state["seen"]
            model = cls(
                ModelRecord.from_state(state["record"]),
                features and FEATURES[features["kind"]]._from_state(features["state"]),
                getattr(coverleaf, state["class"])._from_state(state["estimator"]),
                None if tree is None else Taxonomy._from_state(tree),
                Estimate(**state["held_out"]),
                seen and restore_seen(seen),
                state["examples"],
                file_checksum(path)[:12],
            )
            review(model, version)
            return model
        except MemoryError:
            raise
        except Exception as why:  # parts that do not fit can fail in any library's own way
            raise damaged(path, why) from why

    def __repr__(self) -> str:
        return f"<Coverleaf model {self.id}: {self.record.method} on {self.record.file}>"


def load(path: str | Path, encoder: str | Path | None = None) -> Model:
    """Open a file that `coverleaf fit` wrote. Its `predict` takes texts or rows.

    `encoder` is the folder of the model's encoder, if that has moved.
    """
    model = Model.load(Path(path))
    if encoder is not None:
        if model.encoder is None:
            raise InputError(f"{path} has no encoder, and so no use for the folder {encoder}")
        model.encoder.move_to(encoder)
    return model


def _as_frame(model: Model, rows: Any, text: Sequence[str]) -> tuple[pd.DataFrame, Sequence[str]]:
    """The rows as a data frame, and the columns that have their text, if not the usual ones."""
    rows = as_pandas(rows)
    if isinstance(rows, pd.DataFrame):
        return rows, text
    if isinstance(rows, Mapping):
        rows = {name: as_pandas(cells) for name, cells in rows.items()}
        has_columns = any(map(pd.api.types.is_list_like, rows.values()))
        try:
            return pd.DataFrame(rows if has_columns else [rows]), text
        except (TypeError, ValueError) as why:
            raise InputError(f"the dict is neither one row nor a table's columns: {why}") from why
    rows = [rows] if isinstance(rows, str) else rows
    if not isinstance(rows, list | tuple | pd.Series | np.ndarray):
        raise InputError(f"expected a data frame, a dict, a list or a text, not {rows!r:.40}")
    if all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(list(map(dict, rows))), text
    if not model.is_text or model.record.columns or any(map(pd.api.types.is_list_like, rows)):
        columns = ", ".join([*model.record.text, *model.record.columns])
        raise InputError(f"expected a dict or a data frame with named columns: {columns}")
    return pd.DataFrame({"text": rows}), ["text"]
