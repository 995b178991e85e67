"""The language of some texts."""

from collections import Counter
from collections.abc import Iterable

import regex
import Stemmer

UNKNOWN = "other"  # not English, and none that has a stemmer
_SAMPLE, _LETTERS, _PARTS = 500, 200, 5  # texts, the letters of each, and the parts that vote
# The languages of the Snowball stemmers, and then others of the Latin script that people code in.
_NAMES = {
    "ar": "arabic", "hy": "armenian", "eu": "basque", "ca": "catalan", "cs": "czech",
    "da": "danish", "nl": "dutch", "et": "estonian", "fi": "finnish", "fr": "french",
    "de": "german", "el": "greek", "hi": "hindi", "hu": "hungarian", "id": "indonesian",
    "ga": "irish", "it": "italian", "lt": "lithuanian", "ne": "nepali", "no": "norwegian",
    "nb": "norwegian", "nn": "norwegian", "fa": "persian", "pl": "polish", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sr": "serbian", "es": "spanish", "sv": "swedish",
    "ta": "tamil", "tr": "turkish", "yi": "yiddish",
} | dict.fromkeys(
    ["az", "bs", "cy", "gl", "hr", "is", "lv", "ms", "mt", "sk", "sl", "sq", "sw", "tl", "vi"],
    UNKNOWN,
)  # fmt: skip


def detect(texts: Iterable[str]) -> str:
    """A stemmer's name, or `UNKNOWN`. It depends on neither the texts' case nor their order.

    Part numbers, made-up words and Latin terms pass for one language or another. So texts count as
    English unless most parts of a sample agree on another, or they are in another script.
    """
    import py3langid  # which takes most of a second

    distinct = sorted({text[:_LETTERS].lower() for text in texts if text.strip()})
    sample = distinct[:: 1 + len(distinct) // _SAMPLE]
    parts = [" ".join(sample[start::_PARTS]) for start in range(min(_PARTS, len(sample)))]
    votes = Counter(_NAMES.get(py3langid.classify(part)[0]) for part in parts)
    for name, count in votes.items():
        if name and 2 * count > len(parts):
            return name if name in Stemmer.algorithms() else UNKNOWN
    letters = "".join(regex.findall(r"\p{L}", " ".join(sample)))
    is_latin = 2 * len(regex.findall(r"\p{Latin}", letters)) >= len(letters)
    return "english" if is_latin else UNKNOWN
