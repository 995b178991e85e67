from zipfile import ZipFile

import pytest

from coverleaf.datasets.corpora import read_dmoz, read_osha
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
