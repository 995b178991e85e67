"""`count`: each code's total in a table, with its interval, as a table and a chart."""

import math
from argparse import Namespace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from coverleaf.commands.evaluate import told_by
from coverleaf.commands.predict import check_out, open_model
from coverleaf.commands.training import show_field, some, warn
from coverleaf.errors import InputError
from coverleaf.files import check_destination, write_output
from coverleaf.model.counts import Counts, count_codes
from coverleaf.model.draw import DRAW
from coverleaf.model.sample import SampledTable, read_sample
from coverleaf.pages.canvas import SKY, name_rows, render
from coverleaf.pages.document import Picture
from coverleaf.pages.numbers import INTERVAL, code_and_name
from coverleaf.tables.header import lines_of
from coverleaf.tables.writing import write_table

CHARTED = 25  # codes
MARK = "coverleaf count"  # in the chart's file, which may then be replaced


def count(args: Namespace) -> None:
    model, form, allowed = open_model(args)
    check_out(args, model)
    chart = _chart_path(args.out)
    if chart:
        check_destination(
            chart, [args.model, args.table], lambda path: MARK.encode() in path.read_bytes()
        )
    sample = read_sample(model, args.table, form, told_by(args), allowed)
    if sample.sets is not None:
        lines = sample.table.frame.index[[len(codes) > 1 for codes in sample.sets]].tolist()
        raise InputError(
            f"a row counts under one code, but there are several codes in "
            f"{lines_of(lines, sample.table.file)}; name a column of main codes in --target"
        )
    counts = count_codes(model, sample)

    digits = max(0, 2 - math.floor(math.log10(sample.weight.mean())))
    table = counts.table[["code", "name", "estimate", "low", "high"]].round(digits)
    if not counts.is_corrected:
        table = table.assign(low="", high="", note="uncorrected")
    write_table([list(table), *table.to_numpy().tolist()], args.out, sheet="counts")
    if chart:
        drawn = _chart(counts, f"Sum of {args.weight}" if args.weight else "Rows")
        write_output(chart, drawn.png)

    weighted = f", which weigh {sample.weight.sum():,.10g}" if args.weight else ""
    show_field(
        "Rows", f"{len(sample.rows):,} of {args.table.name}{weighted}, for the model {model.id}"
    )
    show_field("Checked", _checked(sample, args.target or model.target))
    if counts.units < sample.checked.sum():
        show_field("Units", f"{counts.units:,}, since the checked rows were drawn in clusters")
    if sample.level.depth and not args.level:
        show_field("Level", f"{sample.level.depth}, as in the review")
    show_field("Largest", _largest(counts, max(digits - 2, 0)))
    for high in counts.table.high[counts.table.is_other]:
        most = f"{high:,.{max(digits - 2, 0)}f}"
        show_field("Other", f"a code that is not listed has at most {most}")
    show_field("Cut", _cut(counts, digits))
    show_field("Table", f"{(~counts.table.is_other).sum():,} codes in {args.out}")
    show_field("Chart", f"{chart} {drawn.caption}".strip() if chart else "")
    warn(counts.notes)
    if not counts.is_corrected:
        warn([f"The counts are uncorrected sums of probabilities, and may be far off. {DRAW}."])


def _chart_path(out: Path) -> Path | None:
    """Beside the table, unless that goes into a pipe or a device."""
    if (out.exists() and not out.is_file()) or out.absolute().is_relative_to("/dev"):
        return None
    is_packed = out.suffix.lower() in (".gz", ".bz2", ".xz")
    return (out.with_suffix("") if is_packed else out).with_suffix(".png")


def _checked(sample: SampledTable, target: str) -> str:
    rows = sample.checked.sum()
    if not rows:
        return f"no row has a {target!r}, so the counts are uncorrected and have no intervals"
    if sample.draw.chance is None:
        return (
            "every row"
            if sample.checked.all()
            else f"{rows:,} rows, taken as a simple random sample"
        )
    certain = (sample.draw.chance[sample.checked] == 1).sum()
    return f"{rows:,} rows: {certain:,} for certain, and {rows - certain:,} drawn by chance"


def _largest(counts: Counts, digits: int) -> str:
    def told(code: str, *values: float) -> str:
        estimate, low, high = (f"{value:,.{digits}f}" for value in values)
        return f"{code}: {estimate}" + (f" ({low} to {high})" if counts.is_corrected else "")

    largest = counts.table.nlargest(3, "estimate")[["code", "estimate", "low", "high"]]
    return some(told(*row) for row in largest.to_numpy().tolist())


def _cut(counts: Counts, digits: int) -> str:
    moved = (counts.table.estimate - counts.table.uncut).round(digits)
    if not moved.any():
        return ""
    return (
        f"{(moved != 0).sum():,} of the estimates lay outside what the checked rows leave "
        "possible. Each was moved to that limit, which changes their sum by "
        f"{moved.sum():+,.{digits}f}."
    )


def _chart(counts: Counts, unit: str) -> Picture:
    shown = counts.table.nlargest(CHARTED, "estimate")
    names = [code_and_name(*pair) for pair in zip(shown.code, shown.name, strict=True)]

    def draw(axes: Axes, _: str) -> None:
        places = np.arange(len(shown))
        axes.barh(places, shown.estimate, 0.7, color=SKY if counts.is_corrected else "#999999")
        axes.hlines(places, shown.low, shown.high, color="black", linewidth=1)
        name_rows(axes, [name if len(name) < 66 else f"{name[:64]}…" for name in names])
        axes.grid(axis="y", visible=False)
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.set(xlabel=unit, xlim=(0, None))

    which = "Counts" if len(shown) == len(counts.table) else f"The {CHARTED} largest counts"
    title = f"{which}, with {INTERVAL}s" if counts.is_corrected else f"{which}, uncorrected"
    return render("counts", "", [title], draw, height=0.3 * len(shown) + 0.3, software=MARK)
