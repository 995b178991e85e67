"""The body of a report: one function for each kind of experiment."""

from collections.abc import Sequence
from dataclasses import dataclass

from coverleaf.pages.document import Block


@dataclass(frozen=True)
class Opening:
    """What a kind of section offers for a report's first screen, of under 1500 words in all.

    `findings` are a few sentences, as paragraphs or Bullets. `figure` and `table` are what
    `picture` and `table` return: one block, or none. The section's body does not repeat them.
    """

    findings: Sequence[Block] = ()
    figure: Sequence[Block] = ()
    table: Sequence[Block] = ()
