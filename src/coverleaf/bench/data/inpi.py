"""Patent titles from the gazette of Brazil's patent office, under WIPO-alpha's own taxonomy."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from coverleaf.bench.data.wipo import checked_section, patent_tree
from coverleaf.errors import InputError
from coverleaf.rows.dataset import Dataset

# "H01L 27/32" is section H, class 01, subclass L, main group 27 and subgroup 32.
_CODE = re.compile(r"([A-H]\d\d[A-Z])\s*(\d+)/")


def read_inpi(*gazettes: Path, section: str | None = None, train: int | None = None) -> Dataset:
    """Each patent once, with the main group of its first code: of one `section`, or of all.

    With `train`, the patents that first appear after so many gazettes are the test rows.
    """
    patents: dict[str, tuple[str, str, int]] = {}
    for place, gazette in enumerate(gazettes):
        for number, title, label in _patents(gazette):
            patents.setdefault(number, (title, label, place))
    prefix = "" if section is None else checked_section(section)
    rows = [row for row in patents.values() if row[1].startswith(prefix)]
    if not rows:
        raise InputError(f"{gazettes[0].parent} has no patent with a title and such a code.")
    titles, labels, places = zip(*rows, strict=True)
    return Dataset(
        np.array(titles, dtype=object),
        np.array(labels),
        "text",
        patent_tree(labels),
        is_test=None if train is None else np.array(places) >= train,
    )


def _patents(gazette: Path) -> Iterator[tuple[str, str, str]]:
    """The number, title and label of each patent that has all three."""
    try:
        root = ElementTree.parse(gazette).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{gazette} is not a gazette in XML: {error}") from error
    for patent in root.iter("processo-patente"):
        number, title = patent.findtext("numero"), patent.findtext("titulo", "").strip()
        code = _CODE.match(patent.findtext(".//classificacao-internacional[@sequencia='1']", ""))
        if number and title and code:
            yield number, title, f"{code[1]}{int(code[2]):03}"
