"""A fitted machine as text, in the user's own names."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np

from coverleaf.covering.audit import Fitted
from coverleaf.covering.balls import Machine


def write_rules(
    fitted: Fitted,
    features: Sequence[str],
    classes: Sequence[str],
    describe_row: Callable[[int], str] | None,
) -> list[str]:
    """The lines of the rules, then of how to read them."""
    space, machines = fitted.model.space, fitted.model.machines
    columns = range(len(features)) if space.columns is None else space.columns

    def describe(machine: Machine, ball: int) -> str:
        if describe_row is not None:
            return describe_row(int(machine.rows[ball]))
        if space.metric == "precomputed":
            return ""
        return ", ".join(f"{features[at]} = {machine.centres[ball, at]:.6g}" for at in columns)

    lines, number = [], 0
    for machine, counts in zip(machines, fitted.tallies, strict=True):
        name = classes[machine.target]
        rest = classes[0] if len(machines) == 1 else f"not {name}"
        claimed, otherwise = (name, rest) if machine.disjunction else (rest, name)
        kind, size = "disjunction" if machine.disjunction else "conjunction", len(machine.rows)
        lines.append(f"{name} against {rest}: a {kind} of {_count(size, 'ball')}")
        for ball in range(size):
            condition = f"{'ELSE IF' if ball else 'IF'} {_condition(machine, ball)}"
            lines.append(f"  [{number}] {condition} THEN {claimed}  {_tally(counts[ball])}")
            if centre := describe(machine, ball):
                lines.append(f"      row {machine.rows[ball]}: {centre}")
            number += 1
        lines += [f"  {'ELSE' if size else 'ALWAYS'} {otherwise}  {_tally(counts[-1])}", ""]

    over = "" if space.columns is None else " over " + ", ".join(features[at] for at in columns)
    lines.append(f"Distance: {space.metric}{over}. Training rows are numbered from 0.")
    if any((machine.outer > machine.inner).any() for machine in machines):
        lines.append("Each radius is drawn from its interval, and the majority of draws decides.")
    if len(machines) > 1:
        lines.append("If no class or several claim a row, the highest decision value wins.")
    tried, possible = fitted.centres
    if tried < possible:
        lines.append(f"Centres came from a seeded sample of {tried} of {possible} candidate rows.")
    return lines


def write_guarantee(method: str, bound: float, delta: float) -> str:
    """The bound in a sentence, rounded up so that the printed figure is true as well."""
    if bound >= 1:
        return f"No guarantee: the {method} bound is 100% for this machine."
    return (
        f"With {100 * (1 - delta):.10g}% confidence, the error on new rows is at most "
        f"{ceil(1000 * bound) / 10:.1f}% ({method} bound),\nif rows are independent draws from "
        "one source and no earlier step, such as scaling, was fitted on them."
    )


def _condition(machine: Machine, ball: int) -> str:
    inner, outer = machine.inner[ball], machine.outer[ball]
    # As many digits as it takes to tell the two ends apart.
    digits = next((n for n in range(4, 17) if f"{inner:.{n}g}" != f"{outer:.{n}g}"), 6)
    radius = f"{inner:.{digits}g}" + (f" to {outer:.{digits}g}" if outer > inner else "")
    return f"{'beyond' if machine.outside[ball] else 'within'} {radius} of row {machine.rows[ball]}"


def _tally(counts: np.ndarray) -> str:
    return f"({_count(counts[0], 'row')}, {counts[1]} wrong)"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
