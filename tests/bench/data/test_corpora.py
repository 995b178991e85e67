from zipfile import ZipFile

import pandas as pd
import pytest

from coverleaf.bench.data.corpora import read_dmoz, read_intents, read_kldb, read_osha
from coverleaf.errors import InputError

OSHA = """ID,EventDate,Employer,Final Narrative,Event,EventTitle
1,12/31/2015,A,"He fell,
at the café.",4331,Fall to lower level
2,1/2/2016,B,NA,62,"Struck, unspecified "
"""


def zipped(folder, text):
    with ZipFile(folder / "osha.zip", "w") as archive:
        archive.writestr("injuries.csv", text.encode("cp1252"))
    return folder / "osha.zip"


def test_osha(tmp_path):
    data = read_osha(zipped(tmp_path, OSHA))
    assert data.X.tolist() == ["He fell,\nat the café.", "NA"]
    assert data.y.tolist() == ["4331", "62"]
    assert data.is_test.tolist() == [False, True]
    assert data.taxonomy.name(data.taxonomy.leaves(["62"])[0]) == "Struck, unspecified"
    assert "1 of the 2 codes" in data.notes[1]


@pytest.mark.parametrize(
    ("old", "new", "message"), [(",Event,", ",Code,", "Event"), ("1/2/2016", "soon", "soon")]
)
def test_another_file_is_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"not OSHA.*{message}"):
        read_osha(zipped(tmp_path, OSHA.replace(old, new)))


def dmoz(folder, hierarchy="1 2 3\n1 4\n", train="3 0:77 9:2 5:1\n4 0:78\n", test="4 0:1 12:3\n"):
    files = [folder / name for name in ("hierarchy", "train", "test")]
    for file, text in zip(files, (hierarchy, train, test), strict=True):
        file.write_bytes(text.encode())
    return read_dmoz(*files)


@pytest.mark.parametrize("hierarchy", ["1 2 3\n1 4\n", "\ufeff1 2 3 \r\n\r\n1\t4"])
def test_dmoz_drops_the_serial_number_and_takes_ids_in_any_order(tmp_path, hierarchy):
    data = dmoz(tmp_path, hierarchy)
    assert dict(data.X.todok().items()) == {(0, 5): 1, (0, 9): 2, (2, 12): 3}
    assert data.y.tolist() == ["3", "4", "4"]
    assert data.is_test.tolist() == [False, False, True]
    assert data.taxonomy.depth[data.taxonomy.leaves(["3", "4"])].tolist() == [3, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"train": "3 1:1\n\n4 2:\n"}, "train, line 3"),
        ({"test": "8 1:1\n"}, "'8'"),
        ({"test": ""}, "test is empty"),
        ({"hierarchy": "1 3\n2 3\n1 4"}, "'3' has two parents"),
    ],
)
def test_dmoz_mistakes_are_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        dmoz(tmp_path, **change)


def test_intents_keep_their_test_rows_and_find_their_domains(tmp_path):
    contents = "wake me\nplay it\n", "alarm_set\nplay_music\n", "no alarm\n", "alarm_off\n"
    contents += ('{"home": ["alarm_set", "play_music"], "work": ["alarm_off"]}',)
    files = [tmp_path / str(place) for place in range(5)]
    for file, content in zip(files, contents, strict=True):
        file.write_text(content)

    def domains(data):
        return [data.taxonomy.path(leaf)[0] for leaf in data.taxonomy.leaves(data.y)]

    data = read_intents(*files)
    assert data.X[data.is_test].tolist() == ["no alarm"]
    assert domains(data) == ["home", "home", "work"]
    assert domains(read_intents(*files[:4], separator="_")) == ["alarm", "play", "alarm"]
    files[0].write_text("wake me\n")
    with pytest.raises(InputError, match="differ in number"):
        read_intents(*files)


def test_kldb_takes_the_code_from_the_number(tmp_path):
    rows = {"Codenummer": ["B 01402-107", None], "Bezeichnung neutral kurz": ["Jäger/in", "Ende"]}
    with pd.ExcelWriter(path := tmp_path / "titles.xlsx") as book:
        pd.DataFrame().to_excel(book, sheet_name="Cover")
        pd.DataFrame(rows).to_excel(book, sheet_name="List", startrow=3, index=False)
    data = read_kldb(path)
    assert (data.X.tolist(), data.y.tolist()) == (["Jäger/in"], ["01402"])
    pd.DataFrame(rows).to_excel(path)
    with pytest.raises(InputError, match="not the list"):
        read_kldb(path)
