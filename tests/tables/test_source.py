import gzip

import pytest

from coverleaf.errors import InputError
from coverleaf.tables import source
from coverleaf.tables.limits import LIMITS
from coverleaf.tables.source import check_rows, read_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Crème,1", "cp1252"), ("код,имя", "utf-16-le"), ("看護師,1", "iso-2022-jp"), ("看,1", "gbk")],
)
def test_the_named_encoding_serves_its_own_files_and_garbles_no_other(save, text, encoding):
    for saved_as in (encoding, "utf-8", "utf-8-sig", "utf-16"):
        assert read_text(save(text.encode(saved_as)), encoding) == text


@pytest.mark.parametrize("row", ["a,b\n", 'a,"b\nc ""d""\n"\r\n\n,,\n', 'pipe 12"\tb\r'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_rows_are_counted_exactly_without_being_parsed(save, monkeypatch, row, encoding):
    monkeypatch.setitem(LIMITS, "rows", 50)
    monkeypatch.setattr(source, "CHUNK", 17)
    check_rows(save(gzip.compress((row * 51).encode(encoding)), "t.csv.gz"), "utf-8")
    with pytest.raises(InputError, match="more than 50 rows"):
        check_rows(save((row * 52).encode(encoding)), "utf-8")
