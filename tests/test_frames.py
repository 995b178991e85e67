"""Tables and columns of polars and Arrow, and pandas' extension arrays, give what plain ones do."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import coverleaf
from coverleaf.features.columns import TableFeatures

pl, pa = pytest.importorskip("polars"), pytest.importorskip("pyarrow")
KEPT = Path(__file__).parent / "model/kept"
COLUMNS = {"polars": pl.Series, "Arrow": pa.array, "extension": pd.array}
COLUMNS["chunks"] = lambda cells: pa.chunked_array([cells])
TABLES = {"polars": pl.DataFrame, "Arrow": pa.table, "batch": pa.record_batch}
TABLES["extension"] = lambda table: pa.table(table).to_pandas(types_mapper=pd.ArrowDtype)
TABLE = {
    "x": [None if n % 7 == 0 else n % 10 for n in range(60)],
    "y": [None if n % 9 == 0 else n / 8 for n in range(60)],
    "shade": [[None, "dark", "pale"][n % 3] for n in range(60)],
    "flag": [None if n % 11 == 0 else n % 4 == 0 for n in range(60)],
}
LABELS = ["yes" if flag else "no" for flag in TABLE["flag"]]


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_texts(column):
    texts = ["fell roof", None, "burned floor"]
    assert coverleaf.TextFeatures().fit_transform(column(texts)).getnnz(1).tolist() == [2, 0, 2]
    model = coverleaf.load(KEPT / "v3-text.model")
    expected = model.predict(texts[::2])
    assert model.predict(column(texts[::2])).equals(expected)
    assert model.predict({"story": column(texts[::2])}).equals(expected)


@pytest.mark.filterwarnings("ignore:Gaps in column")
@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_tables_with_gaps(table):
    given, plain = table(TABLE), pd.DataFrame(TABLE)
    assert_array_equal(TableFeatures().fit_transform(given), TableFeatures().fit_transform(plain))
    machine = coverleaf.RuleMachineCV(1, shapes="list", cv=2).fit(given, pa.array(LABELS))
    assert machine.predict(given).tolist() == machine.predict(plain).tolist() == LABELS
    model = coverleaf.load(KEPT / "v3-kernel-logistic.model")
    assert model.predict(given).equals(model.predict(plain))


@pytest.mark.parametrize("name", ["KernelLogisticCV", "SetCoveringMachine"])
@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_estimators_of_numbers(table, name):
    numbers = {"a": list(range(40)), "b": np.cos(np.arange(40)).tolist()}
    labels, plain = ["low"] * 20 + ["high"] * 20, pd.DataFrame(numbers)
    model = getattr(coverleaf, name)().fit(table(numbers), pl.Series(labels))
    twin = getattr(coverleaf, name)().fit(plain, labels)
    assert_array_equal(model.decision_function(table(numbers)), twin.decision_function(plain))
