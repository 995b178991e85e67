"""A cell's value as text, with the zeros and dashes that a number format gives to a code."""

import datetime
import re
from functools import cache
from itertools import takewhile
from typing import Any

# Quoted text, an escaped character, padding, a colour, locale or condition, or one character.
_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|.')
# In a mask, these stand for a format's 0, # and decimal point. All else is text to be shown.
_ZERO, _DIGIT, _POINT = "\0", "\1", "\2"
_PLACES = {"0": _ZERO, "#": _DIGIT, ".": _POINT}


def typed(value: Any, number_format: str = "", decimal: str = ".") -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    if (mask := _mask(number_format)) and (shown := _through(mask, value)):
        return shown.replace(_POINT, decimal)
    is_whole = isinstance(value, int) or (value.is_integer() and abs(value) < 1e16)
    return str(int(value)) if is_whole else repr(float(value)).replace(".", decimal)


def dated(days: float, number_format: str, epoch: datetime.datetime) -> Any:
    """What a number in a date's format stands for. One that no calendar holds stays a number."""
    from openpyxl.styles.numbers import is_timedelta_format
    from openpyxl.utils.datetime import from_excel

    try:
        if is_timedelta_format(number_format):
            return clock(from_excel(days, epoch, timedelta=True))
        return from_excel(days, epoch)
    except (OverflowError, ValueError):
        return days


def clock(span: datetime.timedelta) -> str:
    minutes, seconds = divmod(round(abs(span.total_seconds())), 60)
    sign = "-" if span.days < 0 else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


@cache
def _mask(number_format: str) -> str:
    """The mask of a format for codes, such as 0000, 00.00, 00-0000 or "C"000; or else nothing."""
    mask = ""
    for token in takewhile(";".__ne__, _TOKEN.findall(number_format)):
        if token in _PLACES or token in "-/:() ":
            mask += _PLACES.get(token, token)
        elif token[0] in '"\\':
            mask += token[1:].removesuffix('"')
        elif token[0] not in "_*[" or token.startswith(("[<", "[>", "[=")):
            return ""  # thousands, per cent, an exponent, a fraction, a date or a condition
    places = f"[{_ZERO}{_DIGIT}]"
    groups = rf"{places}+([-/:.() A-Za-z]{{1,2}}{places}+)*"
    # A currency, a unit or the #0 of # ##0 marks a quantity. Letters before padding mark a code.
    code = rf"\(?{groups}({_POINT}{_ZERO}+)?|[A-Za-z]+-?{_ZERO}{groups}"
    is_code = re.fullmatch(code, mask := mask.strip()) and _DIGIT + _ZERO not in mask
    return mask if is_code else ""


def _through(mask: str, value: float) -> str:
    """`value` as `mask` shows it, or nothing if that would round it or hide its sign."""
    front, point, decimals = mask.partition(_POINT)
    exact = f"{value:.{len(decimals)}f}"
    if float(exact) != value or (value < 0 and front.strip(_ZERO)):
        return ""
    whole, _, fraction = exact.removeprefix("-").partition(".")
    digits = whole.zfill(front.count(_ZERO))
    first, *texts = re.split(f"[{_ZERO}{_DIGIT}]", front)
    # One digit a place, from the right. The first place takes all that are left.
    shown = ""
    for text in reversed(texts[1:]):
        digits, shown = digits[:-1], digits[-1:] + text + shown
    sign = "-" if value < 0 else ""
    return sign + first + digits + texts[0] + shown + point + fraction
