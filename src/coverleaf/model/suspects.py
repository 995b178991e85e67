"""Training rows whose label looks wrong: the model doubts it, or an equal row has another."""

import numpy as np
import pandas as pd

from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.record import row_texts
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.label_sets import as_answered

SHARE, AT_LEAST = 0.1, 20  # of the rows that are listed as doubted


def find_suspects(model: FittedPipeline, data: Dataset, held: pd.DataFrame) -> pd.DataFrame:
    """The most doubted rows, worst first, then the other equal rows that differ in their label.

    `held` is what `train` returns. Its index numbers the rows of `data`.
    """
    rows = pd.DataFrame(data.origin).assign(row=row_texts(data), label=data.y).join(held)
    if data.sets is not None:  # any of a row's codes is right, and an open row has none to doubt
        rows["label"] = as_answered(data.sets.classes, rows.suggestion)
        rows = rows[~data.sets.is_open]
    wrong = rows[rows.suggestion.notna() & (rows.suggestion != rows.label)]
    doubted = _doubt(model, wrong).nlargest(max(AT_LEAST, round(SHARE * len(held)))).index

    twins = pd.Series(pd.factorize(data.keys)[0])[rows.index[rows.row != ""]]
    twins = twins[rows.label.groupby(twins).transform("nunique") > 1].sort_values(kind="stable")
    labels = rows.label.groupby(twins).agg(lambda given: ", ".join(sorted(set(given))))
    rows["labels_of_equal_rows"] = twins.map(labels)

    rows = rows.loc[doubted.append(twins.index).unique()].round(4).astype(object).fillna("")
    for column in ("label", "suggestion") if model.record.has_names else ():
        names = [label and model.name(label) for label in rows[column]]
        rows.insert(rows.columns.get_loc(column) + 1, f"{column}_name", names)
    return rows


def _doubt(model: FittedPipeline, rows: pd.DataFrame) -> pd.Series:
    """Odds that a label is a slip, if half of all slips land anywhere and half on a sibling."""
    trust = rows.get("label_confidence", 1 - rows.confidence).clip(lower=1e-12)
    slip = rows.confidence / len(model.estimator.classes_)
    if (tree := model.taxonomy) is not None and len(rows):
        parent, suggested = (tree.parent[tree.leaves(s)] for s in (rows.label, rows.suggestion))
        siblings = np.bincount(tree.parent[tree.leaves(tree.labels)])[parent] - 1
        slip += (parent == suggested) * rows.confidence / np.maximum(siblings, 1)
    return slip / trust
