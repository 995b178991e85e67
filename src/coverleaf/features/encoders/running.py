"""Load an encoder once for all who use it, in a way that threads and forked children can share."""

import os
import threading
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from threadpoolctl import threadpool_info

from coverleaf.errors import InputError
from coverleaf.features.encoders import ON_ONNX, ON_TORCH, extras
from coverleaf.features.encoders.files import Files, Way, find_again

_KEPT = 4  # encoders in memory at once; a server may answer with a few models

# Held while an encoder loads or runs on torch. A fork waits for it, so no child starts midway.
BUSY = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=BUSY.acquire, after_in_parent=BUSY.release, after_in_child=BUSY.release
    )


class Identity(NamedTuple):
    model: str
    revision: str | None
    way: Way
    checksum: str


def shared(identity: Identity, tuning: Any) -> Any:
    """The encoder, with the `weights` of any `tuning`. Only the first call reads its files."""
    with BUSY:
        return _checked_and_loaded(identity, tuning)


@lru_cache(_KEPT)
def _checked_and_loaded(identity: Identity, tuning: Any) -> Any:
    return load(find_again(*identity), tuning.weights if tuning else None)


def load(files: Files, weights: Any = None) -> Any:
    """A new copy of an encoder, on as many threads as `--cores` or threadpoolctl allows."""
    threads = min((pool["num_threads"] for pool in threadpool_info()), default=1)
    try:
        if files.onnx:
            return import_module(ON_ONNX).OnnxEncoder(files.folder, *files.onnx, threads)
        return import_module(ON_TORCH).TorchEncoder(files.folder, threads, weights)
    except ImportError as error:
        extra = "embeddings" if files.onnx else "encoders"
        raise extras.missing(extra, f"the encoder lacks a library ({error})") from error
    except Exception as error:  # the runtimes' errors share no narrower base
        raise InputError(f"the encoder in {files.folder} cannot be loaded: {error}") from error
