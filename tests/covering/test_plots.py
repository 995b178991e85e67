import numpy as np
import pytest
from matplotlib.figure import Figure

from coverleaf import PacBayesSCM


@pytest.mark.parametrize(("metric", "norm"), [("l2", 2), ("l1", 1), ("linf", np.inf)])
def test_outlines_lie_at_the_radius_and_names_stay_text(draw, metric, norm):
    X, y = draw(0)
    machine = PacBayesSCM(metric=metric, max_balls=2, max_features=2).fit(X, y)
    names = [r"$\nosuch$", "_b", r"$\nosuch$"]
    ax = machine.plot_balls(
        X, y, ax=Figure().subplots(), feature_names=names, class_names=names[:2]
    )
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names[:2]
    outlines = [line.get_xydata() for line in ax.lines if line.get_linestyle() == "-"]
    for ball, outline in zip(machine.balls_, outlines, strict=True):
        offsets = outline - ball.centre[machine.features_]
        np.testing.assert_allclose(np.linalg.norm(offsets, norm, axis=1), ball.radius)


def test_three_dimensions_are_refused(draw):
    with pytest.raises(ValueError, match="two columns"):
        PacBayesSCM().fit(*draw(0)).plot_balls(*draw(0))


def test_sizes_are_those_of_smaller_machines(draw):
    (X, y), test = draw(0, rows=200), draw(1)
    machine = PacBayesSCM(max_balls=3).fit(X, y)
    ax = machine.plot_sizes(*test, ax=Figure().subplots())
    curves = {line.get_label(): line.get_ydata() for line in ax.lines}
    for size in range(4):
        smaller = PacBayesSCM(max_balls=size).fit(X, y)
        assert curves["training error"][size] == pytest.approx(1 - smaller.score(X, y))
        assert curves["test error"][size] == pytest.approx(1 - smaller.score(*test))
        for method, bound in smaller.risk_bounds().items():
            assert curves[f"{method} bound"][size] == pytest.approx(bound)
    ax = machine.void_guarantee("scaled").plot_sizes(ax=Figure().subplots())
    assert [line.get_label() for line in ax.lines] == ["training error"]
