"""Learn a whole pipeline from all of a data set's rows."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from coverleaf.errors import InputError
from coverleaf.model.estimate import Estimate
from coverleaf.model.rare import coarsen_table, coarsen_text, different_rows
from coverleaf.model.record import ModelRecord, row_texts
from coverleaf.model.redaction import without_rows
from coverleaf.model.saved import Model
from coverleaf.model.seen import Seen
from coverleaf.pipeline import tuning
from coverleaf.pipeline.families import family_of
from coverleaf.pipeline.families.base import Savable
from coverleaf.pipeline.families.kernel import KernelFamily
from coverleaf.pipeline.features import book_rows, whole_split
from coverleaf.pipeline.fitting import Stage, fit
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.split import Split
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.label_sets import LabelSets, as_answered, commonest_codes
from coverleaf.rows.repeats import repeat_by_nature


def train(
    data: Dataset,
    spec: TableSpec,
    method: MethodSpec,
    record: ModelRecord,
    seed: int,
    say: Callable[[str, str], None],
    keep_examples: bool = False,
) -> tuple[Model, pd.DataFrame]:
    """The model, and what cross-validation suggested for each row that it held out.

    `record` says how the rows were read, and names the method. `say` is told of each stage.
    """
    encoder = tuning.encoder_for(spec) if spec.tune else None
    split, features = whole_split(data, spec, seed)
    rows = different_rows(data)
    if data.kind == "text" and not keep_examples:
        split = coarsen_text(split, features, data, rows, drop=record.compact)
    elif data.kind == "table" and not keep_examples and not method.raw:
        split, method = _for_table(split, method, features, data, rows)
    say("Recipe", getattr(features, "recipe", ""))

    @contextmanager
    def announce(stage: Stage, split: Split) -> Iterator[None]:
        if stage == "fitting":
            say("Fitting", f"{record.method}, on {split.X_train.shape[1]:,} features")
            yield
        elif encoder is not None:
            say("Encoder", f"{encoder.model}, to be tuned on {len(split.y_train):,} texts")
            yield
            say("Tuning", str(encoder.tuning_))

    try:
        with warnings.catch_warnings():
            # Its advice is for programmers. The record has the fact, and the commands advise.
            warnings.simplefilter("ignore", ConvergenceWarning)
            verbose = sys.stderr.isatty()
            fitted = fit(method, split, encoder, sets=data.sets, verbose=verbose, watch=announce)
        family, split = fitted.family, fitted.split
        has_costs = bool(method.class_weight or method.params.get("class_weight"))
        estimate, held = _held_out(family, split, data.sets, by_class=has_costs)
    except (TypeError, ValueError) as why:
        raise InputError(f"{record.method} cannot be fitted to these rows: {why}") from why

    has_features = data.kind in ("table", "text") and not method.raw
    features = fitted.features(features) if has_features else None
    seen = Seen.of(data, features, book_rows(data)[0])
    width = split.X_train.shape[1]
    record = replace(record, width=width, converged=family.converged, costs=family.costs)
    model = Model(record, features, family.estimator, data.taxonomy, estimate, seen)
    if not keep_examples:
        return without_rows(model, data, split, rows), held
    model.estimator._keep_rows(split.X_train)
    texts = [*row_texts(data), *book_rows(data)[0]]
    examples = [f"{label}: {text}" for label, text in zip(split.y_train, texts, strict=True)]
    return replace(model, examples=examples), held


def _for_table(
    split: Split, method: MethodSpec, features: Any, data: Dataset, rows: np.ndarray
) -> tuple[Split, MethodSpec]:
    """The split and the method that leave no row, rare level or extreme number in the model."""
    is_kernel = family_of(resolve(method.maker)) is KernelFamily
    if not is_kernel and features.fitted_distances_ is None:
        return split, method  # the guarantee of balls needs distances that owe nothing to the rows
    coarse = replace(data, X=coarsen_table(features, data.X, rows))
    if is_kernel:
        centres = "means" if repeat_by_nature(coarse) else "means of distinct"
        method = replace(method, params=method.params | {"centres": centres})
    return replace(split, X_train=features.transform(data.X)), method


def _held_out(
    family: Savable, split: Split, sets: LabelSets | None, by_class: bool
) -> tuple[Estimate, pd.DataFrame]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # any refits would repeat the main fit's warnings
        said = family.held_out(split)
    label = split.y_train[said["cv_rows"]].astype(str)
    if sets is not None:
        codes, answers = [sets.classes[row] for row in said["cv_rows"]], said["cv_predicted"]
        label, said["cv_correct"] = commonest_codes(codes), as_answered(codes, answers) == answers
    if family.has_probabilities:
        estimate = Estimate(said["cv_confidence"], said["cv_correct"], label)
    else:
        estimate = Estimate.from_scores(said, label, by_class)
    held = {"suggestion": said["cv_predicted"], "confidence": estimate.confidence.astype(float)}
    if (in_label := family.label_confidence()) is not None:
        held["label_confidence"] = in_label.astype(float)
    return estimate, pd.DataFrame(held, index=said["cv_rows"])
