"""What `verbose` shows: on a terminal one line with the time left, and elsewhere a log."""

import sys
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from coverleaf.kernel.solvers.base import Outcome

DELAY = 2.0  # seconds before a bar appears
FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, about {remaining} left"


class Progress:
    """One stage of the work, as a context."""

    def __init__(self, title: str, verbose: Any) -> None:
        drawn = bool(verbose) and sys.stderr.isatty()
        self.logged, self.title, self.first_gap = bool(verbose) and not drawn, title, 0.0
        look = {"bar_format": FORMAT, "delay": DELAY, "leave": False, "smoothing": 0, "miniters": 0}
        self.bar = tqdm(total=1.0, desc=title, **look) if drawn else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        if self.bar is not None:
            self.bar.close()

    def say(self, done: float, line: str | None = None) -> None:
        """`done` is the share of the stage that seems to be behind."""
        if self.bar is not None:
            self.bar.update(max(0.0, min(done, 0.99) - self.bar.n))
        elif self.logged and line:
            print(line, file=sys.stderr, flush=True)

    def step(self, kind: str, fit: Outcome) -> None:
        """Follow a solver, whose gap falls by about the same factor at each step."""
        self.first_gap = self.first_gap or fit.gap
        behind, whole = np.log(self.first_gap + 1e-300) - np.log(
            np.add((fit.gap, fit.allowed), 1e-300)
        )
        self.say(
            behind / whole if whole > 0 else 1,
            f"{kind.capitalize()} {fit.steps}: objective {fit.objective:.6g}, "
            f"about {fit.gap:.2g} above its minimum",
        )
