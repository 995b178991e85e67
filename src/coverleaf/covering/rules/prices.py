"""The price of naming a rule, in nats: minus the log of the prior in docs/guarantees.md."""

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
