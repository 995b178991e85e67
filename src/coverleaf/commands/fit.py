"""`fit`: learn a whole pipeline from all of a table's rows, and save it."""

import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from coverleaf.commands import training
from coverleaf.commands.costs import read_costs
from coverleaf.commands.estimates import held_out_fields
from coverleaf.commands.training import show_field
from coverleaf.config import require
from coverleaf.errors import InputError
from coverleaf.files import check_destination, is_model
from coverleaf.model.disclosure import disclosure
from coverleaf.model.record import ModelRecord, column_record, source_files
from coverleaf.model.saved import ESTIMATORS
from coverleaf.model.suspects import find_suspects
from coverleaf.model.train import train
from coverleaf.pipeline.families import family_of
from coverleaf.pipeline.families.base import Savable
from coverleaf.pipeline.families.covering import RuleFamily
from coverleaf.pipeline.methods import default_method, read_methods
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.soft_targets import takes_sets
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.reading.libsvm import is_libsvm
from coverleaf.reading.spec import FLAGS
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.writing import check_table_destination, write_table


def fit(args: Namespace) -> None:
    spec = training.table_spec(args)
    inputs = [*map(Path, spec.path), *spec.book_files, *args.configfile]
    check_destination(args.out, inputs, is_model)
    if args.suspects:
        check_table_destination(args.suspects, inputs, "--suspects")
        if args.suspects.resolve() == args.out.resolve():
            raise InputError("--suspects and --out name one file")
        if not args.tables:
            raise InputError("--suspects needs a table of coded rows")
    data, spec = training.read(spec)
    name, method = _method(args, data)
    spec = replace(spec, tune=method.tune).for_rows(data, FLAGS)
    if not takes_sets(method):
        data = training.with_plain_labels(data, "Tuning" if method.tune else f"The method {name}")
    record = ModelRecord(
        method=name,
        file=", ".join(file.name for file in args.tables or [args.code_book]),
        rows=len(data.y),
        kind=data.kind,
        target=None if args.tables and is_libsvm(args.tables[0]) else args.target,
        text=args.text,
        levels=args.levels,
        code_separator=spec.code_separator,
        has_book=bool(args.code_book),
        id=spec.id,
        groups=args.groups,
        missing=args.missing,
        has_names=bool(args.names or args.names_file or args.code_book),
        weight=args.weight,
        compact=args.compact,
        files=source_files(data, inputs, len(args.tables)),
        options=args.words[1:],
        **column_record(data),
    )
    model, held = train(data, spec, method, record, args.seed, show_field, args.keep_examples)
    if model.failure:
        raise InputError(f"{model.failure} Nothing was saved.")
    model.save(args.out)
    for heading, sentence in held_out_fields(model).items():
        show_field(heading, sentence)
    show_field("Saved", str(args.out))
    show_field("File holds", disclosure(model))
    if args.suspects:
        suspects = find_suspects(model, data, held)
        table = [list(suspects), *suspects.to_numpy().tolist()]
        write_table(table, args.suspects, sheet="suspects")
        judged = f", of the {len(held):,} that were held out," if len(held) < len(data.y) else ""
        show_field("Suspects", f"{len(suspects):,} rows{judged} in {args.suspects}")
    training.warn(model.outcomes.doubts() if model.outcomes else [])
    if data.kind == "text" and not (spec.embeddings or spec.tune):
        show_field("Hint", "--embeddings adds the texts' meaning, which often helps.")
    if isinstance(model.family, RuleFamily):
        print("\n" + model.family.describe(model.features))


def _method(args: Namespace, data: Dataset) -> tuple[str, MethodSpec]:
    methods = read_methods(args.configfile)
    ours = re.compile(rf"coverleaf[\w.]*[.:]({'|'.join(ESTIMATORS)})")
    savable = [name for name, method in methods.items() if ours.fullmatch(method.make or "")]
    name = args.method or default_method(data)
    if name in methods and name not in savable:
        raise InputError(f"only Coverleaf's own estimators can be saved; {name} is for `compare`")
    require([name], savable, "there is no method")
    method = methods[name]
    family = family_of(resolve(method.maker))
    assert issubclass(family, Savable)
    if data.kind != "table" and family.needs_table:
        raise InputError(f"{name} needs a table; for text or sparse rows use flat or hierarchical")
    if name == "hierarchical" and data.taxonomy is None:
        raise InputError("hierarchical needs --code-book, --prefix-codes, --levels or --parents")
    if args.keep_examples and not family.quotes_rows:
        raise InputError(f"{name} explains by its rules, and has no use for --keep-examples")
    method = replace(method, tune=method.tune or args.tune)
    if method.tune and data.kind != "text":
        raise InputError("--tune applies to text; name its column with --text")
    if method.tune and not method.can_follow_tuning:
        raise InputError(f"{name} cannot follow a tuned encoder; use flat or hierarchical")
    if method.raw and (args.scale or args.range):
        raise InputError(f"{name} takes the columns as they are, and needs no --scale or --range")
    if args.compact:
        _check_compact(args, data, method)
    if data.kind == "text" and (method.inputs is not None or method.rows is not None):
        raise InputError(f"{name} takes only some of the inputs or rows, and is for `compare`")
    has_meaning = bool(args.embeddings) or method.tune  # whose terms are linear in any method
    is_rbf = method.params.get("kernel") != "linear" and not has_meaning
    if data.kind != "table" and is_rbf and not args.keep_examples:
        raise InputError(
            f"{name} would have to save the training rows of text or sparse data; use flat or "
            "hierarchical, or allow it with --keep-examples"
        )
    if args.suspects and "held_out_rows" in method.params:  # every row is to be judged
        method = replace(method, params=method.params | {"held_out_rows": None})
    words = args.class_weight
    if not words and isinstance(method.class_weight, dict):  # whose classes need checking too
        words = [f"{label}={cost}" for label, cost in method.class_weight.items()]
    if costs := read_costs(words, data):
        method = replace(method, class_weight=costs)
    return name, method


def _check_compact(args: Namespace, data: Dataset, method: MethodSpec) -> None:
    if data.kind != "text":
        raise InputError("--compact applies to text; name its column with --text")
    if args.keep_examples:
        raise InputError("--compact leaves out rare words, so it cannot go with --keep-examples")
    if method.tune:
        raise InputError(
            "--compact cannot go with --tune, since a tuned encoder may remember its rows; "
            "use --embeddings"
        )
