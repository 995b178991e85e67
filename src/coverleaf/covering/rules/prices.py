"""The price of naming a rule, in nats: minus the log of its prior, for the compression bound.

Let c(j) = 1/((j + 1)(j + 2)), which sums to 1 over j ≥ 0, and let a whole number z have
w(z) = c(z)/2, or c(−z − 1)/2 if it is negative. The rows are shuffled by a seeded permutation that
looks at no data. The parts of a description have these priors:

- First line to fire, or points: 1/2. The number d of lines: c(d).
- The number k ≥ 1 of a line's conditions: 2⁻ᵏ.
- A condition's kind (threshold, level, ball or gap), whether it is negated, and whether a gap
  passes: 1/16. Each of its columns, of f: 1/f. A ball has two.
- A threshold, radius, centre or unit, with s digits of which the first stands for 10ᵖ: ½·w(p)·20⁻ˢ,
  for a sign, the place, and each digit with a bit that says whether another follows.
- A level or a class: c(j), to name row j of the shuffle, which has it.
- A conjunction or a list names a class for each line and for ELSE, in order.
- A table of points gives its number K of classes at c(K − 2), and names each. Every entry, from −9
  to 9, has 1/19, and each starting total z has w(⌊z⌋).

Each part's priors sum to at most 1, and the earlier parts say which come next, so those of all
descriptions do too. Reordering a line's conditions, or the lines of a table of points, changes
neither the classifier nor the named rows, so such descriptions pool their priors.

A description rebuilds `predict` from the rows that it names. A gap is an outcome of its own, and a
level that was never seen equals no named one. With L minus the log of the pooled prior, and k
errors on the n other rows, risk ≤ B(k, n, δ·exp(−L)), as in docs/guarantees.md.

A test for a gap uses two of its four priors. A saved rule may hold one of six other such tests, of
two columns or with one outcome, and the six share the two spare priors, at 1/48 each.
"""

from collections.abc import Sequence
from decimal import Decimal
from math import floor, lgamma, log
from typing import Any

import numpy as np

from coverleaf.covering.rules.rule import KINDS, MOST_POINTS, Rule
from coverleaf.covering.rules.table import RawTable


def price(rule: Rule, table: RawTable, y: np.ndarray, order: np.ndarray) -> tuple[float, list[int]]:
    """The price, and the rows that the description names.

    A level or class is named by the first row in `order`, a blind shuffle, that has it.
    """
    named: list[int] = []

    def by_row(matches: np.ndarray) -> float:
        place = int(matches[order].argmax())
        named.append(order[place])
        return count_price(place)

    cost = log(2) + count_price(len(rule.lines))
    for line in rule.lines:
        cost += len(line) * log(2) - _orders(line)
        for each in line:
            cost += log(4 * len(KINDS)) + len(each.columns) * log(len(table))
            if each.kind == "level":
                cost += by_row(table[each.columns[0]] == each.value)
            elif each.kind != "gap":
                cost += sum(map(decimal_price, (each.value, *each.centre, *each.units)))
    if rule.shape != "points":
        answers = rule.classes[rule.values.argmax(axis=1)]
        return cost + sum(by_row(y == answer) for answer in answers), named
    cost += count_price(len(rule.classes) - 2) + sum(by_row(y == each) for each in rule.classes)
    cost += rule.values[:-1].size * log(2 * MOST_POINTS + 1)
    cost += sum(whole_price(floor(start)) for start in rule.values[-1])
    return cost - _orders([frozenset(line) for line in rule.lines]), named


def count_price(count: int) -> float:
    """Of 0, 1, 2, …"""
    return log((count + 1) * (count + 2))


def whole_price(whole: int) -> float:
    """Of a whole number of either sign."""
    return log(2) + count_price(whole if whole >= 0 else -whole - 1)


def decimal_price(number: float) -> float:
    """A sign, the place of the first digit, and each digit with a bit to go on or stop."""
    _, digits, _ = (decimal := Decimal(repr(float(number)))).as_tuple()
    written = "".join(map(str, digits)).rstrip("0") or "0"
    return log(2) + whole_price(decimal.adjusted() if number else 0) + len(written) * log(20)


def _orders(parts: Sequence[Any]) -> float:
    """Descriptions that differ only in the order of these parts pool their priors."""
    return lgamma(len(set(parts)) + 1)
