import pandas as pd
import pytest

from coverleaf.errors import InputError
from coverleaf.tables import frames
from coverleaf.tables.cells import read_cells
from coverleaf.tables.limits import LIMITS
from coverleaf.tables.numbers import read_columns
from coverleaf.tables.source import Format

pyreadstat = pytest.importorskip("pyreadstat")
pytest.importorskip("pyarrow")

WRITERS = {
    "parquet": pd.DataFrame.to_parquet,
    "feather": pd.DataFrame.to_feather,
    "dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "sav": pyreadstat.write_sav,
}


@pytest.fixture(params=WRITERS)
def path(request, tmp_path):
    frame = pd.DataFrame({"code": ["0110", "Café"], "soc": [2319.0, None], "rate": [1.125, 2.4]})
    WRITERS[request.param](frame, path := tmp_path / f"t.{request.param}")
    return path


@pytest.mark.parametrize("decimal", [None, ","])
def test_cells_are_as_a_csv_would_have_them(path, decimal):
    table = read_cells(path, ["code"], Format(decimal=decimal))
    assert table.column("code").tolist() == ["0110", "Café"]
    assert table.column("soc").tolist() == ["2319", ""]
    known = {"rate": {"decimal": ","}}
    assert read_columns(table, {"rate": True}, known).rate.tolist() == [1.125, 2.4]


def test_no_digit_is_lost_or_made_up(tmp_path):
    columns = {"id": pd.array([2**60 + 1, None]), "x": pd.array([1.1, 0], "float32")}
    pd.DataFrame(columns).set_index("id").to_parquet(path := tmp_path / "t.parquet")
    table = read_cells(path, [], Format())
    assert table.frame.to_numpy().tolist() == [[str(2**60 + 1), "1.1"], ["", "0"]]


def test_a_damaged_file_is_named(path):
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(InputError, match=f"cannot read .*{path.name}"):
        read_cells(path, [], Format())


def test_too_many_rows_are_not_read(path, monkeypatch):
    kind = frames.FRAME_FORMATS[path.suffix]
    monkeypatch.setitem(frames.FRAME_FORMATS, path.suffix, kind._replace(read=None))
    monkeypatch.setitem(LIMITS, "rows", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read_cells(path, [], Format())


@pytest.mark.parametrize(("ending", "library"), [("feather", "pyarrow"), ("sav", "pyreadstat")])
def test_a_missing_library_is_named(save, monkeypatch, ending, library):
    monkeypatch.setattr(frames, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=f"needs {library}"):
        read_cells(save("", f"t.{ending}"), [], Format())


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_labelled_values_lose_no_code_and_do_not_merge(tmp_path, ending):
    columns = {  # the values, their labels, and how they are read
        "job": ([1111, 2211, 2212], {1111: "Managers", 2211: "Doctors"}, ["1111", "2211", "2212"]),
        "kind": ([1, 2, 3], {1: "Bread", 2: "Other", 3: "Other"}, ["1", "2", "3"]),
        "sex": ([1, 2, 9], {1: "Man", 2: "Woman", 9: "Refused"}, ["Man", "Woman", "Refused"]),
        "hours": ([12, 40, 37], {40: "Full time"}, [12.0, 40.0, 37.0]),
    }
    values, labels, read = ({name: c[part] for name, c in columns.items()} for part in range(3))
    write = pyreadstat.write_dta if ending == "dta" else pyreadstat.write_sav
    write(pd.DataFrame(values), path := tmp_path / f"t.{ending}", variable_value_labels=labels)
    table = read_cells(path, [], Format())
    assert read_columns(table, dict.fromkeys(columns)).to_dict("list") == read
