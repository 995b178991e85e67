import random
from types import SimpleNamespace

import pytest

from coverleaf.bench.report.figures.looks import _USUAL, look
from coverleaf.pages.canvas import COLOURS


def looks(*groups):
    """The looks of the methods of each experiment of one report."""
    run = {"experiments": {index: {"methods": group} for index, group in enumerate(groups)}}
    return [{m: look(SimpleNamespace(run=run), m) for m in group} for group in groups]


@pytest.mark.parametrize("seed", range(20))
def test_methods_that_meet_never_look_alike(seed):
    rng = random.Random(seed)
    pool = [*_USUAL, *(f"mine{number}" for number in range(30))]
    groups = [rng.sample(pool, rng.choice([2, 6, 12, 13, 40])) for _ in range(rng.randint(1, 3))]
    for styles in looks(*groups):
        assert len({(style["color"], style["marker"]) for style in styles.values()}) == len(styles)


def test_up_to_twelve_methods_differ_in_colour_and_in_marker():
    rng = random.Random(0)
    for _ in range(50):
        (styles,) = looks(rng.sample([*_USUAL, "a", "b", "c"], len(COLOURS)))
        for key in ("color", "marker"):
            assert len({style[key] for style in styles.values()}) == len(COLOURS)


def test_a_method_has_one_look_in_a_report():
    first, second = looks(["rules", "mine"], ["mine", "scm-pb-fixed", "rules"])
    assert (first["rules"], first["mine"]) == (second["rules"], second["mine"])
    assert second["rules"]["color"] != second["scm-pb-fixed"]["color"]
