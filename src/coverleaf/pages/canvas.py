"""What all figures share: the style, panels, and repeatable bytes."""

import io
import math
from collections.abc import Callable, Sequence
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from PIL import Image, PngImagePlugin

from coverleaf.pages.document import Block, Picture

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

# Okabe and Ito's colours, then Tol's: both sets are safe for colour-blind readers.
COLOURS = (
    "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#E69F00",
    "#332288", "#999933", "#882255", "#555555", "#44AA99", "#AA4499",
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
    """Make the vertical axis a list of names from the top down, at 0, 1, ..."""
    axes.set_yticks(range(len(names)), [fill(name, 36) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    spec = axes.get_subplotspec()
    axes.tick_params(labelleft=spec is None or spec.is_first_col())


def picture(
    name: str, caption: str, panels: Sequence[Any], *args: Any, **layout: Any
) -> list[Block]:
    """What `render` gives, as blocks of a section: none if there are no panels."""
    return [render(name, caption, panels, *args, **layout)] if panels else []


def render(
    name: str,
    caption: str,
    panels: Sequence[str],
    draw: Callable[[Axes, str], None],
    *,
    x: str = "",
    y: str = "",
    height: float = 2.3,
    width: float = 8.0,
    software: str = "",
) -> Picture:
    """A figure with one panel for each of `panels`, which `draw` fills.

    A line that has a `gid` is in the legend under that text. `x` and `y` label all the panels,
    `height` is that of one row of them, in inches, and `software` is noted in the PNG file.
    """
    rows = math.ceil(len(panels) / 4)
    columns = math.ceil(len(panels) / rows)
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # A user's matplotlibrc must not change the bytes.
        matplotlib.rcParams.update(_STYLE)
        figure = Figure((width, rows * height + 0.6), dpi=150, layout="constrained")
        keys: dict[str, Line2D] = {}
        for index, panel in enumerate(panels):
            axes = figure.add_subplot(rows, columns, index + 1)
            axes.set_title(fill(panel, 80 // columns))
            axes.locator_params(nbins=4 if columns > 2 else 7)
            draw(axes, panel)
            # Matplotlib would leave out a name that starts with _, so lines are keyed by their gid.
            keys |= {gid: line for line in axes.lines if (gid := line.get_gid())}
        if keys:
            lines, blanks, across = list(keys.values()), ["-"] * len(keys), min(len(keys), 5)
            legend = figure.legend(lines, blanks, loc="outside upper center", ncols=across)
            for text, key in zip(legend.get_texts(), keys, strict=True):
                text.set_text(fill(key, 28))
        if x:
            figure.supxlabel(x)
        if y:
            figure.supylabel(y)
        return Picture(name, caption, *_encode(figure, software))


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
