"""A fitted machine of balls as text, from which a reader gets the same answers as `predict`."""

from collections.abc import Callable, Sequence

import numpy as np

from coverleaf.covering.audit import Fitted
from coverleaf.covering.balls import MAJORITY, TOLERANCE, Machine, Machines, Space

Describer = Callable[[int], str] | None
_VOTE = (
    "Across an interval, the chance that a row is within the ball falls evenly from 1 to 0.\n"
    "Multiply the chances that each IF fails: ELSE applies if that product exceeds "
    f"{MAJORITY!r}."
)
_CONTEST = (
    "If no class or several claim a row, the highest score wins, and the first among equals.\n"
    "With v the chance of ELSE, a conjunction scores 2v − 1. Where v is 0 or 1, add the least\n"
    "(distance − radius)/(distance + radius) of its balls (0/0 is −1), negated for 'beyond', with\n"
    "the middle of an interval, and 1 if there is no ball. A disjunction scores minus all that."
)


def write_rules(
    fitted: Fitted, features: Sequence[str], classes: Sequence[str], describe_row: Describer
) -> list[str]:
    """The lines of the rules, then of how to read them."""
    space, machines = fitted.model.space, fitted.model.machines
    lines, number = [], 0
    for machine, counts in zip(machines, fitted.tallies, strict=True):
        name, rest = _sides(fitted.model, machine, classes)
        claimed, otherwise = (name, rest) if machine.disjunction else (rest, name)
        kind, size = "disjunction" if machine.disjunction else "conjunction", len(machine.rows)
        lines.append(f"{name} against {rest}: a {kind} of {count(size, 'ball')}")
        for ball in range(size):
            condition = f"{'ELSE IF' if ball else 'IF'} {_condition(machine, ball)}"
            lines.append(f"  [{number}] {condition} THEN {claimed}  {write_tally(counts[ball])}")
            if centre := _centre(space, machine, ball, features, describe_row):
                lines.append(f"      row {machine.rows[ball]}: {centre}")
            number += 1
        lines += [f"  {'ELSE' if size else 'ALWAYS'} {otherwise}  {write_tally(counts[-1])}", ""]

    over = " over " + ", ".join(features[at] for at in space.columns) if space.columns else ""
    lines.append(f"Distance: {space.metric}{over}. Training rows are numbered from 0.")
    if any((machine.outer > machine.inner).any() for machine in machines):
        lines.append(_VOTE)
    if len(machines) > 1:
        lines.append(_CONTEST)
    tried, possible = fitted.centres
    if tried < possible:
        lines.append(f"Centres came from a seeded sample of {tried} of {possible} candidate rows.")
    return lines


def write_reasons(
    model: Machines, features: Sequence[str], classes: Sequence[str], describe_row: Describer
) -> list[str]:
    """What to say of a row that each ball decides, and last of a row that none does."""
    reasons: list[str] = []
    for machine in model.machines:
        claimed = _sides(model, machine, classes)[not machine.disjunction]
        for ball in range(len(machine.rows)):
            centre = _centre(model.space, machine, ball, features, describe_row)
            where = _condition(machine, ball) + (f" ({centre})" if centre else "")
            reasons.append(f"[{len(reasons)}] {where}, so {claimed}")
    if len(classes) > 2:
        return [*reasons, "no ball decides, so the highest score wins"]
    return [*reasons, "no ball decides"]


def exact(number: float) -> str:
    """The fewest digits that read back as this very number."""
    return repr(float(number)).removesuffix(".0")


def write_tally(counts: Sequence[int] | np.ndarray) -> str:
    """The training rows that a line decides, and how many of them wrongly."""
    return f"({count(counts[0], 'row')}, {counts[1]} wrong)"


def count(number: int, noun: str) -> str:
    """A number with its noun."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _sides(model: Machines, machine: Machine, classes: Sequence[str]) -> tuple[str, str]:
    name = classes[machine.target]
    return name, classes[0] if len(model.machines) == 1 else f"not {name}"


def _centre(
    space: Space, machine: Machine, ball: int, features: Sequence[str], describe_row: Describer
) -> str:
    if describe_row is not None:
        return describe_row(int(machine.rows[ball]))
    if space.metric == "precomputed":
        return ""
    columns = space.columns or range(len(features))
    return ", ".join(f"{features[at]} = {exact(machine.centres[ball, at])}" for at in columns)


def _condition(machine: Machine, ball: int) -> str:
    inner, outer = machine.inner[ball], machine.outer[ball]
    # A hard ball reaches a little past its radius, so that rounding cannot split tied rows.
    radius = (
        f"{exact(inner)} to {exact(outer)}" if outer > inner else exact(inner * (1 + TOLERANCE))
    )
    return f"{'beyond' if machine.outside[ball] else 'within'} {radius} of row {machine.rows[ball]}"
