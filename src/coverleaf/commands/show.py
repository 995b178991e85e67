"""`show`: a saved model's rules and bound, or its kernel and tree."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from coverleaf.commands.training import show_field, some
from coverleaf.datasets.columns import Number, TableFeatures
from coverleaf.pipeline.model import Model
from coverleaf.pipeline.thresholds import threshold_for
from coverleaf.taxonomy import Taxonomy


def show(args: Namespace) -> None:
    model = Model.load(args.model)
    about, estimator, features = model.about, model.estimator, model.features
    show_field("Method", f"{about['method']} ({type(estimator).__name__})")
    show_field("Fitted on", f"{about['rows']:,} rows of {about['file']}")
    show_field("Target", f"{about['target'] or 'label'}: {some(estimator.classes_.tolist(), 10)}")
    if isinstance(features, TableFeatures):
        show_field("Columns", some(column.name for column in features.columns_))
    elif features is not None:
        terms = f"{about['width']:,} terms of the recipe {features.recipe!r}"
        show_field("Text", f"{some(about['text'])}, as {terms}")
    show_field("Held out", held_out_summary(model))
    print()
    if isinstance(features, TableFeatures) and hasattr(estimator, "rules"):
        print("\n".join(_rules(model, features)))
    else:
        print(estimator.describe())
    if model.taxonomy is not None:
        print("\n" + "\n".join(_outline(model.taxonomy, args.depth)))


def held_out_summary(model: Model) -> str:
    confidence, correct = model.held_out["confidence"], model.held_out["correct"]
    coded = [(confidence >= threshold_for(confidence, correct, aim)).mean() for aim in (0.9, 0.95)]
    return (
        f"{correct.mean():.1%} of rows right in cross-validation; "
        f"{coded[0]:.0%} need no review for 90% accuracy, {coded[1]:.0%} for 95%"
    )


def _rules(model: Model, features: TableFeatures) -> Iterator[str]:
    centres, names = model.about["centres"], features.get_feature_names_out().tolist()
    yield model.estimator.rules(names, describe_row=lambda row: centres[str(row)])
    numbers = [column for column in features.columns_ if isinstance(column, Number)]
    if features.fitted_on_rows_:
        yield "For a guarantee, state every numeric column's range with --range COL=LOW:HIGH."
    elif model.estimator.risk_bounds() and any(column.fill_is_learned for column in numbers):
        yield "The guarantee covers rows with no gap in a numeric column, like the training rows."
    if units := [f"{column.name} {column.unit:.4g}" for column in numbers if column.unit != 1]:
        yield f"Distances divide each column by its unit: {some(units)}."


def _outline(tree: Taxonomy, depth: int) -> Iterator[str]:
    children = defaultdict(list)
    for node in range(1, tree.n_nodes):
        children[tree.parent[node]].append(node)
    leaves = np.array([not children[node] for node in range(tree.n_nodes)], dtype=int)
    for node in range(tree.n_nodes - 1, 0, -1):
        leaves[tree.parent[node]] += leaves[node]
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
