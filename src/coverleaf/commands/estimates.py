"""What `fit` and `show` say of a model's held-out rows, and `evaluate` of its classes."""

from collections.abc import Mapping

from coverleaf.commands.training import some
from coverleaf.model.fitted import UNCALIBRATED, FittedPipeline
from coverleaf.model.outcomes import Outcomes
from coverleaf.model.seen import Seen

AIMS = 0.9, 0.95
_UNWEIGHTED = (
    "They steer the fit, but the figures below count every row alike. For weighted scores, run "
    "`evaluate --weight` on new rows."
)


def held_out_fields(model: FittedPipeline) -> dict[str, str]:
    """Sentences by their headings. An empty one is not printed."""
    held, outcomes = model.held_out, model.outcomes
    if not len(held):
        return {"Costs": _costs(model.record.costs), "Held out": UNCALIBRATED}
    rows = f"{len(held):,} rows" if len(held) < model.record.rows else "rows"
    accuracy = f"{held.correct.mean():.1%} of {rows} right in cross-validation"
    if model.is_tuned:
        accuracy = f"{held.correct.mean():.1%} right of {len(held):,} rows kept from the tuning"
    return {
        "Repeats": _repeats(model.seen) if isinstance(model.seen, Seen) else "",
        "Costs": _costs(model.record.costs),
        "Weights": _UNWEIGHTED if model.record.weight else "",
        "Held out": f"{accuracy}, against {majority(outcomes)}" if outcomes else accuracy,
        "Recall": recalls(outcomes.recalls) if outcomes else "",
        "Review": _review(model),
    }


def majority(outcomes: Outcomes) -> str:
    label, share = outcomes.majority
    return f"{share:.1%} for always answering {label!r}"


def recalls(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{share:.1%} of {label!r}" for label, share in shares.items())


def _review(model: FittedPipeline) -> str:
    """No saving is claimed for a model that failed, or that a constant answer would match."""
    held, outcomes = model.held_out, model.outcomes
    if model.failure or (outcomes and not outcomes.beats_constant):
        return ""
    (threshold, first), (_, second) = map(held.threshold, AIMS)
    missed = outcomes.missed_at(threshold) if outcomes else ""
    return (
        f"an estimated {first / len(held):.0%} need no review for {AIMS[0]:.0%} accuracy"
        + (f" (but then {missed})" if missed else "")
        + f", {second / len(held):.0%} for {AIMS[1]:.0%}"
    )


def _repeats(seen: Seen) -> str:
    if not seen.repeats:
        return ""
    count = f"{seen.repeats:,} of {len(seen.keys):,} rows equal an earlier one"
    if seen.by_nature:
        return (
            f"{count}, as they must where so few rows are possible. They count as separate cases."
        )
    return (
        f"{count}. Equal rows are held out together, so the estimates are for new rows that "
        "repeat none of these."
    )


def _costs(costs: Mapping[str, float] | None) -> str:
    dearest = sorted((costs or {}).items(), key=lambda pair: -pair[1])
    return some((f"{cost:.3g} to miss {label!r}" for label, cost in dearest), 6)
