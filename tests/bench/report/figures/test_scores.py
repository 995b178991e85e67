from coverleaf.bench.report.figures.scores import calibration
from coverleaf.pages import canvas


def test_calibration_keeps_rows_of_equal_confidence_together(gathered, monkeypatch):
    figures = []
    monkeypatch.setattr(canvas, "_encode", lambda figure, _: figures.append(figure) or (b"", b""))
    error = gathered.predictions("generic", "d", "tree", [[0, 1, 1, 1] * 5], [[0.6, 0.9] * 10])
    gathered.fit("generic", "d", "tree", error)
    calibration(gathered.experiments()[0])
    assert figures[0].axes[0].lines[-1].get_xydata().round(6).tolist() == [[60, 50], [90, 100]]
