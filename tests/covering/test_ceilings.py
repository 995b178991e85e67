import numpy as np
import pytest

from coverleaf.covering.ceilings import LANES, ceilings, list_events


@pytest.mark.parametrize("margin", [0.0, 0.01, 0.7])
@pytest.mark.parametrize("spread", [0, 12])
def test_ceilings_are_never_too_low_and_close(margin, spread):
    random = np.random.default_rng(0)
    runs, centres, rows = LANES + 7, 8, 150
    distance = np.sort(random.exponential(size=(centres, rows)).round(2), axis=1)
    distance[:, 0] = 0
    order = np.argsort(random.random((centres, rows)), axis=1).astype(np.uint32)
    outside = np.arange(centres) % 2 == 1
    weights = random.normal(size=(runs, rows)) * 10 ** (spread * random.random((runs, rows)))
    weights -= random.random((runs, 1))
    found = np.empty((runs, centres))
    events = list_events(order, distance, outside, margin)
    ceilings(events, outside, weights, np.arange(runs), found)

    for centre, near in enumerate(distance):
        starts = np.concatenate([[-1.0], near, near - margin])[:, None]
        held = np.clip((starts + margin - near) / margin, 0, 1) if margin else near <= starts
        best = ((1 - held if outside[centre] else held) @ weights[:, order[centre]].T).max(axis=0)
        assert (found[:, centre] >= best).all()
        assert (found[:, centre] <= best + 1e-4 * np.abs(weights).sum(axis=1)).all()
