"""The papers' two machines, at fixed settings and choosing their own."""

from typing import Any, Self

from coverleaf.covering.classifier import CoveringClassifier, GibbsClassifier
from coverleaf.covering.parameters import KINDS
from coverleaf.covering.selection import fit_plain, fit_selected

PENALTIES = (0.5, 0.7, 1.0, 1.4, 2.0, 4.0, 100.0)
MARGINS = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4)


class SetCoveringMachine(CoveringClassifier):
    """A few balls around training rows, chosen greedily (Marchand and Shawe-Taylor, 2002).

    Parameters
    ----------
    kind : "conjunction" predicts `classes_[1]` unless a ball cuts the row away;
        "disjunction" predicts it where a ball claims the row.
    penalty : the price of a row that a ball wrongly claims, against 1 for one rightly claimed.
    max_balls : the most balls, for each class if there are more than two.
    metric : "euclidean" ("l2"), "manhattan" ("l1"), "chebyshev" ("linf") or "precomputed".
    radius : "middle" of the best gap between rows, or at the last "row" inside the ball,
        which makes the compression bound tighter.
    max_features : measure distances over this many columns, those that best tell the classes
        apart on their own. The bounds pay for the choice.
    centres : rows of "one" class, as in the paper's experiments, or of "both".
    max_centres : past this many candidate centres, a seeded sample of them is searched.
        "auto" keeps centres × rows within five million; None searches all.
    holdout : the share of rows to keep from the search, for the hold-out bound.
    class_weight : a dict from label to weight, or "balanced".
    random_state : seeds the sample of centres and the held-out rows.

    Attributes
    ----------
    balls_ : list of `Ball`, in the order chosen.
    features_ : the columns that distances are measured over.
    n_centres_, centres_sampled_ : how many centres were searched, and whether they were a sample.
    bound_method_ : the default method of `risk_bound`.
    void_ : why no bound holds (see `void_guarantee`), or None.
    """

    def __init__(
        self,
        kind: str = "conjunction",
        penalty: float = 1.0,
        max_balls: int = 10,
        metric: str = "euclidean",
        *,
        radius: str = "middle",
        max_features: int | None = None,
        centres: str = "one",
        max_centres: int | str | None = "auto",
        holdout: float | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.kind = kind
        self.penalty = penalty
        self.max_balls = max_balls
        self.metric = metric
        self.radius = radius
        self.max_features = max_features
        self.centres = centres
        self.max_centres = max_centres
        self.holdout = holdout
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose the balls. Weights steer the search; bounds count errors unweighted."""
        fit_plain(self, X, y, sample_weight)
        return self


class PacBayesSCM(GibbsClassifier):
    """A covering machine whose radii are intervals (Laviolette, Marchand and Shah, 2005).

    `predict` is the majority vote over radii drawn uniformly from their intervals.

    Parameters
    ----------
    margin : the width of the intervals searched, as a share of the mean distance between
        a positive and a negative row. 0 means the best gap between two rows.
    refine : keep the best centre but move its interval to the best gap, as the paper does.
        False keeps the width, and gives up the compression bound.
    radius_limit : the paper's R, stated before the data are seen. By default the bound pays
        for a power of two. If an interval reaches past it, the paper's bound is 1.

    The other parameters, and the attributes, are those of `SetCoveringMachine`.
    """

    def __init__(
        self,
        kind: str = "conjunction",
        penalty: float = 1.0,
        max_balls: int = 10,
        metric: str = "euclidean",
        margin: float = 0.1,
        refine: bool = True,
        *,
        radius_limit: float | None = None,
        max_features: int | None = None,
        centres: str = "one",
        max_centres: int | str | None = "auto",
        holdout: float | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.kind = kind
        self.penalty = penalty
        self.max_balls = max_balls
        self.metric = metric
        self.margin = margin
        self.refine = refine
        self.radius_limit = radius_limit
        self.max_features = max_features
        self.centres = centres
        self.max_centres = max_centres
        self.holdout = holdout
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose the balls. Weights steer the search; bounds count errors unweighted."""
        fit_plain(self, X, y, sample_weight)
        return self


class SetCoveringMachineCV(CoveringClassifier):
    """A `SetCoveringMachine` that chooses its kind, penalty and size.

    Parameters
    ----------
    cv : a number of stratified folds, a splitter, or a list of (train, test) pairs.
        With `holdout`, a list gives only the number of folds.
    select_by : "cv" for the least held-out error, or "bound" for the least risk bound,
        which needs no folds. Ties go to fewer balls.
    kinds, penalties : the values to search. Every size up to `max_balls` is scored.
    max_features : one value, or a list to search. The bounds pay for the choice.
    scoring : a scikit-learn scorer or its name, in place of the error. Much slower.
    smooth : average each fold score with its neighbours in the grid before choosing.
    bound : the default method of `risk_bound`, which select_by="bound" minimises. None means
        "compression" where it applies, else "paper". With `holdout` it means "holdout", or
        under select_by="bound", where the held-out rows make the choice, "prior".
    delta : the δ of the bound that is minimised.
    verbose : show the progress of a search that takes more than a few seconds.

    Attributes
    ----------
    best_params_ : the choice, as parameters of the plain estimator.
    best_index_ : its place in `cv_results_`.
    grid_ : the values that were searched, under the same names.
    cv_results_ : arrays with an entry for each setting and size: "kind", "penalty", "margin",
        "balls", "max_features" if searched, and "error" (with "score") or "bound". The paper's
        bound comes with "gibbs_bound", by which the choice is made.

    The other parameters and attributes are those of `SetCoveringMachine`.
    """

    def __init__(
        self,
        cv: Any = 5,
        select_by: str = "cv",
        *,
        kinds: Any = KINDS,
        penalties: Any = PENALTIES,
        max_balls: int = 20,
        metric: str = "euclidean",
        max_features: Any = None,
        scoring: Any = None,
        smooth: bool = False,
        bound: str | None = None,
        delta: float = 0.05,
        radius: str = "middle",
        centres: str = "one",
        max_centres: int | str | None = "auto",
        holdout: float | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.cv = cv
        self.select_by = select_by
        self.kinds = kinds
        self.penalties = penalties
        self.max_balls = max_balls
        self.metric = metric
        self.max_features = max_features
        self.scoring = scoring
        self.smooth = smooth
        self.bound = bound
        self.delta = delta
        self.radius = radius
        self.centres = centres
        self.max_centres = max_centres
        self.holdout = holdout
        self.class_weight = class_weight
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose settings and balls. `groups` goes to the splitter, and voids the guarantee."""
        fit_selected(self, X, y, sample_weight, groups)
        return self


class PacBayesSCMCV(GibbsClassifier):
    """A `PacBayesSCM` that chooses its kind, penalty, margin and size.

    `margins` are the values to search; after fewer balls, ties go to the wider margin.
    The rest is as in `SetCoveringMachineCV` and `PacBayesSCM`.
    """

    def __init__(
        self,
        cv: Any = 5,
        select_by: str = "cv",
        *,
        kinds: Any = KINDS,
        penalties: Any = PENALTIES,
        margins: Any = MARGINS,
        max_balls: int = 20,
        metric: str = "euclidean",
        max_features: Any = None,
        scoring: Any = None,
        smooth: bool = False,
        bound: str | None = None,
        delta: float = 0.05,
        refine: bool = True,
        radius_limit: float | None = None,
        centres: str = "one",
        max_centres: int | str | None = "auto",
        holdout: float | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.cv = cv
        self.select_by = select_by
        self.kinds = kinds
        self.penalties = penalties
        self.margins = margins
        self.max_balls = max_balls
        self.metric = metric
        self.max_features = max_features
        self.scoring = scoring
        self.smooth = smooth
        self.bound = bound
        self.delta = delta
        self.refine = refine
        self.radius_limit = radius_limit
        self.centres = centres
        self.max_centres = max_centres
        self.holdout = holdout
        self.class_weight = class_weight
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose settings and balls. `groups` goes to the splitter, and voids the guarantee."""
        fit_selected(self, X, y, sample_weight, groups)
        return self
