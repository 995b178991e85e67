"""Pictures of a fitted machine."""

from collections.abc import Sequence
from itertools import cycle
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator, PercentFormatter

from coverleaf.covering.balls import Machines, Space

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "o^sDvP"


def draw_balls(
    model: Machines,
    X: np.ndarray,
    members: np.ndarray,
    features: Sequence[str],
    classes: Sequence[str],
    ax: Axes | None,
) -> Axes:
    """Rows by class (`members` is classes × rows), the predicted regions, and each ball."""
    columns = list(model.space.columns or range(X.shape[1]))
    if model.space.metric == "precomputed" or len(columns) != 2:
        raise ValueError("Balls can be drawn only where distances are over exactly two columns.")
    ax = ax or plt.subplots(layout="constrained")[1]
    points, plane = X[:, columns], Space(model.space.metric)
    colours = [COLOURS[number % len(COLOURS)] for number in range(len(classes))]
    dots = [
        ax.plot(*points[member].T, marker, color=colour, markersize=3.5, markeredgewidth=0)[0]
        for member, colour, marker in zip(members, colours, cycle(MARKERS))
    ]

    pad = 0.08 * (np.ptp(points, axis=0).max() or 1.0)
    low, high = points.min(axis=0) - pad, points.max(axis=0) + pad
    across, up = np.meshgrid(*np.linspace(low, high, 400).T)
    mesh = np.column_stack([across.ravel(), up.ravel()])
    distances = [plane.distances(m.centres[:, columns], m.rows, mesh) for m in model.machines]
    regions = model.staged_classes(distances)[-1].reshape(across.shape)
    for number in np.unique(regions):
        ax.contourf(across, up, regions == number, [0.5, 1.5], colors=[colours[number]], alpha=0.1)

    angles = np.linspace(0, 2 * np.pi, 361)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    unit = circle / plane.distances(np.zeros((1, 2)), np.zeros(1, int), circle).T
    balls = [(machine, ball) for machine in model.machines for ball in range(len(machine.rows))]
    for number, (machine, ball) in enumerate(balls):
        centre = machine.centres[ball, columns]
        inner, outer = machine.inner[ball], machine.outer[ball]
        ring = np.vstack([centre + outer * unit, centre + inner * unit[::-1]])
        ax.add_patch(Polygon(ring, facecolor="0.3", alpha=0.2, linewidth=0))
        ax.plot(*(centre + (inner + outer) / 2 * unit).T, color="0.2", linewidth=1)
        ax.plot(*centre, "o", markersize=12, color="white", markeredgecolor="0.2", zorder=4)
        ax.annotate(str(number), tuple(centre), ha="center", va="center_baseline", size=8, zorder=5)

    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    # Users' names are text, even with a dollar sign in them.
    ax.set_xlabel(features[columns[0]], parse_math=False)
    ax.set_ylabel(features[columns[1]], parse_math=False)
    _name_classes(ax, dots, classes)
    return ax


def draw_lines(
    lines: Sequence[str], counts: np.ndarray, classes: Sequence[str], ax: Axes | None
) -> Axes:
    """Each line of a rule above a bar of its training rows. `counts` is (lines, classes)."""
    texts = [fill(line, 100, subsequent_indent="      ") for line in lines]
    places = np.cumsum([text.count("\n") + 2.4 for text in texts])
    ax = ax or plt.subplots(figsize=(8.5, 0.9 + 0.18 * places[-1]), layout="constrained")[1]
    # Past the colours that can be told apart, the rarer classes share a grey bar.
    shown = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[: len(COLOURS)])
    keys = [ax.barh(places, counts.sum(axis=1), color="0.75", height=0.9)]
    for at, end, colour in zip(shown, counts[:, shown].cumsum(axis=1).T, COLOURS, strict=False):
        keys += [ax.barh(places, counts[:, at], left=end - counts[:, at], color=colour, height=0.9)]
    for text, place in zip(texts, places, strict=True):
        ax.text(0, place - 0.55, text, va="bottom", size=9, parse_math=False)
    ax.set(xlabel="training rows", yticks=[], ylim=(places[-1] + 0.8, 0))
    ax.spines[["left", "top", "right"]].set_visible(False)
    names = [classes[at] for at in shown]
    if len(shown) < len(classes):
        names.append("others")
    _name_classes(ax, [*keys[1:], keys[0]][: len(names)], names)
    return ax


def _name_classes(ax: Axes, keys: list[Any], names: Sequence[str]) -> None:
    legend = ax.legend(keys, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def draw_sizes(
    errors: dict[str, np.ndarray], bounds: dict[str, np.ndarray], ax: Axes | None
) -> Axes:
    """Errors (solid) and bounds (dashed) of the machines made of the first 0, 1, 2, … balls."""
    ax = ax or plt.subplots(layout="constrained")[1]
    lines = [(name, values, "-") for name, values in errors.items()]
    lines += [(f"{name} bound", values, "--") for name, values in bounds.items()]
    for (name, values, style), colour, marker in zip(lines, COLOURS, MARKERS, strict=False):
        ax.plot(values, linestyle=style, color=colour, marker=marker, markersize=4, label=name)
    ax.set(xlabel="balls", ylabel="error", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    return ax
