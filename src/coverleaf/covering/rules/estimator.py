"""A rule on a raw table that chooses its own shape and size, and bounds its own risk."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from coverleaf.covering.bounded import BoundedClassifier
from coverleaf.covering.bounds import Evidence
from coverleaf.covering.parameters import CHECKS, one_of, read_values
from coverleaf.covering.rules import selection
from coverleaf.covering.rules.pool import Pool
from coverleaf.covering.rules.printing import Printer, tally
from coverleaf.covering.rules.rule import CONDITIONS, SHAPES, Rule
from coverleaf.covering.rules.table import read_frame, read_table, text_columns
from coverleaf.covering.sample import Sample, check_labels, fold_costs, read_sample

_CHECKS = CHECKS | {"shapes": one_of(*SHAPES), "conditions": one_of(*CONDITIONS)}
#: An easy table needs few rows to find its rule, and leaves more of them to vouch for it.
_HOLDOUTS = (1 / 2, 2 / 3, 4 / 5)
Names = Sequence[str] | None
ClassNames = Sequence[str] | Mapping[Any, str] | None


class RuleMachineCV(BoundedClassifier):
    """A few conditions on a table's own columns, which may hold numbers, categories and gaps.

    Parameters
    ----------
    max_conditions : the most conditions in the whole rule. Every size up to it is scored.
    select_by : "cv" for the best score in cross-validation, or "bound" for the least risk bound.
    shapes : one or several of "conjunction", "list" and "points".
    conditions : one or several of "threshold", "level" and "ball".
    cv : a number of shuffled, stratified folds, a splitter, or a list of (train, test) pairs.
        Where rows are held out, a list gives only the number of folds.
    holdout : the share of rows to keep from the search, for a bound. With select_by="bound",
        None tries a half, two thirds and four fifths, and the bound pays for the choice.
    delta : the δ of the bound that is minimised.
    class_weight : a dict from label to weight, or "balanced".
    random_state : seeds the folds and the held-out rows.
    verbose : show the progress of a search that takes more than a few seconds.

    Attributes
    ----------
    shape_, n_conditions_ : of the rule. `best_params_` has them as parameters.
    features_ : the places of the columns that it reads.
    cv_results_ : arrays with an entry for each "shape" and "max_conditions": the rule's
        "conditions", and the folds' "error" and "brier" score.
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
        lists = {"shapes": "shapes", "conditions": "conditions"}
        given = read_values(self.get_params(deep=False), _CHECKS, lists)
        check_labels(y)
        y, frame = validate_data(self, y=y), read_frame(self, X, reset=True)
        check_consistent_length(frame, y, groups)
        self._text = sorted(text_columns(frame))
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
            pool, shapes = Pool(table, sample, given["conditions"]), given["shapes"]
            rankings.append(
                selection.rank_rules(pool, sample, shapes, self.max_conditions, folds, self.verbose)
            )

        ranking, rule, proofs = rankings[0], rankings[0].rules[0], {}
        if by_bound:
            ranking, rule, proofs["prior"] = selection.least_bound(rankings, table, self.delta)
        elif self.holdout is not None:
            proofs["holdout"] = selection.held_out(rule, table, sample)
        proofs["compression"] = selection.compression(rule, table, sample)
        self.cv_results_, self.void_ = ranking.results, None
        self.best_params_ = {"shapes": rule.shape, "max_conditions": rule.size}
        shares = np.bincount(sample.y, ranking.sample.cost) / ranking.sample.cost.sum()
        self._adopt(rule, proofs, tally(rule, rule.fired(table), sample.y, len(shares)), shares)
        self._void_if_grouped(groups)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row: what `rules` prints, and what `risk_bound` speaks of."""
        fired = self._fired(X)
        return self.classes_[self._rule.answers(fired)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """(n, classes). A class that the rule cannot answer gets its share of the training rows."""
        fired, named = self._fired(X), self._rule.classes
        proba = np.tile(self._shares, (fired.shape[1], 1))
        proba[:, named] = self._rule.proba(fired) * self._shares[named].sum()
        return proba.clip(max=1)

    def rules(
        self, feature_names: Names = None, class_names: ClassNames = None, delta: float = 0.05
    ) -> str:
        """The rule as text, with its guarantee. `class_names` is a list or a mapping."""
        lines = self._printer(feature_names, class_names).text(self._tallies)
        return "\n".join([*lines, self._guarantee(delta)])

    def explain(
        self, X: Any, feature_names: Names = None, class_names: ClassNames = None
    ) -> list[str]:
        """For each row, the lines of `rules` that gave its answer."""
        return self._printer(feature_names, class_names).reasons(self._fired(X))

    def plot(
        self, *, ax: Any = None, feature_names: Names = None, class_names: ClassNames = None
    ) -> Any:
        """Draw each line beside the classes of its training rows, and return the axes."""
        from coverleaf.covering.plots import draw_lines

        printer = self._printer(feature_names, class_names)
        return draw_lines(printer.lines(), self._tallies[:, :-1], printer.classes, ax)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _printer(self, features: Names, classes: ClassNames) -> Printer:
        check_is_fitted(self, "_rule")
        return Printer(self._rule, *self._names(features, classes))

    def _fired(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "_rule")
        frame = read_frame(self, X, reset=False)
        return self._rule.fired(read_table(frame, self._text, self.features_))

    def _adopt(
        self, rule: Rule, proofs: dict[str, Evidence], tallies: np.ndarray, shares: np.ndarray
    ) -> None:
        self._rule, self._proofs, self._tallies, self._shares = rule, proofs, tallies, shares
        self.shape_, self.n_conditions_ = rule.shape, rule.size
        self.bound_method_ = next(iter(proofs))
        read = {at for line in rule.lines for each in line for at in each.columns}
        self.features_ = np.array(sorted(read), dtype=int)

    def _learned(self) -> dict[str, Any]:
        return {
            "rule": asdict(self._rule),
            "evidence": [[method, asdict(each)] for method, each in self._proofs.items()],
            "tallies": self._tallies,
            "shares": self._shares,
            "text": self._text,
        }

    def _restore(self, learned: dict[str, Any]) -> None:
        self._text = learned["text"]
        proofs = {method: Evidence(**each) for method, each in learned["evidence"]}
        self._adopt(Rule.from_state(learned["rule"]), proofs, learned["tallies"], learned["shares"])


def _in_rows(sample: Sample) -> Sample:
    """Costs that count rows, as the search's penalties do. Whole weights are repeats of a row."""
    weight = sample.weight[sample.search]
    is_whole = (weight == weight.round()).all() and weight.max() < 2**53
    rows = weight.sum() / np.gcd.reduce(weight.astype(np.int64)) if is_whole else len(weight)
    return replace(sample, cost=sample.cost * (rows / sample.cost.sum()))
