"""`show`: a saved model's record, and its rules and bound or its kernel and tree."""

import shlex
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from coverleaf.commands.estimates import held_out_fields
from coverleaf.commands.training import show_field, some, warn
from coverleaf.model.disclosure import disclosure
from coverleaf.model.saved import Model
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.sweeps import sum_up


def show(args: Namespace) -> None:
    model = Model.load(args.model)
    record, estimator, features = model.record, model.estimator, model.features
    show_field("Method", f"{record.method} ({type(estimator).__name__})")
    source = f"{record.rows:,} rows" if record.rows else "the titles"
    show_field("Fitted on", f"{source} of {record.file}")
    show_field("Target", f"{record.target or 'label'}: {some(estimator.classes_.tolist(), 10)}")
    if (words := model.words) is not None:
        terms = f"{sum(map(len, words.terms_)):,} terms of the recipe {words.recipe!r}"
        show_field("Text", f"{some(record.text) or 'any column'}, as {terms}")
        if (encoder := model.encoder) is not None:
            show_field("Meaning", f"from the encoder {encoder.model}")
            show_field("Tuning", str(encoder.tuning_ or ""))
    show_field("Columns", some(record.columns))
    for name, sentence in held_out_fields(model).items():
        show_field(name, sentence)
    show_field("File holds", disclosure(model))
    print("\n".join(_record(model)), end="\n\n")
    print(model.family.describe(features))
    if model.taxonomy is not None:
        print("\n" + "\n".join(_outline(model.taxonomy, args.depth)))
    warn([model.failure] if model.failure else [])
    warn(model.outcomes.doubts() if model.outcomes else [])


def _record(model: Model) -> Iterator[str]:
    """These lines are not wrapped, so that a checksum or the options can be copied."""
    record = model.record
    yield f"Id:         {model.id}"
    if not record.files:
        return
    yield f"Made:       {record.date}, by Coverleaf {record.version}"
    yield f"Options:    {shlex.join(record.options)}"
    for file in record.files:
        rows = "" if file.rows is None else f", {file.rows:,} rows"
        yield f"File:       {file.name}{rows}, SHA-256 {file.sha256}"
    if (encoder := model.encoder) is not None:
        revision = f"revision {encoder.revision_}, " if encoder.revision_ else ""
        yield f"Encoder:    {revision}checksum {encoder.checksum_}"
    if model.examples is not None:
        yield f"Examples:   {len(model.examples):,} training rows are stored, to explain by"


def _outline(tree: Taxonomy, depth: int) -> Iterator[str]:
    children = defaultdict(list)
    for node in range(1, tree.n_nodes):
        children[tree.parent[node]].append(node)
    is_leaf = np.array([not children[node] for node in range(tree.n_nodes)])
    leaves = sum_up(tree.parent, is_leaf).astype(int)
    deepest = tree.depth.max()
    more = f" (--depth {deepest} shows all)" if deepest > depth else ""
    yield f"Tree of {leaves[0]:,} classes and depth {deepest}{more}:"
    waiting = children[0][::-1]
    while waiting:
        node = waiting.pop()
        words = dict.fromkeys([tree.code(node), tree.name(node)])
        size = f" [{leaves[node]}]" if children[node] else ""
        yield "  " * tree.depth[node] + " ".join(words) + size
        if tree.depth[node] < depth:
            waiting += children[node][::-1]
