"""`show`: a saved model's record, and its rules and bound or its kernel and tree."""

import json
import shlex
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from coverleaf.commands.training import show_field, some
from coverleaf.covering.printing import exact
from coverleaf.features.columns import Category, Number, TableFeatures
from coverleaf.pipeline.answers import UNCALIBRATED, estimated_threshold
from coverleaf.pipeline.model import Model
from coverleaf.taxonomy import Taxonomy


def show(args: Namespace) -> None:
    model = Model.load(args.model)
    about, estimator, features = model.about, model.estimator, model.features
    show_field("Method", f"{about['method']} ({type(estimator).__name__})")
    source = f"{about['rows']:,} rows" if about["rows"] else "the titles"
    show_field("Fitted on", f"{source} of {about['file']}")
    show_field("Target", f"{about['target'] or 'label'}: {some(estimator.classes_.tolist(), 10)}")
    if (words := model.words) is not None:
        terms = f"{sum(map(len, words.terms_)):,} terms of the recipe {words.recipe!r}"
        show_field("Text", f"{some(about['text']) or 'any column'}, as {terms}")
        if (encoder := getattr(features, "encoder_", None)) is not None:
            show_field("Meaning", f"from the encoder {encoder.model}")
    show_field("Columns", some(about["columns"]))
    show_field("Held out", held_out_summary(model))
    print("\n".join(_record(model)), end="\n\n")
    if hasattr(estimator, "balls_") and isinstance(features, TableFeatures):
        print("\n".join(_balls(estimator, features)))
    else:
        print(estimator.rules() if hasattr(estimator, "rules") else estimator.describe())
    if model.taxonomy is not None:
        print("\n" + "\n".join(_outline(model.taxonomy, args.depth)))


def held_out_summary(model: Model) -> str:
    correct = model.held_out["correct"]
    if not len(correct):
        return UNCALIBRATED
    coded = [estimated_threshold(model, aim)[1] / len(correct) for aim in (0.9, 0.95)]
    return (
        f"{correct.mean():.1%} of rows right in cross-validation; an estimated "
        f"{coded[0]:.0%} need no review for 90% accuracy, {coded[1]:.0%} for 95%"
    )


def _record(model: Model) -> Iterator[str]:
    """These lines are not wrapped, so that a checksum or the options can be copied."""
    about = model.about
    yield f"Id:         {model.id}"
    if "files" not in about:
        return
    yield f"Made:       {about['date']}, by Coverleaf {about['version']}"
    yield f"Options:    {shlex.join(about['options'])}"
    for file in about["files"]:
        rows = "" if file["rows"] is None else f", {file['rows']:,} rows"
        yield f"File:       {file['name']}{rows}, SHA-256 {file['sha256']}"
    if model.examples is not None:
        yield f"Examples:   {len(model.examples):,} training rows are stored, to explain by"


def _balls(estimator: Any, features: TableFeatures) -> Iterator[str]:
    """The rules, and all else that it takes to apply them to a row in the table's own units."""
    centres = {ball.row: ball.centre for ball in estimator.balls_}
    names = features.get_feature_names_out().tolist()
    yield estimator.rules(names, describe_row=lambda row: _centre(centres[row], features))
    numbers = [column for column in features.columns_ if isinstance(column, Number)]
    if features.fitted_distances_:
        yield "For a guarantee, state every numeric column's range with --range COL=LOW:HIGH."
    elif estimator.risk_bounds() and features.learned_fills():
        yield "The guarantee covers rows with no gap in a numeric column, like the training rows."
    yield "\nDistances are taken over these columns:"
    for number in numbers:
        yield (
            f"  {_quoted(number.name)}: divided by {exact(number.unit)}; "
            f"a gap counts as {exact(number.fill)}"
        )
    for column in features.columns_:
        if isinstance(column, Category):
            levels = ", ".join([*map(_quoted, column.levels), "(other)"])
            yield f"  {_quoted(column.name)}: one column of 0 or 1 for each of {levels}"


def _centre(centre: np.ndarray, features: TableFeatures) -> str:
    cells, at = [], 0
    for column in features.columns_:
        coded = centre[at : (at := at + len(column.names()))]
        if isinstance(column, Category):
            value = [*map(_quoted, column.levels), "(other)"][coded.argmax()]
        else:
            # The shortest number that is scaled to this very coordinate.
            near = coded[0] * column.unit + column.shift
            guesses = [0, *(float(f"{near:.{digits}g}") for digits in range(1, 18))]
            guesses += [np.nextafter(near, -np.inf), np.nextafter(near, np.inf)]
            misses = np.abs(column.encode(pd.Series(guesses))[:, 0] - coded[0])
            value = exact(guesses[misses.argmin()])
        cells.append(f"{_quoted(column.name)}={value}")
    return ", ".join(cells)


def _quoted(text: str) -> str:
    is_plain = text.isprintable() and not set(text) & set(',=:"(')
    return (text or "(missing)") if is_plain else json.dumps(text, ensure_ascii=False)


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
