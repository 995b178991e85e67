import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def clinic():
    """A raw table with gaps, awkward names and rare levels, and labels of some classes."""

    def draw(seed, rows=300, classes=2):
        random = np.random.default_rng(seed)

        def gappy(cells):
            return pd.Series(cells).mask(random.random(rows) < 0.1)

        wards = ["east", "not west", "1", 'the "annex"', f"new {seed}"]
        table = pd.DataFrame(
            {
                "age": gappy(random.integers(20, 80, rows).astype(float)),
                "dose (mg)": gappy(random.normal(0, 1e-3, rows)),
                "ward": gappy(random.choice(wards, rows, p=[0.3, 0.3, 0.2, 0.15, 0.05])),
                "total": 1e6 + random.random(rows),
                "smokes": random.random(rows) < 0.4,
            }
        )
        near = (table.age - 50) ** 2 / 400 + (table["dose (mg)"] * 1e3) ** 2 < 1
        risk = 2.0 * near + table.ward.isin(wards[1:3]) + table.smokes + table.age.isna()
        risk += 1.5 * (table.total > 1e6 + 0.6) + random.normal(0, 0.4, rows)
        return table, pd.qcut(risk, classes, labels=["well", "ill", "2"][:classes]).astype(str)

    return draw
