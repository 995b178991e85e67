"""The one description of a table, for the flags, the config and the Python classes.

The entrances differ in two defaults, and both are here, in `FLAGS` and `CONFIG`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, ConfigDict, Field

from coverleaf.config import require, validated
from coverleaf.errors import InputError
from coverleaf.features.encoders.files import MULTILINGUAL_MODEL
from coverleaf.tables.header import name_key
from coverleaf.tables.source import Format

if TYPE_CHECKING:  # planning a run needs a spec, and should not wait for pandas and scikit-learn
    from coverleaf.rows.dataset import Dataset

RECIPES = ("auto", "words", "pairs", "characters", "mixed", "paper")
Scale = Literal["none", "range", "standard"]


class Defaults(NamedTuple):
    scale: Scale  # of a table's numbers
    distinct: bool  # whether equal rows stay on one side of each split and fold


# An analyst's table comes in any units, and may hold copies. The flags and the classes assume so.
FLAGS = Defaults(scale="standard", distinct=True)
# A benchmark follows its paper's protocol, so the config does to the rows only what it states.
CONFIG = Defaults(scale="none", distinct=False)


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, Path | int) and not isinstance(value, bool) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Name = Annotated[str, BeforeValidator(_as_text)]  # of a column, a sheet or a file
Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]

# The keys that say what a model sees of the rows. All others say how to read them.
FEATURE_KEYS = ("features", "language", "embeddings", "tune", "scale", "ranges")


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    """Where a table is, how it was saved, what its columns are, and how they become features.

    Make one with `of`. Each field is a key of a data set in the config, and docs/config.md
    explains them. With no `target`, the files are in the libsvm format.
    """

    __pydantic_config__ = ConfigDict(extra="forbid", validate_by_name=True)

    path: Names = ()
    test: Name | None = None

    target: Name | None = None
    code_separator: str | None = None  # between several codes in a cell of the target
    text: Names = ()
    with_columns: Annotated[Names, Field(alias="with")] = ()
    id: Name | None = None
    weight: Name | None = None
    groups: Name | None = None
    order: Name | None = None
    date_format: str | None = None
    drop: Names = ()
    categorical: Names = ()
    numeric: Names = ()
    as_is: Names = ()  # columns that are right as they stand, whatever they look like

    taxonomy: Literal["prefixes"] | dict[str, Name | Names] | None = None
    names: dict[str, Name] | None = None
    code_book: Name | None = None
    book_sheet: Name | None = None
    book_columns: Names = ()
    extra_codes: Names = ()  # labels that are classes, though the code book lacks them
    inner_codes: Literal["own", "open"] | None = None  # None: the rows are to tell

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    sheet: Name | None = None
    header: int | None = None
    missing: Names = ()
    quotes: Literal["standard", "plain"] | None = None

    features: str = "auto"
    language: str | None = "auto"
    embeddings: bool | Name = False  # an encoder's name or folder; True is the default one
    tune: bool = False
    scale: Scale | None = None  # None until `for_rows` puts in the entrance's default
    ranges: dict[Name, list[Any]] = field(default_factory=dict)  # "" stands for all numbers

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """The spec with these keys, once they make sense together."""
        spec = validated(cls, options)
        if spec.language is not None:
            language = spec.language.lower()
            spec = replace(spec, language=None if language == "none" else language)
        spec._check_tree()
        spec._check_split()
        require([spec.features], RECIPES, "there is no --features recipe")
        return spec._with_encoder_for(spec.language)

    @classmethod
    def config_keys(cls) -> list[str]:
        """The fields, by their names in the config."""
        return [_config_key(each.name) for each in fields(cls)]

    def stated(self) -> dict[str, Any]:
        """The keys that differ from their defaults, from which `of` makes this spec again."""
        default = vars(type(self)())
        changed = {name: value for name, value in vars(self).items() if value != default[name]}
        return {_config_key(name): value for name, value in changed.items()}

    @property
    def form(self) -> Format:
        return Format(**{key.name: getattr(self, key.name) for key in fields(Format)})

    @property
    def has_default_encoder(self) -> bool:
        """Whether it asks for the texts' meaning, and names no encoder."""
        return self.embeddings is True or (self.tune and not self.embeddings)

    @property
    def levels(self) -> list[str]:
        """The columns that give the tree, from the top."""
        return list(_as_list(self._tree_entry("levels") or ()))

    @property
    def parents_file(self) -> str | None:
        return self._tree_entry("parents")

    @property
    def names_file(self) -> str | None:
        return (self.names or {}).get("file")

    @property
    def names_column(self) -> str | None:
        return (self.names or {}).get("column")

    @property
    def book_files(self) -> list[Path]:
        """The files that list codes, not rows."""
        return [Path(file) for file in (self.code_book, self.parents_file, self.names_file) if file]

    def is_as_is(self, column: str) -> bool:
        return name_key(column) in map(name_key, self.as_is)

    def relocated(self, locate: Callable[[str], str]) -> Self:
        """This spec with each of its files at the place that `locate` gives for it."""
        spec = replace(self, path=tuple(map(locate, self.path)))
        if self.test:
            spec = replace(spec, test=locate(self.test))
        if self.code_book:
            spec = replace(spec, code_book=locate(self.code_book))
        if self.parents_file:
            spec = replace(spec, taxonomy={"parents": locate(self.parents_file)})
        if self.names_file:
            spec = replace(spec, names={"file": locate(self.names_file)})
        return spec

    def for_rows(self, data: "Dataset", defaults: Defaults) -> Self:
        """This spec with what depends on the rows settled. Keys that cannot apply are refused."""
        if data.kind != "text":
            for key in ("tune", "embeddings", "language", "features"):
                if key in self.stated():
                    raise InputError(f"--{key} applies to text; name its column with --text")
        if data.kind != "table":
            if self.ranges or self.scale not in (None, "none"):
                raise InputError("--scale and --range apply to tables, not to text or sparse rows")
            spec = self._with_encoder_for(data.language)
            if self.language == "auto" and data.spelling is not None:
                spec = replace(spec, language=data.spelling.stemmer and data.language)
            return spec
        columns = {name_key(column): column for column in data.X}
        ranges = {}
        if "" in self.ranges:
            ranges = {column: list(self.ranges[""]) for column in data.X.select_dtypes("number")}
        for name, limits in self.ranges.items():
            if name:
                ranges[name if name in data.X else columns.get(name_key(name), name)] = limits
        # Columns with a stated range span 0 to 1, so the others should too.
        scale = self.scale or ("range" if ranges else defaults.scale)
        return replace(self, scale=scale, ranges=ranges)

    def _with_encoder_for(self, language: str | None) -> Self:
        """The default encoder reads English alone."""
        if self.has_default_encoder and not is_english(language):
            return replace(self, embeddings=MULTILINGUAL_MODEL)
        return self

    def _tree_entry(self, key: str) -> Any:
        return self.taxonomy.get(key) if isinstance(self.taxonomy, dict) else None

    def _check_tree(self) -> None:
        has_tree = isinstance(self.taxonomy, dict)
        if has_tree and list(self.taxonomy or ()) not in (["levels"], ["parents"]):
            raise InputError("taxonomy must be prefixes, {levels: [COLUMNS]} or {parents: FILE}")
        if self.names is not None and list(self.names) not in (["column"], ["file"]):
            raise InputError("names must be {column: COLUMN} or {file: FILE}")
        if self.code_book and (self.names or has_tree):
            raise InputError(
                "--code-book gives the tree and the names: leave out --levels, --parents, "
                "--names and --names-file"
            )
        if (self.book_sheet or self.book_columns) and not self.book_files:
            raise InputError(
                "--book-sheet and --book-columns apply to --code-book, --names-file or --parents"
            )
        if self.code_separator and (self.levels or not self.target):
            raise InputError("--code-separator needs a --target, and cannot go with --levels")
        if self.extra_codes and not self.code_book:
            raise InputError("--extra-code adds to a --code-book; without one, any label is a code")
        if self.inner_codes and not (self.taxonomy or self.code_book):
            raise InputError(
                "--inner-codes needs --code-book, --prefix-codes, --levels or --parents"
            )

    def _check_split(self) -> None:
        if sum(key is not None for key in (self.test, self.groups, self.order)) > 1:
            raise InputError(
                "give only one of --test, --groups and --order: each decides the split"
            )
        if self.date_format and self.order is None:
            raise InputError("--date-format has no meaning without --order")


def is_english(language: str | None) -> bool:
    """Whether texts count as English, as they do until another language is known."""
    return language in (None, "auto", "english", "porter")


def _config_key(name: str) -> str:
    return "with" if name == "with_columns" else name  # Python keeps the word for itself
