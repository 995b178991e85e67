"""No line is lost, and no ordinary file is refused."""

import csv
import io
import random

import pytest

from coverleaf.errors import InputError
from coverleaf.tables.cells import read_cells
from coverleaf.tables.source import Format


def strays(row, span):
    texts = ["text", "one", "two", '"best', *["more"] * (span - 2), 'pipe 12"', "last"]
    return texts, [row.format(text, line) for line, text in enumerate(texts)]


@pytest.mark.parametrize("row", ["{}", "{},k", "{1};{0};k", "k|{}", "{1},{0}"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("span", [2, 6])
def test_rows_between_stray_quotes_are_refused_until_an_option_settles_them(save, row, end, span):
    texts, lines = strays(row, span)
    path = save(end.join(lines))
    with pytest.raises(InputError, match=f"lines 4 to {3 + span}: .* --quotes plain"):
        read_cells(path, ["text"], Format())
    assert read_cells(path, ["text"], Format(quotes="plain")).column("text").tolist() == texts[1:]
    assert len(read_cells(path, ["text"], Format(quotes="standard")).frame) == 4


def test_a_tsv_with_stray_quotes_needs_no_option(save):
    texts, lines = strays("{1}\t{0}", 6)
    table = read_cells(save("\n".join(lines)), ["text"], Format())
    assert table.column("text").tolist() == texts[1:]


@pytest.mark.parametrize("names", ["text", "id,text", "text,code", "id,text,code", "who,text"])
def test_texts_of_several_lines_are_no_stray_quotes(save, names):
    draw = random.Random(0)
    lines = ["Dear all,", "it fell, and broke", "High Street, Leeds", "Yours", "", "no, no, no"]
    rows = [
        {
            "id": n,
            "who": f"person {n}",
            "text": "\n".join(["So", *draw.choices(lines, k=draw.randrange(5)), "end"]),
            "code": draw.choice(["fall", "burn"]),
        }
        for n in range(300)
    ]
    writer = csv.DictWriter(text := io.StringIO(), names.split(","), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    table = read_cells(save(text.getvalue()), ["text"], Format())
    assert table.column("text").tolist() == [row["text"] for row in rows]


ROWS = "id,text,age,code\n1,cook,30,a\n2,nurse,41,b\n{}\n4,clerk,25,a\n"


def test_a_row_may_lack_its_last_cells(save):
    table = read_cells(save(ROWS.format("3,pilot")), ["code"], Format())
    assert (table.column("code").tolist(), table.notes) == (["a", "b", "", "a"], ())


@pytest.mark.parametrize(("row", "line"), [("3,pilot,b", 4), ("3,airline\npilot,50,b", 5)])
def test_a_row_whose_cells_have_slipped_is_refused(save, row, line):
    with pytest.raises(InputError, match=f"line {line}: 3 of 4 cells"):
        read_cells(save(ROWS.format(row)), ["code"], Format())


def test_notes_below_the_table_are_no_rows(save):
    table = read_cells(save(ROWS.format("# checked") + "Source: a survey\n"), ["code"], Format())
    assert table.column("id").tolist() == ["1", "2", "4"]
    assert "lines 4, 6" in table.notes[0]


@pytest.mark.parametrize(
    "content",
    ['id,text,n\n1,"a, b",7\n2,",7\n3,",7\n4,c,7\n', 'text\ncook\n"\nnurse\nvet\n"\nclerk\n'],
)
def test_ditto_marks_swallow_no_rows(save, content):
    with pytest.raises(InputError, match="--quotes plain"):
        read_cells(save(content), ["text"], Format())
