"""Config files: the shipped ones and a user's, read as YAML 1.2 and merged."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from difflib import get_close_matches
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, MappingNode, Node, SafeConstructor, ScalarNode, YAMLError

from coverleaf.errors import InputError
from coverleaf.files import SHIPPED

Config = dict[str, Any]
Validated = TypeVar("Validated")

SHIPPED_CONFIGS = (SHIPPED / "config.yaml", *sorted(SHIPPED.glob("config/*.yaml")))

_SOURCE_KEYS = {"datasets": ("path", "url", "files"), "methods": ("make", "study")}
# The keys of a data set whose values name columns, sheets or cells.
_NAMING_KEYS = (
    *("target", "text", "groups", "order", "drop", "categorical", "numeric", "with", "weight"),
    *("id", "taxonomy", "names", "sheet", "book_sheet", "book_columns", "missing"),
    *("as_is", "extra_codes"),
)


def load(files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None) -> Config:
    """The shipped config, with a user's `files` and then `overrides` merged into it."""
    users: Config = reduce(merged, [*map(read, files), overrides or {}], {})
    config = deepcopy(shipped())
    for part in _SOURCE_KEYS:
        entries = users.get(part)
        if isinstance(entries, dict):
            for name, entry in entries.items():
                if replaces_shipped(part, name, entry):
                    del config[part][name]
    return merged(config, users)


def replaces_shipped(part: str, name: str, entry: Any) -> bool:
    """Whether a user's data set or method has a shipped one's name, but another file or class.

    Such an entry is the user's own, whole, and takes no key from ours.
    """
    ours = shipped()[part].get(name)
    if ours is None or not isinstance(entry, dict):
        return False
    return any(entry[key] != ours.get(key) for key in _SOURCE_KEYS[part] if key in entry)


@cache
def shipped() -> Config:
    """The shipped config alone. It is shared, so take a copy from `load` to change it."""
    return reduce(merged, map(read, SHIPPED_CONFIGS), {})


def read(file: Path) -> Config:
    """The entries of one file."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _NamesAsTyped
    try:
        content = yaml.load(file.read_bytes())
    except (OSError, YAMLError) as error:
        raise InputError(f"Cannot read {file}: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise InputError(f"{file} must hold keys such as `datasets:` or `methods:`.")
    return content


def merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> Config:
    """Mappings are merged key by key, and anything else of `second` replaces that of `first`."""
    config = dict(first)
    for key, value in second.items():
        if isinstance(value, Mapping):
            earlier = config.get(key)
            value = merged(earlier if isinstance(earlier, Mapping) else {}, value)
        config[key] = value
    return config


def require(names: Iterable[Any], known: Iterable[str], complaint: str) -> None:
    """Raise `complaint` for the first of `names` that is not `known`, with the nearest that is."""
    known = list(known)
    for name in names:
        if name not in known:
            near = get_close_matches(str(name), known, n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(known)}."
            raise InputError(f"{complaint} {name!r}. {hint}")


def validated(kind: type[Validated], entries: Mapping[str, Any]) -> Validated:
    """The dataclass `kind` with these fields, or an `InputError` that names the first wrong one."""
    try:
        return _adapter(kind).validate_python(entries)
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
            raise cause from None
        raise InputError(f"{first['loc'][0]}: {first['msg']}, not {first['input']!r}") from None


_adapter: Callable[[type], TypeAdapter] = cache(TypeAdapter)  # far slower to make than to use


class _NamesAsTyped(SafeConstructor):
    """YAML reads 61 and 1.10 as numbers. To name a column or class, each is the text as typed."""

    def construct_document(self, node: Node) -> Any:
        for _, dataset in self._entries(self._entry(node, "datasets")):
            for key in _NAMING_KEYS:
                self._make_text(self._entry(dataset, key))
            for column, _ in self._entries(self._entry(dataset, "ranges")):
                self._make_text(column)
        for _, method in self._entries(self._entry(node, "methods")):
            for label, _ in self._entries(self._entry(method, "class_weight")):
                self._make_text(label)
        return super().construct_document(node)

    def _entries(self, node: Node | None) -> Iterator[tuple[Node, Node]]:
        if isinstance(node, MappingNode):
            self.flatten_mapping(node)  # brings in the entries of `<<`
            yield from node.value

    def _entry(self, node: Node | None, key: str) -> Node | None:
        values = [value for name, value in self._entries(node) if name.value == key]
        return values[-1] if values else None

    def _make_text(self, node: Node | None) -> None:
        if isinstance(node, ScalarNode):
            if node.tag != "tag:yaml.org,2002:null":
                node.tag = "tag:yaml.org,2002:str"
        elif isinstance(node, MappingNode):
            for _, value in node.value:
                self._make_text(value)
        elif node is not None:
            for item in node.value:
                self._make_text(item)
