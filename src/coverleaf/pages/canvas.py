"""What all figures share: the style, panels, and repeatable bytes."""

import io
import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, TypeVar

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from PIL import Image, PngImagePlugin

from coverleaf.pages.document import Block, Picture
from coverleaf.pages.lettering import make_legible, width_of, wrapped

Panel = TypeVar("Panel")
_LINE = 0.175  # inches; the height of a line of Japanese, which is more than that of Latin
_LETTER = 0.064  # inches; the mean width of a small Latin letter

_STYLE: Any = {
    "text.parse_math": False,  # A name such as $x$ stays text.
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e9ec",
    "figure.labelsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 5,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
}

# Okabe and Ito's colours, and Tol's: both sets are safe for colour-blind readers.
COLOURS = (
    "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#E69F00",
    "#332288", "#999933", "#882255", "#555555", "#000000", "#AA4499",
)  # fmt: skip
ORANGE, BLUE, GREEN, _, SKY = COLOURS[:5]
GUIDE: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.8}


def log_ticks(axis: Axis) -> None:
    """Plain numbers on a log axis; call it after drawing."""
    low, high = axis.get_view_interval()
    steps = (1, 2, 5) if high / low < 20 else (1, 3) if high / low < 500 else (1,)
    axis.set_major_locator(MaxNLocator(4) if high / low < 4 else LogLocator(subs=steps))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter("{x:g}")


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Make the vertical axis a list of names from the top down, at 0, 1, ...

    The figure grows if its rows are too low for the longest name.
    """
    labels = [wrapped(name, 36) for name in names]
    axes.set_yticks(range(len(names)), labels)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    spec, figure = axes.get_subplotspec(), axes.get_figure(root=True)
    assert spec is not None and figure is not None
    axes.tick_params(labelleft=spec.is_first_col())
    panel = len(names) * (_lines(labels) * _LINE + 0.04) + 0.3
    figure.set_figheight(max(figure.get_figheight(), spec.get_gridspec().nrows * panel + 0.6))


def picture(name: str, caption: str, panels: Sequence[Any], *args: Any, **kw: Any) -> list[Block]:
    """What `render` gives, as blocks of a section: none if there are no panels."""
    return [render(name, caption, panels, *args, **kw)] if panels else []


def render(
    name: str,
    caption: str,
    panels: Sequence[Panel],
    draw: Callable[[Axes, Panel], None],
    *,
    title: Callable[[Panel], str] = str,
    x: str = "",
    y: str = "",
    height: float = 2.3,
    width: float = 8.0,
    columns: int | None = None,
    software: str = "",
) -> Picture:
    """A figure with a panel for each of `panels`, which `title` heads and `draw` fills.

    A line that has a `gid` is in the legend under that text. `x` and `y` label all the panels,
    `height` is that of one row of them, in inches, and `software` is noted in the PNG file.
    Labels that no font of this machine can draw are numbered, and the caption gains their key.
    """
    rows = math.ceil(len(panels) / (columns or 4))
    columns = columns or math.ceil(len(panels) / rows)
    titles = [wrapped(title(panel), 72 // columns) for panel in panels]
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # A user's matplotlibrc must not change the bytes.
        matplotlib.rcParams.update(_STYLE)
        figure = Figure((width, rows * height + 0.6), dpi=150, layout="constrained")
        for index, panel in enumerate(panels):
            axes = figure.add_subplot(rows, columns, index + 1)
            axes.set_title(titles[index])
            axes.locator_params(nbins=4 if columns > 2 else 7)
            draw(axes, panel)
        further_lines = rows * (_lines(titles) - 1) + max(_add_legend(figure) - 1, 0)
        figure.set_figheight(figure.get_figheight() + further_lines * _LINE)
        if x:
            figure.supxlabel(wrapped(x, 100))
        if y:
            figure.supylabel(y)
        if numbered := make_legible(figure):
            key = "; ".join(f"[{n}] {words}" for n, words in enumerate(numbered, start=1))
            caption = f"{caption} No font that is installed can draw these labels: {key}.".strip()
        return Picture(name, caption, *_encode(figure, software))


def _lines(labels: Sequence[str]) -> int:
    return 1 + max((label.count("\n") for label in labels), default=0)


def _add_legend(figure: Figure) -> int:
    """Set a legend above the panels, in as many columns as fit. Returns its lines of text."""
    # Matplotlib would leave out a name that starts with _, so lines are keyed by their gid.
    keys = {gid: line for axes in figure.axes for line in axes.lines if (gid := line.get_gid())}
    if not keys:
        return 0
    labels = [wrapped(key, 28) for key in keys]
    widths = sorted((max(map(width_of, label.split("\n"))) for label in labels), reverse=True)
    inches = accumulate(0.55 + _LETTER * width for width in widths[:5])
    across = max(1, sum(used <= figure.get_figwidth() for used in inches))
    legend = figure.legend(
        keys.values(), ["-"] * len(keys), loc="outside upper center", ncols=across
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    return math.ceil(len(keys) / across) * _lines(labels)


def _encode(figure: Figure, software: str) -> tuple[bytes, bytes]:
    png, pdf = io.BytesIO(), io.BytesIO()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
    notes = PngImagePlugin.PngInfo()
    if software:
        notes.add_text("Software", software)
    # A palette makes the file a third of the size, and the page carries every figure.
    image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(png, "PNG", pnginfo=notes)
    figure.set_layout_engine(None)
    undated = dict.fromkeys(["CreationDate", "Creator", "Producer"])
    figure.savefig(pdf, format="pdf", metadata=undated)
    return png.getvalue(), pdf.getvalue()
