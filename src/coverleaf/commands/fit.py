"""`fit`: learn a whole pipeline from all of a table's rows, and save it."""

import zipfile
from argparse import Namespace
from pathlib import Path

from coverleaf.bench.planning.config import checked, load, require
from coverleaf.commands import training
from coverleaf.commands.show import held_out_summary
from coverleaf.datasets.dataset import Dataset
from coverleaf.datasets.tables.libsvm import is_libsvm
from coverleaf.errors import InputError
from coverleaf.files import check_destination
from coverleaf.pipeline.archive import INDEX
from coverleaf.pipeline.model import ESTIMATORS
from coverleaf.pipeline.specs import FeatureSpec, MethodSpec
from coverleaf.pipeline.train import train


def fit(args: Namespace) -> None:
    check_destination(args.out, training.input_files(args), _is_model)
    data = training.read(args)
    name, method = _method(args, data)
    features = FeatureSpec.from_config(training.feature_options(args, data))
    if data.kind == "text" and not features.embeddings:
        training.show_field("Hint", "--embeddings adds the texts' meaning, which often helps.")
    about = {
        "method": name,
        "file": ", ".join(file.name for file in args.tables or [args.code_book]),
        "target": None if args.tables and is_libsvm(args.tables[0]) else args.target,
        "text": args.text,
        "missing": args.missing,
        "has_names": bool(args.names or args.names_file or args.code_book),
    }
    model = train(data, features, method, about, args.seed, training.show_field)
    model.save(args.out)
    training.show_field("Held out", held_out_summary(model))
    training.show_field("Saved", str(args.out))


def _is_model(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return INDEX in archive.namelist()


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
    method = MethodSpec.from_config(methods[name])
    if method.raw and (args.scale or args.range):
        raise InputError(f"{name} takes the columns as they are, and needs no --scale or --range")
    return name, method
