"""Model files of earlier versions, brought to the form of the latest. No other code knows them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from math import log
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from coverleaf.equality import paired
from coverleaf.kernel.fitted import unpacked
from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.near import too_many, usual_share
from coverleaf.model.record import ModelRecord
from coverleaf.model.seen import Seen
from coverleaf.rows.keys import shortened
from coverleaf.rows.repeats import count_repeats

Stored = dict[str, Any]
_FIRST_RECORD = {
    **{"method": str, "file": str, "rows": int, "kind": str, "width": int, "has_names": bool},
    **{"target": str | None, "text": list, "missing": list},
}


def migrate(state: Stored, version: int) -> Stored:
    """The state that a file of this version has, as the latest version would have it."""
    for step in (_from_version_1, _from_version_2, _from_version_3)[version - 1 :]:
        state = step(state)
    return state


def restore_seen(state: Stored) -> Any:
    return SeenAsTyped(**state) if "digests" in state else Seen.from_state(state)


def review(model: FittedPipeline, version: int) -> None:
    """Make up for the checks that a model of this version never had."""
    if version == 1:
        _try_out(model)
    if isinstance(model.seen, SeenAsTyped):  # its fit did not look for copies
        model.family.doubt_copies(model.seen.digests)


def _from_version_1(state: Stored) -> Stored:
    """Add the record of the columns. These files have no checksum, so check what is there."""
    about = state["about"]
    columns = state["features"]["columns"] if about["kind"] == "table" else []
    levels = {column["name"]: column.get("levels") for column in columns}
    numbers = {name: {"low": 0, "high": 0} for name, listed in levels.items() if listed is None}
    if wrong := [key for key, kind in _FIRST_RECORD.items() if not isinstance(about[key], kind)]:
        raise ValueError(f"its {wrong[0]!r} is not valid")
    if not all(isinstance(name, str) for name in [*about["text"], *about["missing"], *levels]):
        raise ValueError("a name is not text")
    if about["target"] is None and not all(map(str.isdecimal, levels)):
        raise ValueError("it names no target")
    about = about | {"columns": levels, "numbers": numbers}
    return state | {"about": about, "seen": None, "examples": None}


def _from_version_2(state: Stored) -> Stored:
    about, features, held, seen = (state[k] for k in ("about", "features", "held_out", "seen"))
    record: Stored = {"files": [], "version": "", "date": ""}
    record |= {each.name: about[each.name] for each in fields(ModelRecord) if each.name in about}
    record["converged"] = bool(state["estimator"]["fitted"].get("converged", True))
    kind = "views" if features and "widths" in features else about["kind"]
    features = features and _each_text({"kind": kind, "state": features}, _words)
    if kind == "views" and (encoder := features["state"]["encoder"]):
        features["state"]["encoder"] = {"way": "first", "tuning": None} | encoder
    lift = _kernel if state["class"].startswith("Kernel") else _covering
    return state | {
        "record": record,
        "features": features,
        "estimator": lift(state["estimator"]),
        "held_out": {
            "confidence": held["confidence"],
            "correct": held["correct"],
            "curve": [held["lead"], held["chance"]] if "chance" in held else None,
        },
        "seen": None if seen is None else {"digests": seen},
    }


def _from_version_3(state: Stored) -> Stored:
    """Every term was in clear, unknown ones had no weight, and one temperature calibrated.

    The kernel of neighbours lives on as a term with `landmarks`.
    """

    def in_clear(words: Stored) -> Stored:
        return words | {"terms": [{"terms": terms} for terms in words["terms"]], "unknown_idf": 0}

    estimator = state["estimator"]
    if "temperature" in estimator["fitted"]:
        estimator["calibrator"] = {"temperature": estimator["fitted"]["temperature"]}
    for kernel in estimator["params"].get("kernel"), estimator.get("learned_kernel"):
        for term in kernel if isinstance(kernel, list) else ():
            if term["kind"] == "neighbours":
                term["kind"] = "linear"
    record, features = state["record"], state["features"]
    if features and (encoder := features["state"].get("encoder")):
        encoder["lowercase"] = False
    has_book = any(word.startswith("--code-book") for word in record.get("options", ()))
    return state | {
        "record": record | {"has_book": has_book},
        "features": features and _each_text(features, in_clear),
        "seen": _seen(seen) if (seen := state["seen"]) and "labelled" in seen else seen,
    }


def _seen(seen: Stored) -> Stored:
    """Version 3 kept each row's whole key, in order, and another with its label."""
    modulus, near = 2**62, seen["near"]
    return {
        "keys": shortened(seen["keys"], modulus),
        "book": shortened(seen["book"], modulus),
        "modulus": modulus,
        "digest": f"{paired(seen['labelled'], np.uint64(0)).sum():x}",
        "groups": np.zeros(0, np.uint64),
        "recurring": seen["recurring"],
        "repeats": count_repeats(seen["keys"]),
        "by_nature": seen["by_nature"],
        "near": near | {"parts": shortened(near["parts"], modulus), "modulus": modulus},
    }


def _each_text(features: Stored, change: Callable[[Stored], Stored]) -> Stored:
    """The stored features, with `change` made to the state of every `TextFeatures` in them."""
    kind, state = features["kind"], features["state"]
    if kind == "text":
        state = change(state)
    elif kind == "views":
        columns = [
            [name, holds, change(coding) if holds == "text" else coding]
            for name, holds, coding in state["columns"]
        ]
        state = state | {"words": change(state["words"]), "columns": columns}
    return {"kind": kind, "state": state}


def _words(words: Stored) -> Stored:
    """Version 1 cut words at combining marks, and its recipe `paper` was English always."""
    spelling = {"stemmer": words["language"], "stop_words": [], "marks": False}
    if words["recipe"] == "paper":
        spelling |= {"stemmer": "porter", "stop_words": sorted(ENGLISH_STOP_WORDS)}
    spelling |= {"signs": False, "dots": "unicode"}
    return words | {"spelling": spelling | words.get("spelling", {})}


def _kernel(estimator: Stored) -> Stored:
    if "learned_kernel" not in estimator:
        estimator = _as_sum_of_one_term(estimator)
    expansion, fitted = estimator["expansion"], {"endings": []} | estimator["fitted"]
    if expansion.get("factor") is not None:
        expansion = _multiplied_out(expansion)
    if kept := fitted.get("classes_kept"):
        fitted["endings"] = [*fitted["endings"], f"Coefficients are rounded to {kept} classes"]
    return estimator | {"expansion": expansion, "fitted": fitted}


def _as_sum_of_one_term(estimator: Stored) -> Stored:
    """The centres of an RBF kernel may be landmarks, so they are not taken for training rows."""
    kind, old, fitted = estimator["params"]["kernel"], estimator["expansion"], estimator["fitted"]
    term = {"kind": kind, "name": kind, "columns": None, "weight": 1.0}
    if kind == "rbf":
        term["width"] = fitted["width"]
    part = {"name": kind, "columns": None, "weight": 1.0}
    part |= {key: old[key] for key in ("width", "centres", "origin", "coef")}
    shared = part.pop("coef") if kind == "linear" and old["centres"] is not None else None
    return estimator | {
        "learned_kernel": [term],
        "expansion": {"parts": [part], "coef": shared, "intercept": old["intercept"]},
        "fitted": fitted | {"term_shares": {kind: 1.0}},
    }


def _multiplied_out(expansion: Stored) -> Stored:
    """Large models kept sparse coefficients, which were yet to be multiplied by L Lᵀ."""
    factor = unpacked(expansion["factor"])

    def whole(holder: Stored) -> Stored:
        if holder["coef"] is None:
            return holder
        coef = unpacked(holder["coef"]).astype(np.float64) @ factor @ factor.T
        return holder | {"coef": coef.toarray() if sparse.issparse(coef) else coef}

    return whole(expansion) | {"parts": list(map(whole, expansion["parts"]))}


def _covering(estimator: Stored) -> Stored:
    """Whether rows had weights was not saved, so they are taken to have had them."""
    fitted = estimator["fitted"]
    if "rule" in fitted and "by_class" not in fitted:
        has_costs = estimator["params"].get("class_weight")
        costs = None if has_costs else np.ones(len(estimator["classes"]))
        fitted = _with_gaps_priced(fitted) | {"flags": [], "respelled": [], "costs": costs}
    return {"weighted": True} | estimator | {"fitted": {"by_class": None} | fitted}


def _with_gaps_priced(fitted: Stored) -> Stored:
    """Six tests for gaps, of two columns or with one outcome, had no price in a rule's bound.

    They share the two priors that are unused.
    """
    tests = [test for line in fitted["rule"]["lines"] for test in line if test["kind"] == "gap"]
    odd = sum(len(test["columns"]) > 1 or test["negated"] == test["gaps"] for test in tests)
    proofs = dict(fitted["evidence"])
    paid = proofs["compression"]
    proofs["compression"] = paid | {"cost": paid["cost"] + odd * log(6 / 2)}
    return fitted | {"evidence": list(proofs.items())}


def _try_out(model: FittedPipeline) -> None:
    """A file of version 1 has no checksum, so check that its parts fit together."""
    record, family, held = model.record, model.family, model.held_out
    if not all(isinstance(name, str) for name in model.estimator.classes_):
        raise ValueError("a name is not text")
    family.describe(None)
    blank = pd.DataFrame({name: [np.nan] for name in record.columns}) if record.columns else [""]
    with np.errstate(all="ignore"):
        is_sparse = record.kind == "vectors"
        X = np.zeros((1, record.width)) if is_sparse else model.features.transform(blank)
        said = family.predict(X)
    classes = said["classes"]
    if not np.isfinite(said["scores"]).all() or said["scores"].shape != (1, len(set(classes))):
        raise ValueError("its scores do not fit its classes")
    if model.taxonomy is not None:
        model.taxonomy.leaves(classes)
    if (held.curve is None) != family.has_probabilities:
        raise ValueError("its confidence does not fit its estimator")
    pairs = [[held.confidence, held.correct], *([held.curve] if held.curve else [])]
    if any(a.shape != b.shape or a.ndim != 1 for a, b in pairs):
        raise ValueError("its held-out results differ in length")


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

    def likeness(self, features: Any, X: Any, extra: pd.DataFrame | None) -> np.ndarray:
        """As `Seen.likeness`."""
        return 2 * np.isin(_digests(X, extra), self.digests)

    def seen_groups(self, groups: np.ndarray) -> np.ndarray:
        """None are known."""
        return np.zeros(len(groups), bool)


def _digests(X: Any, extra: pd.DataFrame | None) -> np.ndarray:
    if sparse.issparse(X):
        X = sparse.lil_array(X)
        rows = [[*columns, *values] for columns, values in zip(X.rows, X.data, strict=True)]
    else:
        parts = [pd.DataFrame(part).astype(object) for part in (X, extra) if part is not None]
        rows = np.hstack([part.where(part.notna(), "") for part in parts]).tolist()
    spelt = ("\0".join(map(str, row)).encode(errors="replace") for row in rows)
    return np.frombuffer(b"".join(hashlib.sha256(row).digest()[:8] for row in spelt), "<u8")
