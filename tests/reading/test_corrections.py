import numpy as np
import pandas as pd
import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table


def rows(seed, count=40):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(count, 3)).round(2), columns=list("abc"))
    texts = [f"word{one} word{two}" for one, two in rng.integers(500, size=(count, 2))]
    return table.assign(id=range(1000, 1000 + count), text=texts, k=rng.choice(["x", "y"], count))


@pytest.fixture(params=[{"text": "text"}, {"drop": "text"}])
def read(request, tmp_path):
    def load(*tables, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        tables[0].to_csv(paths[0], index=False)
        for table, path in zip(tables[1:], paths[1:], strict=True):
            table.to_csv(path, index=False, sep=";", decimal=",")
        return load_table(*paths, target="k", id="id", **request.param | options)

    return load


@pytest.mark.parametrize("form", ["{}", "{:.1f}", "{:06}", "{:,}", "{:.3E}"])
def test_a_correction_replaces_its_row_however_its_id_was_saved(read, form):
    fixes = rows(0).head(12).assign(k="z")
    data = read(rows(0), fixes.assign(id=fixes.id.map(form.format)))
    assert data.y.tolist() == [*rows(0).k[12:], *fixes.k]
    assert sorted(data.ids) == list(map(str, rows(0).id))


def test_a_correction_may_also_touch_up_its_row(read):
    fixes = rows(0).head(3).assign(a=9.5, k="z")
    assert len(read(rows(0), fixes.assign(text=fixes.text.str.upper() + ", more")).y) == 40


@pytest.mark.parametrize("count", [40, 3])
def test_tables_that_each_count_afresh_lose_no_row(read, count):
    with pytest.raises(InputError, match=r"line 2 of 2.csv would replace line 2 of 0.csv"):
        read(rows(0), rows(0), rows(1, count))
    assert len(read(rows(0), rows(1, count), as_is="id").y) == 40
