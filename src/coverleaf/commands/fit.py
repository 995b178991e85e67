"""`fit`: learn a whole pipeline from all of a table's rows, and save it."""

from argparse import Namespace

from coverleaf.bench.planning.config import checked, load, require
from coverleaf.commands import training
from coverleaf.commands.output import check_table_destination, write_rows
from coverleaf.commands.show import held_out_summary
from coverleaf.commands.training import show_field
from coverleaf.datasets.dataset import Dataset
from coverleaf.datasets.tables.libsvm import is_libsvm
from coverleaf.errors import InputError
from coverleaf.files import check_destination
from coverleaf.pipeline.archive import is_archive
from coverleaf.pipeline.model import ESTIMATORS
from coverleaf.pipeline.records import provenance
from coverleaf.pipeline.specs import FeatureSpec, MethodSpec
from coverleaf.pipeline.suspects import find_suspects
from coverleaf.pipeline.train import train


def fit(args: Namespace) -> None:
    inputs = [path for path in training.input_files(args) if path]
    check_destination(args.out, inputs, is_archive)
    if args.suspects:
        check_table_destination(args.suspects, inputs, "--suspects")
        if args.suspects.resolve() == args.out.resolve():
            raise InputError("--suspects and --out name one file")
        if not args.tables:
            raise InputError("--suspects needs a table of coded rows")
    data = training.read(args)
    name, method = _method(args, data)
    features = FeatureSpec.from_config(training.feature_options(args, data))
    about = {
        "method": name,
        "file": ", ".join(file.name for file in args.tables or [args.code_book]),
        "target": None if args.tables and is_libsvm(args.tables[0]) else args.target,
        "text": args.text,
        "levels": args.levels,
        "groups": args.groups,
        "missing": args.missing,
        "has_names": bool(args.names or args.names_file or args.code_book),
    } | provenance(data, inputs, args.words[1:])
    model, held = train(data, features, method, about, args.seed, show_field, args.keep_examples)
    model.save(args.out)
    show_field("Held out", held_out_summary(model))
    show_field("Saved", str(args.out))
    if args.suspects:
        found = find_suspects(model, data, held)
        training.warn(write_rows([list(found), *found.to_numpy().tolist()], args.suspects, False))
        judged = f", of the {len(held):,} that were held out," * (len(held) < len(data.y))
        show_field("Suspects", f"{len(found):,} rows{judged} in {args.suspects}")
    if data.kind == "text" and not features.embeddings:
        show_field("Hint", "--embeddings adds the texts' meaning, which often helps.")


def _method(args: Namespace, data: Dataset) -> tuple[str, MethodSpec]:
    methods = checked(load(args.configfile))["methods"]
    ours = {f"coverleaf.{name}" for name in ESTIMATORS}
    savable = [name for name, method in methods.items() if method.get("make") in ours]
    linear = "hierarchical" if training.has_hierarchy(data) else "flat"
    name = args.method or ("kernel-logistic" if data.kind == "table" else linear)
    if name in methods and name not in savable:
        raise InputError(f"only Coverleaf's own estimators can be saved; {name} is for `compare`")
    require([name], savable, "there is no method")
    if data.kind != "table" and "KernelLogistic" not in methods[name]["make"]:
        raise InputError(f"{name} needs a table; for text or sparse rows use flat or hierarchical")
    if name == "hierarchical" and data.taxonomy is None:
        raise InputError("hierarchical needs --code-book, --prefix-codes, --levels or --parents")
    if args.keep_examples and "KernelLogistic" not in methods[name]["make"]:
        raise InputError(f"{name} explains by its rules, and has no use for --keep-examples")
    method = MethodSpec.from_config(methods[name])
    if method.raw and (args.scale or args.range):
        raise InputError(f"{name} takes the columns as they are, and needs no --scale or --range")
    return name, method
