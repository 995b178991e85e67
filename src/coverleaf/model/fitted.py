"""The parts of a saved model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from coverleaf.errors import InputError
from coverleaf.features.meaning import TextEmbeddings
from coverleaf.features.views import words_of
from coverleaf.features.words import TextFeatures
from coverleaf.model.estimate import Estimate
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.record import ModelRecord
from coverleaf.pipeline.families import adapt
from coverleaf.pipeline.families.base import Savable
from coverleaf.taxonomy import Taxonomy

UNCALIBRATED = "The model was fitted with no coded rows, so its confidence is uncalibrated."
_ADVICE = {
    "text": "another --features or --method, or without texts that recur under many codes",
    "table": "--scale standard or another --method, or --drop columns with extreme values",
}


@dataclass(frozen=True, repr=False)
class FittedPipeline:
    """All that was learned, from a table's columns to predictions. docs/models.md has each part."""

    record: ModelRecord
    features: Any  # None for sparse libsvm rows, and for an estimator that takes the raw table
    estimator: Any
    taxonomy: Taxonomy | None
    held_out: Estimate
    seen: Any = None  # a `Seen`, or whatever else has its `check`
    examples: list[str] | None = None  # each training row's label and text, if asked for
    id: str = field(default="", compare=False)  # the start of the file's SHA-256

    @property
    def family(self) -> Savable:
        return adapt(self.estimator, self.record.costs)

    @property
    def words(self) -> TextFeatures | None:
        return words_of(self.features)

    @property
    def encoder(self) -> TextEmbeddings | None:
        return getattr(self.features, "encoder_", None)

    @property
    def is_text(self) -> bool:
        return self.record.kind == "text"

    @property
    def is_tuned(self) -> bool:
        """Whether its encoder has learned labels, so that only one fold was held out."""
        tuning = self.encoder and self.encoder.tuning_
        return bool(tuning and tuning.weights)

    @property
    def target(self) -> str:
        """The column for the right codes. A model of a code book alone was fitted on none."""
        return self.record.target or "code"

    @property
    def outcomes(self) -> Outcomes | None:
        """Of the held-out rows, if there are any and their labels were kept."""
        held = self.held_out
        if held.label is None or not len(held):
            return None
        return Outcomes(held.label, held.correct, held.printed, self.record.costs)

    @property
    def failure(self) -> str | None:
        """What went wrong in the fit, and what to try."""
        if self.record.converged:
            return None
        advice = _ADVICE.get(self.record.kind, "another --method, or on values of a smaller range")
        return (
            "The model's fit did not converge, so its answers and their confidence may be far off. "
            f"Run `coverleaf fit` again with {advice}."
        )

    def doubts(self) -> list[str]:
        """What anyone who uses this model's answers must be told."""
        doubts = [] if len(self.held_out) else [UNCALIBRATED]
        if self.failure:
            doubts.append(self.failure)
        return doubts

    def reading(self, text: Sequence[str]) -> Self:
        """This model, taking its text from other columns than in training, if any are named."""
        if text and not self.is_text:
            raise InputError("--text applies to a model of text, which this is not")
        return replace(self, record=replace(self.record, text=list(text))) if text else self

    def name(self, label: str) -> str:
        """A class's title; empty if it has none."""
        if self.taxonomy is None or not self.record.has_names:
            return ""
        return self.taxonomy.name(self.taxonomy.leaves([label])[0])
