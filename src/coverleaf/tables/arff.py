"""Rows of an ARFF file.

liac-arff takes only part of what Weka does, and it cuts the decimals off an `integer`. So each line
is first put in the plainest form, and the library hands every number back as text.
"""

import math
import re
from decimal import Decimal

import arff

from coverleaf.errors import InputError
from coverleaf.tables.header import Row
from coverleaf.tables.limits import check_limit
from coverleaf.taxonomy.paths import spell

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=\S)%)*")  # the % of 50% starts no comment
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|\w+)")
_WEIGHT = re.compile(r"(?<=\S)[\s,]*\{\s*([\d.eE+-]+)\s*\}$")
_VALUE = re.compile(rf"{_QUOTED}|\S+")
WEIGHT = "instance_weight"  # the column that the weights in braces become
_START = re.compile(r"(?i)(?:\s*+%.*+)*+\s*@relation\s")
_NUMBERS = ("integer", "numeric", "real")


def is_arff(start: str) -> bool:
    return bool(_START.match(start))


def arff_rows(text: str, name: str) -> list[Row]:
    """The attributes' names, then the data. If rows have weights, these are a last column."""
    lines, is_number, weights = [], [], []
    used: list[int] = []  # the line of @data, and then those of the rows
    for number, whole in enumerate(re.split(r"\r\n?|\n", text), start=1):
        line = _UNCOMMENTED.findall(whole)[0].strip() if "%" in whole else whole.strip()
        if used and line:
            check_limit("rows", len(used), name)
            used.append(number)
            line, weight = _plain_row(line)
            weights.append(weight)
        elif attribute := _ATTRIBUTE.match(line):
            kind = attribute[2]
            is_number.append(kind.lower() in _NUMBERS)
            kind = "string" if kind.lower() in (*_NUMBERS, "date") else kind
            line = f"@attribute {attribute[1]} {kind}"
        elif line.lower().startswith("@relation"):
            line = "@relation unused"
        elif line.lower().startswith("@data"):
            used.append(number)
        lines.append(line or "%")  # so that the library's messages count the file's own lines
    try:
        parsed = arff.loads("\n".join(lines))
    except (arff.ArffException, ValueError, IndexError) as why:
        # The library formats its message with %, and fails if the row has one.
        cause = f"a row does not fit the attributes, at line {getattr(why, 'line', '?')}."
        is_row = isinstance(why, arff.BadDataFormat | arff.BadNominalValue)
        raise InputError(f"{name} is not valid ARFF: {cause if is_row else why}") from why
    rows = [(used[0], [attribute for attribute, _ in parsed["attributes"]])]
    for number, row in zip(used[1:], parsed["data"], strict=True):
        where = f"{name}, line {number}"
        cells = zip(row, is_number, strict=True)
        rows.append((number, [_number(c, where) if c and n else c or "" for c, n in cells]))
    if set(weights) - {"1"}:
        for (_, values), weight in zip(rows, [WEIGHT, *weights], strict=True):
            values.append(weight)
    return rows


def _plain_row(line: str) -> tuple[str, str]:
    """A row with commas between its values, and its weight."""
    weight = _WEIGHT.search(line) if line.endswith("}") else None
    line = line[: weight.start()] if weight else line
    if not line.startswith("{") and "," not in re.sub(_QUOTED, "", line):
        line = ",".join(_VALUE.findall(line))
    return line, weight[1] if weight else "1"


def _number(cell: str, where: str) -> str:
    """One spelling for 1 and 1.0, unless that would lose a digit."""
    try:
        value = float(cell)
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise InputError(f"{where}: {cell[:40]!r} is not a finite number, as its attribute asks")
    if math.isnan(value):
        return ""
    return spell(value) if Decimal(spell(value)) == Decimal(cell) else cell
