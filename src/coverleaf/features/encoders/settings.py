"""What an encoder's folder says about how to run it, read as sentence-transformers reads it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coverleaf.errors import InputError

# In the order in which sentence-transformers joins them, by the keys of its older files.
POOLINGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_PLAIN_TRANSFORMER = {
    "transformer_task": "feature-extraction",
    "modality_config": {"text": {"method": "forward", "method_output_name": "last_hidden_state"}},
    "module_output_name": "token_embeddings",
}
# These number their positions from 2.
_ROBERTAS = ("roberta", "xlm-roberta", "camembert", "mpnet")
_USUAL_LIMIT = 256


@dataclass(frozen=True)
class Settings:
    """The steps around an ONNX network. `beyond` names a further one, which only torch can run."""

    max_tokens: int
    pooling: tuple[str, ...] = ("mean",)
    prompt: str = ""
    lower_case: bool = False
    cut_side: str = "right"
    first_position: int = 0
    dimensions: int | None = None
    beyond: str = ""


def read(folder: Path, name: str, default: Any = None) -> Any:
    """A JSON file's content. A file that is not there says nothing."""
    if not (folder / name).is_file():
        return {} if default is None else default
    try:
        return json.loads((folder / name).read_bytes())
    except ValueError as error:
        raise InputError(f"the encoder's file {folder / name} is damaged: {error}") from error


def modules(folder: Path) -> list[tuple[str, str]]:
    """Each step's class and subfolder. Those of sentence-transformers go by their bare names."""
    listed = [(step["type"], step["path"]) for step in read(folder, "modules.json", [])]
    return [
        (kind.rpartition(".")[2] if kind.startswith("sentence_transformers.") else kind, path)
        for kind, path in listed or [("Transformer", ""), ("Pooling", "1_Pooling")]
    ]


def settings(folder: Path) -> Settings:
    steps = modules(folder)
    named = sorted(file.name for file in folder.glob("sentence_*_config.json"))
    transformer = read(folder, named[0]) if named else {}
    network, tokenizer = read(folder, "config.json"), read(folder, "tokenizer_config.json")
    whole = read(folder, "config_sentence_transformers.json")
    pooling = read(folder / dict(steps).get("Pooling", "1_Pooling"), "config.json")
    prompt = (whole.get("prompts") or {}).get(whole.get("default_prompt_name")) or ""
    modes = _modes(pooling, network)

    known = {"max_seq_length", "do_lower_case"}
    beyond = [
        f"a {kind} module"
        for place, (kind, path) in enumerate(steps)
        if (place, kind, path) != (0, "Transformer", "")
        and (place, kind) != (1, "Pooling")
        and (place < 2 or kind != "Normalize")
    ]
    beyond += [
        f"the setting {key}"
        for key, value in transformer.items()
        if value and key not in known and value != _PLAIN_TRANSFORMER.get(key)
    ]
    beyond += [f"{mode} pooling" for mode in modes if mode not in POOLINGS.values()]
    if prompt and not pooling.get("include_prompt", True):
        beyond.append("a prompt that its pooling leaves out")

    limits = tokenizer.get("model_max_length"), network.get("max_position_embeddings")
    stated = [int(limit) for limit in limits if limit and 0 < limit < 1e9]  # 1e30 means none
    return Settings(
        max_tokens=transformer.get("max_seq_length") or min(stated, default=_USUAL_LIMIT),
        pooling=modes,
        prompt=prompt,
        lower_case=bool(transformer.get("do_lower_case")),
        cut_side=tokenizer.get("truncation_side", "right"),
        first_position=2 if network.get("model_type") in _ROBERTAS else 0,
        dimensions=whole.get("truncate_dim"),
        beyond=beyond[0] if beyond else "",
    )


def first_settings(folder: Path) -> Settings:
    """Only the limit of tokens and the choice of two poolings, whatever else the folder says."""
    pooling = read(folder, "1_Pooling/config.json")
    is_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    limit = read(folder, "sentence_bert_config.json").get("max_seq_length") or _USUAL_LIMIT
    return Settings(limit, ("cls" if is_first else "mean",))


def _modes(pooling: dict[str, Any], network: dict[str, Any]) -> tuple[str, ...]:
    if named := pooling.get("pooling_mode"):
        return (named,) if isinstance(named, str) else tuple(named)
    if pooling:
        return tuple(mode for key, mode in POOLINGS.items() if pooling.get(key)) or ("mean",)
    is_causal = (network.get("architectures") or [""])[0].endswith("ForCausalLM")
    return ("lasttoken" if is_causal and network.get("is_causal", True) else "mean",)
