"""A rule as text, from which a reader with a pencil gets the same answers as `predict`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from coverleaf.covering.printing import count, exact, write_tally
from coverleaf.covering.rules.rule import Condition, Rule

_TITLES = {"conjunction": "A conjunction", "list": "A decision list", "points": "A table of points"}
_KEYWORDS = {"if", "then", "else", "and", "or", "is", "not", "missing", "add", "total"}


def tally(rule: Rule, fired: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """For each of `Printer.lines`, its rows in each class, and last how many are wrong."""
    answers = rule.answers(fired)
    if rule.shape != "points":
        groups = list(fired.argmax(axis=0) == np.arange(len(fired))[:, None])
    elif len(rule.classes) == 2:
        groups = [*fired[:-1], answers == rule.classes[1], answers == rule.classes[0]]
    else:
        groups = list(fired)
    return np.array(
        [[*np.bincount(y[rows], minlength=classes), (answers != y)[rows].sum()] for rows in groups]
    )


@dataclass(frozen=True)
class Printer:
    """A rule with the user's names for all columns and classes."""

    rule: Rule
    features: Sequence[str]
    classes: Sequence[str]
    costs: np.ndarray | None  # the class weights, if they are known

    def text(self, tallies: np.ndarray) -> list[str]:
        """The heading, the lines with their training rows, and how to read them."""
        rule, pairs = self.rule, zip(self.lines(), tallies, strict=True)
        lines = [f"  {line}  {write_tally([sizes[:-1].sum(), sizes[-1]])}" for line, sizes in pairs]
        notes = []
        if rule.shape == "points" and len(rule.classes) > 2:
            notes.append("The class with the highest total wins, and among equals the first.")
        elif rule.shape == "points" and rule.lines and self.costs is not None:
            costs = self.costs[rule.classes]
            even = np.log(costs[1] / costs[0]) / rule.scale - rule.values[-1, 0]
            notes.append(
                f"The odds of {self._class(1)} are even at {exact(round(even, 1) + 0.0)}, and each "
                f"point multiplies them by {np.exp(rule.scale):.3g}."
            )
        if rule.lines:
            notes.append("A gap fails a condition, unless that says 'is missing' or 'or missing'.")
        if any(each.kind == "ball" for each in rule.conditions):
            notes.append(
                "A sum of squares is a gap if either cell is. Else round it to nine decimals."
            )
        return [f"{_TITLES[rule.shape]} of {count(rule.size, 'condition')}", *lines, "", *notes]

    def lines(self) -> list[str]:
        """Each line, in the order of reading."""
        rule = self.rule
        tests = [" AND ".join(map(self._condition, line)) for line in rule.lines]
        if rule.shape != "points":
            answers = [self._class(at) for at in rule.values.argmax(axis=1)]
            return [
                f"[{at}] {'ELSE IF' if at else 'IF'} {test} THEN {answers[at]}"
                for at, test in enumerate(tests)
            ] + [f"{'ELSE' if tests else 'ALWAYS'} {answers[-1]}"]
        lines = [
            f"[{at}] IF {test} ADD {self._points(rule.values[at])}" for at, test in enumerate(tests)
        ]
        if len(rule.classes) > 2:
            return [*lines, f"ALWAYS ADD {self._points(rule.values[-1], zeros=True)}"]
        verdict = f"IF total >= {ceil(-rule.values[-1, 0])} THEN {self._class(1)}"
        return [*lines, verdict, f"ELSE {self._class(0)}"]

    def reasons(self, fired: np.ndarray) -> list[str]:
        """For each row, the line that decided it, or the lines that gave it points."""
        rule, lines = self.rule, self.lines()
        if rule.shape != "points":
            return [lines[at] for at in fired.argmax(axis=0)]
        patterns, rows = np.unique(fired.T, axis=0, return_inverse=True)
        reasons = []
        for pattern, answer in zip(patterns, rule.answers(patterns.T), strict=True):
            is_fired = pattern[: -1 if len(rule.classes) == 2 else None]
            total = self._points(is_fired @ rule.values[: len(is_fired)], zeros=True)
            parts = [lines[at] for at in np.flatnonzero(is_fired)]
            reasons.append("; ".join([*parts, f"total {total}, so {quoted(self.classes[answer])}"]))
        return [reasons[at] for at in rows]

    def _class(self, at: int) -> str:
        return quoted(self.classes[self.rule.classes[at]])

    def _points(self, points: np.ndarray, *, zeros: bool = False) -> str:
        if len(points) == 1:
            return f"{points[0]:+z.0f}"
        return ", ".join(
            f"{self._class(at)} {n:+z.0f}" for at, n in enumerate(points) if n or zeros
        )

    def _condition(self, test: Condition) -> str:
        names = [quoted(self.features[at]) for at in test.columns]
        if test.kind == "gap":
            return _gap(test, names)
        if test.kind == "level":
            text = f"{names[0]} {_verb(test)} {quoted(test.value)}"
        else:
            squares = " + ".join(
                f"(({name} {'+' if mid < 0 else '-'} {exact(abs(mid))})/{exact(unit)})^2"
                for name, mid, unit in zip(names, test.centre, test.units, strict=False)
            )
            text = f"{squares or names[0]} {'<=' if test.negated else '>'} {exact(test.value)}"
        return f"({text} or missing)" if test.gaps else text


def _verb(test: Condition) -> str:
    return "is not" if test.negated else "is"


def _gap(test: Condition, names: Sequence[str]) -> str:
    if test.negated == test.gaps:
        return f"({names[0]} is missing {'or' if test.gaps else 'and'} {names[0]} is not missing)"
    parts = [f"{name} {_verb(test)} missing" for name in names]
    return parts[0] if len(parts) == 1 else f"({(' and ' if test.negated else ' or ').join(parts)})"


def quoted(name: str) -> str:
    """Quotes keep a name from being read as a number or as part of the rule."""
    is_plain = re.fullmatch(r"[^\W\d][\w.-]*( \w[\w.-]*)*", name)
    if is_plain and not _KEYWORDS.intersection(name.lower().split()):
        return name
    return json.dumps(name, ensure_ascii=not name.isprintable())
