"""The threshold that an evaluation's folder certifies, for one model, level and restriction."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from coverleaf.checksums import file_checksum
from coverleaf.errors import InputError


@dataclass(frozen=True)
class Certificate:
    """With probability 1 - `delta`, new rows at or above `threshold` reach `accuracy`."""

    folder: Path
    threshold: float  # infinite if none could be certified, so that every row is reviewed
    accuracy: float
    delta: float


def read_certificate(
    path: Path, model_id: str, level: int | None, allowed: Path | None
) -> Certificate:
    """From a folder of `coverleaf evaluate`, or its scores.json, if it speaks of these answers."""
    file = path / "scores.json" if path.is_dir() else path
    try:
        scores = json.loads(file.read_bytes())
        its_model, its_level, its_allowed = scores["model_id"], scores["level"], scores["allowed"]
        threshold, accuracy, delta = scores["threshold"], scores["target_accuracy"], scores["delta"]
    except (OSError, ValueError, KeyError, TypeError) as why:
        raise InputError(
            f"--threshold {path} is neither a confidence from 0 to 1 nor a folder that "
            "`coverleaf evaluate` wrote"
        ) from why
    again = "run `coverleaf evaluate --accuracy P`"
    if its_model != model_id:
        raise InputError(
            f"{path} is of the model {its_model}, and this one is {model_id}; {again} on this one"
        )
    if accuracy is None:
        raise InputError(f"{path} certifies no threshold; {again}")
    if its_level != level:
        cure = f"give --level {its_level}" if its_level else "leave out --level"
        raise InputError(f"{path} is of answers at another level; {cure}, or {again} at this one")
    if (its_allowed and its_allowed["sha256"]) != (allowed and file_checksum(allowed)):
        cure = (
            f"give --allowed {its_allowed['name']}, as it was then"
            if its_allowed
            else "leave out --allowed"
        )
        raise InputError(f"{path} is of answers among other codes; {cure}, or {again} with these")
    return Certificate(path, math.inf if threshold is None else threshold, accuracy, delta)
