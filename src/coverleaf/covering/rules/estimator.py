"""A rule on a raw table that chooses its own shape and size, and bounds its own risk."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from coverleaf.covering.bounded import BoundedClassifier
from coverleaf.covering.bounds import Evidence
from coverleaf.covering.parameters import CONSTRAINTS
from coverleaf.covering.rules.printing import Printer, quoted, tally
from coverleaf.covering.rules.proofs import compression, held_out, least_bound
from coverleaf.covering.rules.rule import CONDITIONS, SHAPES, Rule
from coverleaf.covering.rules.selection import Ranking, rank_rules
from coverleaf.covering.rules.table import (
    RawTable,
    flag_columns,
    read_frame,
    read_table,
    respellings,
    text_columns,
    warn_of_respelling,
)
from coverleaf.covering.sample import Sample, check_labels, fold_costs, read_sample
from coverleaf.equality import folded
from coverleaf.parameters import COUNT, check_parameters, listed, one_of, one_or_several
from coverleaf.rows.units import labelled_keys, table_units, why_copied

_CONSTRAINTS = CONSTRAINTS | {
    "max_conditions": COUNT,
    "shapes": one_or_several(one_of(*SHAPES)),
    "conditions": one_or_several(one_of(*CONDITIONS)),
}
#: An easy table needs few rows to find its rule, and leaves more of them to vouch for it.
_HOLDOUTS = (1 / 2, 2 / 3, 4 / 5)
FeatureNames = Sequence[str] | None
ClassNames = Sequence[str] | Mapping[Any, str] | None


class RuleMachineCV(BoundedClassifier):
    """A few conditions on a table's own columns, which may hold numbers, categories and gaps.

    Parameters
    ----------
    max_conditions : the most conditions in the whole rule. Every size up to it is scored.
    select_by : "cv" for the best score in cross-validation, or "bound" for the least risk bound.
    shapes : one or several of "conjunction", "list" and "points".
    conditions : one or several of "threshold", "level" and "ball". Beside thresholds, a ball is
        used only where it is clearly better.
    cv : a number of shuffled, stratified folds, a splitter, or a list of (train, test) pairs.
        Where rows are held out, a list gives only the number of folds.
    holdout : the share of rows to keep from the search, for a bound. With select_by="bound",
        None tries a half, two thirds and four fifths, and the bound pays for the choice.
    delta : the δ of the bound that is minimised.
    class_weight : the cost of missing a row of each class: a dict by label, or "balanced".
    random_state : seeds the folds and the held-out rows.
    verbose : show the progress of a search that takes more than a few seconds.

    Attributes
    ----------
    shape_, n_conditions_ : of the rule. `best_params_` has them as parameters.
    features_ : the places of the columns that it reads.
    cv_results_ : arrays with an entry for each "shape" and "max_conditions": the rule's
        "conditions", and the folds' "error" and "brier" score. `best_index_` is the winner's.
    bound_method_ : the default method of `risk_bound`.
    void_ : why no bound holds (see `void_guarantee`), or None.
    """

    _PROVISO = " and no earlier step was fitted on them"

    def __init__(
        self,
        max_conditions: int = 10,
        select_by: str = "cv",
        *,
        shapes: Any = SHAPES,
        conditions: Any = CONDITIONS,
        cv: Any = 5,
        holdout: float | None = None,
        delta: float = 0.05,
        class_weight: Any = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.max_conditions = max_conditions
        self.select_by = select_by
        self.shapes = shapes
        self.conditions = conditions
        self.cv = cv
        self.holdout = holdout
        self.delta = delta
        self.class_weight = class_weight
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Weights steer the search, and bounds count plain errors. `groups` voids the guarantee."""
        self._fit(X, y, sample_weight, groups)
        return self

    def _fit(
        self, X: Any, y: Any, sample_weight: Any, groups: Any = None
    ) -> tuple[list[Ranking], Ranking, RawTable]:
        """Fit, and give what is not kept: all rankings, the winner's, and the training table."""
        check_parameters(self, _CONSTRAINTS)
        check_labels(y)
        y, frame = validate_data(self, y=y), read_frame(self, X, reset=True)
        check_consistent_length(frame, y, groups)
        self._text = sorted(text_columns(frame))
        self._flags = flag_columns(frame, self._text)
        table = read_table(frame, self._text, range(frame.shape[1]))
        by_bound, rankings = self.select_by == "bound", []
        for share in _HOLDOUTS if by_bound and self.holdout is None else [self.holdout]:
            self.classes_, sample = read_sample(
                np.empty((len(y), 0)), y, sample_weight, self, share
            )
            sample = _in_rows(sample)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The least populated class")
                folds = fold_costs(sample, self.cv, groups, shuffle=True)
            limits = listed(self.conditions), listed(self.shapes), self.max_conditions
            rankings.append(rank_rules(table, sample, *limits, folds, self.verbose))

        ranking, rule, proofs = rankings[0], rankings[0].rules[0], {}
        if by_bound:
            ranking, rule, proofs["prior"] = least_bound(rankings, table, self.delta)
        elif self.holdout is not None:
            proofs["holdout"] = held_out(rule, table, sample)
        proofs["compression"] = compression(rule, table, sample)
        self.cv_results_ = ranking.results
        self.best_index_ = next(at for at, each in enumerate(ranking.every) if each is rule)
        self.best_params_ = {"shapes": rule.shape, "max_conditions": rule.size}
        cells = folded(pd.DataFrame(dict(enumerate(table))))
        units = table_units(cells, sample.y)
        self._adopt(rule, {method: proof.overall(units=units) for method, proof in proofs.items()})
        self._by_class = proofs[self.bound_method_].by_class(sample.y, units)
        self._describe(table, ranking.sample)
        self._judge_rows(ranking.sample, groups, why_copied(labelled_keys(cells, sample.y)))
        return rankings, ranking, table

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row: what `rules` prints, and what `risk_bound` speaks of."""
        fired = self._fired(X)
        return self.classes_[self._rule.answers(fired)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """(n, classes). A class that the rule cannot answer gets its share of the training rows.

        Class weights move `predict` and not these, so it may then answer a less likely class.
        """
        fired, named = self._fired(X), self._rule.classes
        odds = self._rule.proba(fired) / (1 if self._costs is None else self._costs[named])
        proba = np.tile(self._shares, (fired.shape[1], 1))
        proba[:, named] = odds / odds.sum(axis=1, keepdims=True) * self._shares[named].sum()
        return proba.clip(max=1)

    def rules(
        self,
        feature_names: FeatureNames = None,
        class_names: ClassNames = None,
        delta: float = 0.05,
    ) -> str:
        """The rule as text, with its guarantee. `class_names` is a list or a mapping."""
        printer = self._printer(feature_names, class_names)
        guarantee = self._guarantee(delta, list(map(quoted, printer.classes)))
        return "\n".join([*printer.text(self._tallies), guarantee])

    def explain(
        self, X: Any, feature_names: FeatureNames = None, class_names: ClassNames = None
    ) -> list[str]:
        """For each row, the lines of `rules` that gave its answer."""
        return self._printer(feature_names, class_names).reasons(self._fired(X))

    def plot(
        self, *, ax: Any = None, feature_names: FeatureNames = None, class_names: ClassNames = None
    ) -> Any:
        """Draw each line beside the classes of its training rows, and return the axes."""
        from coverleaf.covering.plots import draw_lines

        printer = self._printer(feature_names, class_names)
        return draw_lines(printer.lines(), self._tallies[:, :-1], printer.classes, ax)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _printer(self, features: FeatureNames, classes: ClassNames) -> Printer:
        check_is_fitted(self, "_rule")
        return Printer(self._rule, *self._names(features, classes), self._costs)

    def _fired(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "_rule")
        frame = read_frame(self, X, reset=False)
        table = read_table(frame, self._text, self.features_, self._flags)
        for at, level in self._levels():
            warn_of_respelling(str(frame.columns[at]), table[at], level, self._respelled)
        return self._rule.fired(table)

    def _levels(self) -> list[tuple[int, str]]:
        """Each level that the rule names, after its column."""
        tests = self._rule.conditions
        return sorted({(each.columns[0], each.value) for each in tests if each.kind == "level"})

    def _describe(self, table: RawTable, sample: Sample) -> None:
        """Keep what the printout and the probabilities need of the training rows."""
        self._tallies = tally(self._rule, self._rule.fired(table), sample.y, sample.n_classes)
        self._shares = np.bincount(sample.y, sample.weight) / sample.weight.sum()
        self._costs: np.ndarray | None = sample.class_costs
        self._respelled = [
            other for at, level in self._levels() for other in respellings(table[at], level)
        ]

    def _adopt(self, rule: Rule, proofs: dict[str, Evidence]) -> None:
        self._rule, self._proofs = rule, proofs
        self.shape_, self.n_conditions_ = rule.shape, rule.size
        self.bound_method_ = next(iter(proofs))
        read = {at for each in rule.conditions for at in each.columns}
        self.features_ = np.array(sorted(read), dtype=int)

    def _learned(self) -> dict[str, Any]:
        return {
            "rule": asdict(self._rule),
            "evidence": [[method, asdict(each)] for method, each in self._proofs.items()],
            "tallies": self._tallies,
            "shares": self._shares,
            "text": self._text,
            "flags": self._flags,
            "respelled": self._respelled,
            "costs": self._costs,
            "by_class": self._by_class and asdict(self._by_class),
        }

    def _restore(self, learned: dict[str, Any]) -> None:
        rule = Rule.from_state(learned["rule"])
        proofs = {method: Evidence(**each) for method, each in learned["evidence"]}
        self._adopt(rule, proofs)
        self._text, self._flags = learned["text"], learned["flags"]
        self._tallies, self._shares = learned["tallies"], learned["shares"]
        self._respelled, self._costs = learned["respelled"], learned["costs"]
        self._by_class = Evidence(**learned["by_class"]) if learned["by_class"] else None


def _in_rows(sample: Sample) -> Sample:
    """Costs that count rows, as the search's penalties do. Whole weights are repeats of a row."""
    weight = sample.weight[sample.search]
    is_whole = (weight == weight.round()).all() and weight.max() < 2**53
    rows = weight.sum() / np.gcd.reduce(weight.astype(np.int64)) if is_whole else len(weight)
    return replace(sample, cost=sample.cost * (rows / sample.cost.sum()))
