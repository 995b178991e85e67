from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from coverleaf.bench.data.wipo import read_wipo_alpha, read_wipo_d, synthetic_section
from coverleaf.errors import InputError

RECORD = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE record SYSTEM "../ipctraining.dtd">
<record><ipcs ed="6" mc="{}"><ipc ic="A01B00100"/></ipcs>
<tis><ti xml:lang="EN">Métier</ti></tis><abs><ab>In short</ab></abs>
<cls><cl>A <b>loom</b>
that weaves</cl></cls><txts><txt>At length</txt></txts></record>"""


@pytest.fixture
def lists(tmp_path):
    train, test = tmp_path / "train.txt", tmp_path / "test.txt"
    train.write_text("./D/21/H/017/b.xml\n./B/01/D/003/c.xml\r\n./d/01/F/006/a.xml\n\n")
    test.write_text("./D/01/F/008/d.xml\n./B/01/D/003/e.xml\n./B/65/D/001/f.xml\n")
    return train, test


@pytest.fixture
def features(tmp_path):
    np.save(tmp_path / "train.npy", [[3, 4], [0, 2]])
    np.save(tmp_path / "test.npy", [[5, 0]])
    return tmp_path / "train.npy", tmp_path / "test.npy"


def write(folder, records):
    for name, text in records.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode("iso-8859-1"))


def test_section_d_is_pooled_and_labelled_in_sorted_order(features, lists):
    data = read_wipo_d(*features, *lists)
    assert_allclose(data.X, [[0.6, 0.8], [0, 1], [1, 0]])
    assert data.y.tolist() == ["D01F006", "D21H017", "D01F008"]
    assert data.taxonomy.path(data.taxonomy.leaves(data.y)[0]) == ("D01", "D01F", "D01F006")
    assert data.is_test is None


def test_files_that_do_not_belong_together_are_refused(features, lists):
    with pytest.raises(InputError, match=r"has 2 rows.*names 1"):
        read_wipo_d(*features, *lists[::-1])
    with pytest.raises(InputError, match="not a NumPy matrix"):
        read_wipo_d(*lists, *lists)
    with pytest.raises(InputError, match="not a name like"):
        read_wipo_d(*features, *features)


def test_the_collection_with_malformed_records(tmp_path):
    write(
        tmp_path,
        {
            "train/D/03/D/001/a.xml": RECORD.format("D03D00100"),
            "test/d/01/F/006/b.XML": RECORD.format("d01f00662"),
            "train/A/01/B/001/other-section.xml": RECORD.format("A01B00100"),
            "train/D/03/D/001/cut.xml": RECORD.format("D03D00100").partition("that weaves")[0],
            "train/D/03/D/001/misfiled.xml": RECORD.format("A01B00100"),
            "train/D/03/D/001/no-code.xml": RECORD.format(""),
            "train/D/03/D/001/no-text.xml": '<record><ipcs mc="D03D00100"/></record>',
        },
    )
    data = read_wipo_alpha(tmp_path, section="d")
    assert data.y.tolist() == ["D01F006", "D03D001"]
    assert data.X.tolist() == ["Métier A loom that weaves"] * 2
    assert "4 of 6 records are malformed" in data.notes[-1]
    assert "cut.xml" in data.notes[-1]
    assert read_wipo_alpha(tmp_path, "A", fields=("abstract",)).X.tolist() == ["In short"]


@pytest.mark.parametrize("fault", ["R&D", "a < b", "<p>open", "\x01", "&nbsp;"])
def test_a_fault_loses_a_record_only_in_a_field_that_is_used(tmp_path, fault):
    whole = RECORD.format("D03D00100")
    records = [whole.replace("At length", fault), whole[:-20], whole.partition("<cls>")[0]]
    write(tmp_path, {f"train/D/{n}.xml": record for n, record in enumerate(records)})
    assert read_wipo_alpha(tmp_path).X.tolist() == ["Métier A loom that weaves"] * 2
    with pytest.raises(InputError, match="No record"):
        read_wipo_alpha(tmp_path, fields=("description",))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"section": "B"}, "no XML files under train/B"),
        ({"section": "D"}, "No record of section D is readable"),
        ({"section": "Z"}, "A to H"),
        ({"fields": ["body"]}, "'body'"),
    ],
)
def test_collection_mistakes_are_named(tmp_path, options, message):
    write(tmp_path, {"train/D/a.xml": "<record>"})
    with pytest.raises(InputError, match=message):
        read_wipo_alpha(tmp_path, **options)


def test_a_synthetic_section_has_real_classes_and_says_what_it_is(lists):
    data = synthetic_section(*lists, rows=3)
    assert Counter(data.y.tolist()) == {"B01D003": 2, "B65D001": 1}
    assert "Synthetic" in data.notes[0]
    assert (data.X != synthetic_section(*lists, rows=3).X).nnz == 0
    assert (data.X != synthetic_section(*lists, rows=3, seed=1).X).nnz > 0
    with pytest.raises(InputError, match="has 3 records"):
        synthetic_section(*lists, rows=4)
