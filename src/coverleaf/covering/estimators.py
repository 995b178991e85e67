"""The two covering machines at fixed settings."""

from typing import Any, Self

from coverleaf.covering.base import CoveringClassifier
from coverleaf.covering.fitting import fit_plain
from coverleaf.covering.gibbs import GibbsClassifier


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
