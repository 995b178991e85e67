"""The two covering machines, choosing their own settings."""

from typing import Any, Self

from coverleaf.covering.base import CoveringClassifier
from coverleaf.covering.fitting import fit_selected
from coverleaf.covering.gibbs import GibbsClassifier
from coverleaf.covering.grid import KINDS

PENALTIES = (0.5, 0.7, 1.0, 1.4, 2.0, 4.0, 100.0)
MARGINS = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4)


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

    Attributes
    ----------
    best_params_ : the choice, as parameters of the plain estimator.
    cv_results_ : arrays with an entry for each setting and size: "kind", "penalty", "margin",
        "balls", "max_features" if searched, and "error" (with "score") or "bound".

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose the settings and the balls. `groups` goes to the splitter."""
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose the settings and the balls. `groups` goes to the splitter."""
        fit_selected(self, X, y, sample_weight, groups)
        return self
