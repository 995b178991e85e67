"""An encoder's files: fetching them, choosing the library that runs them, and their checksum."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NoReturn

from coverleaf.checksums import file_checksum
from coverleaf.errors import InputError
from coverleaf.features.encoders import extras
from coverleaf.features.encoders.settings import Settings, first_settings, modules, settings

# One network. The first copy has ONNX weights, and the second has torch's, which can be tuned.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_TUNABLE = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# "best" is ONNX Runtime where it gives what sentence-transformers would, and else torch.
# "first" reads only `first_settings`. A saved model keeps its way, and so its answers.
Way = Literal["best", "torch", "first"]

_ONNX = ("onnx/model.onnx", "model.onnx")
_SETTINGS = ("modules.json", "config*.json", "sentence_*_config.json", "tokenizer*.json")
_VOCABULARIES = ("*_tokens*.json", "vocab.*", "merges.txt", "*.model")


@dataclass(frozen=True)
class Files:
    """An encoder on this machine. Without `onnx`, sentence-transformers runs it."""

    folder: Path
    revision: str | None  # the hub's commit, which outlives updates to the model
    checksum: str
    onnx: tuple[Path, Settings] | None


def is_folder(model: str | Path) -> bool:
    return Path(model).expanduser().is_dir()


def tunable(named: str | Path | bool | None) -> str:
    """The encoder to tune, where `--embeddings` or its config key has this value."""
    is_default = named in (None, True, False, DEFAULT_MODEL)
    return DEFAULT_TUNABLE if is_default else str(named)


def find(model: str | Path, revision: str | None = None, way: Way = "best") -> Files:
    """The encoder's files: those of a folder, or else the hub's, or else those in its cache."""
    name = str(model)
    if is_folder(name):
        return _files(name, way, lambda *_: Path(name).expanduser())
    try:
        return _files(name, way, partial(_download, name, revision))
    except _HubError as error:
        advice = f"`hf download {name} --local-dir FOLDER` elsewhere and give --embeddings FOLDER"
        return _cached(name, revision, way) or error.explain(advice)


def find_again(model: str | Path, revision: str | None, way: Way, checksum: str) -> Files:
    """The very files that `find` once gave. The hub is asked only if its cache lacks them."""
    name = str(model)
    if is_folder(name):
        files = find(name, None, way)
    elif revision is None:
        raise InputError(f"the encoder's folder {name} is gone; give its new place as --encoder")
    elif (cached := _cached(name, revision, way)) and cached.checksum == checksum:
        files = cached
    else:
        try:
            files = _files(name, way, partial(_download, name, revision))
        except _HubError as error:
            error.explain(
                f"`hf download {name} --revision {revision} --local-dir FOLDER` elsewhere and "
                "give --encoder FOLDER"
            )
    if files.checksum != checksum:
        raise InputError(
            f"{name} is not the encoder that this model was fitted with, whose checksum starts "
            f"with {checksum[:12]}; give that encoder's folder as --encoder, or fit again"
        )
    return files


def _files(name: str, way: Way, fetch: Callable[..., Path]) -> Files:
    """`fetch` gives the encoder's folder, with the files that match its patterns in it."""
    folder = fetch()
    revision = None if is_folder(name) else folder.name
    steps = first_settings(folder) if way == "first" else settings(folder)
    weights = None
    if way != "torch" and not steps.beyond:
        fetch(*(f"{file}*" for file in _ONNX))
        weights = _onnx_file(folder)
    if weights:
        extras.require("embeddings", "embeddings need an extra")
        files = [*sorted(weights.parent.glob(f"{weights.name}*")), folder / "tokenizer.json"]
        if not files[-1].is_file():
            raise _no_encoder(name)
    elif way == "torch":
        files = _for_torch(name, folder, fetch, "is tuned, or was fitted on its torch weights")
    else:
        why = f"has {steps.beyond}" if steps.beyond else "has no ONNX weights"
        files = _for_torch(name, folder, fetch, why)
    if way != "first":
        files += _named(folder, _SETTINGS if weights else _SETTINGS + _VOCABULARIES)
    elif not weights:
        files = [*sorted(folder.rglob("*.safetensors")), folder / "tokenizer.json"]
    return Files(folder, revision, _checksum(files), (weights, steps) if weights else None)


def cached_revision(model: str) -> str | None:
    """The commit that the hub's cache holds for a name. The network is not used."""
    folder = None if is_folder(model) else _cached_folder(model, None)
    return folder.name if folder else None


def latest_revision(model: str) -> str:
    """Ask the hub, and leave the answer in its cache."""
    try:
        return _download(model, None).name
    except _HubError as error:
        error.explain(f"`hf download {model} --local-dir FOLDER` elsewhere and name that folder")


def _cached(model: str, revision: str | None, way: Way) -> Files | None:
    """The encoder as the hub's cache has it; None if it lacks a part. The network is not used."""
    folder = _cached_folder(model, revision)
    try:
        return _files(model, way, lambda *_: folder) if folder else None
    except InputError:
        return None


def _cached_folder(model: str, revision: str | None) -> Path | None:
    if not (extras.has("embeddings") or extras.has("encoders")):
        return None
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    for file in ("config.json", "modules.json"):
        with suppress(HFValidationError):
            if isinstance(path := try_to_load_from_cache(model, file, revision=revision), str):
                return Path(path).parent
    return None


def _for_torch(name: str, folder: Path, fetch: Callable[..., Path], why: str) -> list[Path]:
    """Torch's weights. A missing extra is named before a download that could not be used."""
    if is_folder(name) and not _torch_weights(folder):
        raise _no_torch_weights(name, folder, why)
    extras.require("encoders", f"{name} {why}, so it needs a larger extra")
    fetch("*.safetensors", *_VOCABULARIES)
    bare = [path for _, path in modules(folder) if not any((folder / path).glob("*.safetensors"))]
    if bare:
        fetch(*(Path(path, "pytorch_model*.bin").as_posix() for path in bare))
    if not (weights := _torch_weights(folder)):
        raise _no_torch_weights(name, folder, why)
    return weights


class _HubError(Exception):
    """The hub did not give an encoder. Its argument is the encoder's name."""

    def explain(self, advice: str) -> NoReturn:
        raise InputError(
            f"the encoder {self} is no folder here, and could not be fetched from the Hugging Face "
            f"hub ({type(self.__cause__).__name__}). Check the name and the network, or run "
            f"{advice}"
        ) from self.__cause__


def _download(model: str, revision: str | None, *patterns: str) -> Path:
    """The folder in the hub's cache, with the settings and the files that match `patterns`."""
    if not extras.has("encoders"):
        extras.require("embeddings", "embeddings need an extra")
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import disable_progress_bars

    try:
        with disable_progress_bars():
            wanted = ["*.json", *patterns]
            return Path(snapshot_download(model, revision=revision, allow_patterns=wanted))
    except HFValidationError as error:
        raise InputError(f"the encoder {model} is neither a folder nor a hub name") from error
    except Exception as error:  # the hub passes on the errors of whichever HTTP library it uses
        raise _HubError(model) from error


def _onnx_file(folder: Path) -> Path | None:
    return next((folder / name for name in _ONNX if (folder / name).is_file()), None)


def _torch_weights(folder: Path) -> list[Path]:
    weights: list[Path] = []
    for place in _places(folder):
        weights += sorted(place.glob("*.safetensors")) or sorted(place.glob("pytorch_model*.bin"))
    return weights


def _named(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted({file for at in _places(folder) for name in patterns for file in at.glob(name)})


def _places(folder: Path) -> list[Path]:
    """The folders of the encoder's steps. A full download has others, which do not count."""
    inner = [place for _, path in modules(folder) if path for place in (folder / path).glob("**/")]
    return [folder, *sorted(inner)]


def _checksum(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        digest.update(bytes.fromhex(file_checksum(path)))
    return digest.hexdigest()


def _no_encoder(name: str) -> InputError:
    return InputError(
        f"{name} holds no encoder: expected tokenizer.json, and weights as "
        f"{', '.join(_ONNX)} or model.safetensors"
    )


def _no_torch_weights(name: str, folder: Path, why: str) -> InputError:
    if _onnx_file(folder) or (folder / "config.json").is_file():
        return InputError(f"{name} {why}, which needs torch, but it has no model.safetensors")
    return _no_encoder(name)
