"""The optional libraries behind the encoders, and what to say when one is missing."""

from importlib.util import find_spec

from coverleaf.errors import InputError

_LIBRARIES = {
    "embeddings": ("huggingface_hub", "onnxruntime", "tokenizers"),
    "encoders": ("huggingface_hub", "torch", "sentence_transformers"),
}
_CPU_TORCH = (
    ". Without a GPU, first get torch's small build: "
    "pip install torch --index-url https://download.pytorch.org/whl/cpu"
)


def has(extra: str) -> bool:
    """Whether an extra is installed. Nothing is imported, which for torch takes seconds."""
    return all(map(find_spec, _LIBRARIES[extra]))


def require(extra: str, why: str) -> None:
    if not has(extra):
        raise missing(extra, why)


def require_torch() -> None:
    require("encoders", "tuning the encoder needs torch")


def missing(extra: str, why: str) -> InputError:
    advice = _CPU_TORCH if extra == "encoders" else ""
    return InputError(f"{why}: pip install 'coverleaf[{extra}]'{advice}")
