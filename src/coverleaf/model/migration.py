"""Model files of earlier versions, brought to the form of the latest."""

import hashlib
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from coverleaf.model.near import too_many, usual_share
from coverleaf.model.record import ModelRecord

_FIRST_RECORD = {
    **{"method": str, "file": str, "rows": int, "kind": str, "width": int, "has_names": bool},
    **{"target": str | None, "text": list, "missing": list},
}


def migrate(state: dict[str, Any], version: int) -> dict[str, Any]:
    for step in (_from_version_1, _from_version_2)[version - 1 :]:
        state = step(state)
    return state


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """Add the record of the columns. These files have no checksum, so check what is there."""
    about = state["about"]
    columns = state["features"]["columns"] if about["kind"] == "table" else []
    levels = {column["name"]: column.get("levels") for column in columns}
    numbers = {name: {"low": 0, "high": 0} for name, own in levels.items() if own is None}
    if wrong := [key for key, kind in _FIRST_RECORD.items() if not isinstance(about[key], kind)]:
        raise ValueError(f"its {wrong[0]!r} is not valid")
    if not all(isinstance(name, str) for name in [*about["text"], *about["missing"], *levels]):
        raise ValueError("a name is not text")
    if about["target"] is None and not all(map(str.isdecimal, levels)):
        raise ValueError("it names no target")
    about = about | {"columns": levels, "numbers": numbers}
    return state | {"about": about, "seen": None, "examples": None}


def _from_version_2(state: dict[str, Any]) -> dict[str, Any]:
    about, features, held, seen = (state[k] for k in ("about", "features", "held_out", "seen"))
    record = {each.name: about[each.name] for each in fields(ModelRecord) if each.name in about}
    record["converged"] = bool(state["estimator"]["fitted"].get("converged", True))
    kind = "views" if features and "widths" in features else about["kind"]
    return state | {
        "record": record,
        "features": features and {"kind": kind, "state": features},
        "held_out": {
            "confidence": held["confidence"],
            "correct": held["correct"],
            "curve": [held["lead"], held["chance"]] if "chance" in held else None,
        },
        "seen": None if seen is None else {"digests": seen},
    }


@dataclass(frozen=True)
class SeenAsTyped:
    """The training rows as version 2 knows them: by a digest of each, letter for letter."""

    digests: np.ndarray

    def check(
        self, features: Any, X: Any, extra: pd.DataFrame | None, labels: np.ndarray
    ) -> tuple[np.ndarray, bool]:
        """As `Seen.check`."""
        seen = np.isin(_digests(X, extra), self.digests)
        recurring = int(pd.Series(self.digests).duplicated(keep=False).sum())
        is_leaked = seen.any() and too_many(seen, usual_share(recurring, len(self.digests))[1])
        return seen, bool(is_leaked)


def _digests(X: Any, extra: pd.DataFrame | None) -> np.ndarray:
    if sparse.issparse(X):
        X = sparse.lil_array(X)
        rows = [[*columns, *values] for columns, values in zip(X.rows, X.data, strict=True)]
    else:
        parts = [pd.DataFrame(part).astype(object) for part in (X, extra) if part is not None]
        rows = np.hstack([part.where(part.notna(), "") for part in parts]).tolist()
    spelt = ("\0".join(map(str, row)).encode(errors="replace") for row in rows)
    return np.frombuffer(b"".join(hashlib.sha256(row).digest()[:8] for row in spelt), "<u8")
