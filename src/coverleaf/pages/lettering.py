"""Labels in any script: wrapped by their width, and never drawn as boxes."""

import unicodedata
from functools import cache
from textwrap import fill

import regex
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter

_FONT = "DejaVu Sans"  # comes with Matplotlib, so that a figure is the same on every machine
_UNSPACED_BREAK = regex.compile(r"(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}])\n")


def width_of(text: str) -> float:
    """Roughly, in small Latin letters."""
    return sum(
        2 if sign in "MW" or unicodedata.east_asian_width(sign) in "WF" else 1 + sign.isupper() / 4
        for sign in text
    )


def wrapped(text: str, width: int) -> str:
    return fill(text, max(1, int(width * len(text) / max(1, width_of(text)))))


def make_legible(figure: Figure) -> list[str]:
    """Find fonts for what DejaVu Sans lacks. Words that no font here has become [1], [2], ...

    Returns those words in order, for a key outside the figure. Other figures are left as they are.
    """
    texts = figure.findobj(Text)
    signs = frozenset("".join(text.get_text() for text in texts)) - {"\n"}
    lacking = signs - _covered(font_manager.findfont(_FONT), signs)
    if not lacking:
        return []
    families, lacking = _families(lacking)
    for text in texts:
        text.set_fontfamily([_FONT, *families])
    return _number(figure, lacking) if lacking else []


def _covered(path: str, signs: frozenset[str]) -> frozenset[str]:
    font = FT2Font(path)
    return frozenset(sign for sign in signs if font.get_char_index(ord(sign)))


@cache
def _installed() -> list[font_manager.FontEntry]:
    """The machine's fonts, plain ones first. Matplotlib's own list may be older than they are."""
    entries = []
    for path in sorted(font_manager.findSystemFonts()):
        try:
            entries.append(font_manager.ttfFontProperty(FT2Font(path)))
        except (OSError, RuntimeError):  # such as a font of bitmaps, which cannot be scaled
            continue
    # Apple's "Last Resort" has every character, as a box.
    usable = [entry for entry in entries if "lastresort" not in entry.name.lower().replace(" ", "")]
    return sorted(usable, key=lambda entry: "Sans" not in entry.name)


def _families(signs: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """A few installed fonts that have these characters, and the characters that none has."""
    covered = {entry: _covered(entry.fname, signs) for entry in _installed()}
    families = []
    for entry in sorted(covered, key=lambda entry: -len(covered[entry])):
        if covered[entry] & signs:
            signs -= covered[entry]
            families.append(entry.name)
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for entry in covered:
        if entry.name in families and entry.fname not in known:
            font_manager.fontManager.addfont(entry.fname)
    return families, signs


def _number(figure: Figure, signs: frozenset[str]) -> list[str]:
    """Put a number in place of each run of words with such characters, and return the runs."""
    word = rf"[\w\p{{M}}]*(?:[{regex.escape(''.join(sorted(signs)))}][\w\p{{M}}]*)+"
    runs = regex.compile(rf"(?>{word})(?:\s(?>{word}))*")
    numbers: dict[str, int] = {}

    def number(match: regex.Match) -> str:
        words = _UNSPACED_BREAK.sub("", match[0]).replace("\n", " ")
        return f"[{numbers.setdefault(words, len(numbers) + 1)}]"

    # Ticks are labelled anew at each drawing, so it is their formatter that must change.
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        labels = axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))
        if any(map(runs.search, labels)):
            axis.set_major_formatter(FixedFormatter([runs.sub(number, text) for text in labels]))
            axis.get_ticklabels()
    for text in figure.findobj(Text):
        text.set_text(runs.sub(number, text.get_text()))
    return list(numbers)
