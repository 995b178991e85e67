"""What a reader is shown in place of the names of methods and data sets."""

from collections import Counter
from collections.abc import Iterable, Mapping

from coverleaf.pages.numbers import listed

# A title can head a column beside this one, and two columns of one heading would be merged.
_RESERVED = "data set"


class Titles:
    """`titles[name]` is the name's `title:` on one line, or else the name. No two read alike.

    Results are looked up by name, and everything that is printed or drawn goes through here.
    Titles are plain text, which each format of a page escapes. A report on the papers keeps
    `quotation_marks` for their words.
    """

    def __init__(self, given: Mapping[str, str | None], quotation_marks: bool = True) -> None:
        self._has_marks = quotation_marks
        titles = {name: " ".join((title or "").split()) or name for name, title in given.items()}
        self._titles = titles
        for _ in titles:  # A title that gains its name can meet another, which then gains its own.
            counts = Counter([_RESERVED, *map(str.casefold, titles.values())])
            for name, title in titles.items():
                if counts[title.casefold()] > 1 and title != name:
                    titles[name] = f"{title} ({name})"

    def __getitem__(self, name: str) -> str:
        return self._titles.get(name, name)

    of = __getitem__

    def quoted(self, name: str) -> str:
        """For a sentence: in quotes, if it would not be clear where the title ends."""
        title = self[name]
        if not self._has_marks:
            first, _, rest = title.partition(", ")
            return f"{first} ({rest})" if rest else title
        return f"“{title}”" if ", " in title or title.count(" ") > 1 else title

    def listed(self, names: Iterable[str]) -> str:
        return listed([self.quoted(name) for name in names])
