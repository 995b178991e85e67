import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table
from coverleaf.tables.limits import LIMITS

LEAVES = [f"{top}{n}" for top in "AB" for n in range(1, 5)]
BOOK = "code,title\n" + "".join(f"{code},Kind {code}\n" for code in sorted([*"AB", *LEAVES]))


@pytest.fixture
def read(save):
    def load(*lists, **options):
        tables = [
            save("text,code\n" + "".join(f"a job,{label}\n" for label in labels), f"{number}.csv")
            for number, labels in enumerate(lists)
        ]
        book = save(BOOK, "book.csv")
        return load_table(*tables, target="code", text="text", code_book=book, **options)

    return load


def path(tree, label):
    return tree.path(tree.leaves([label])[0])


def test_every_slip_is_named_with_its_line(read):
    with pytest.raises(InputError, match="--extra-code") as refusal:
        read(LEAVES * 5, ["A1", "A11", "B2 or B3", "C7", "A11"])
    for named in "'A11' in 2 rows of 1.csv (lines 3, 6)", "'B2 or B3' in line 4", "'C7' in line 5":
        assert named in str(refusal.value)


def test_extra_codes_leave_the_books_own_as_they_are(read):
    tree = read([*LEAVES, "A11", "uncodable"], extra_codes=["A11", "uncodable"]).taxonomy
    assert [path(tree, label) for label in ("A1", "A11", "uncodable")] == [
        ("A", "A1"),
        ("A", "A11"),
        ("uncodable",),
    ]


def test_a_table_may_carry_the_book_on_by_a_level_but_a_later_one_may_not_slip(read):
    finer = [f"A{n}.{m}" for n in (1, 2, 3) for m in (1, 2)]
    labels = (LEAVES[3:] * 2 + finer) * 2
    tree = read(labels, ["A1.2", "B1"]).taxonomy
    assert (path(tree, "A1.2"), "A1" in tree.labels) == (("A", "A1", "A1.2"), False)
    with pytest.raises(InputError, match=r"book: 'A1.7' in line 2 of 1.csv\."):
        read(labels, ["A1.7", "B1"])


def test_a_book_past_the_limit_keeps_the_codes_that_have_rows(read, save, monkeypatch):
    monkeypatch.setitem(LIMITS, "classes", 3)
    data = read(["A1", "B2"])
    assert data.taxonomy.labels.tolist() == ["A1", "B2"]
    assert "only the 2 codes that rows have" in data.remarks[0]
    with pytest.raises(InputError, match="more than 3 classes"):
        read()


def test_a_book_alone(read):
    data = read()
    assert (len(data.y), data.kind, data.taxonomy.labels.tolist()) == (0, "text", LEAVES)
    with pytest.raises(InputError, match="--weight has no meaning without a table"):
        read(weight="w")


def test_a_flat_book_takes_its_tree_from_prefixes_on_request(save):
    flat = save("code,title\n11,Farmer\n12,Forester\n21,Baker\n", "flat.csv")
    assert path(load_table(code_book=flat, taxonomy="prefixes").taxonomy, "12") == ("1", "12")


def test_cells_with_several_codes_are_no_slips(read):
    cells = ["A1; B2", "B3; a2", "A4"] * 2
    with pytest.raises(InputError, match=r"lines 2, 5.*--code-separator ';'"):
        read(["A1; B2", "A4", "A3", "A1; B2"])
    assert read(cells, code_separator=";").sets.classes[:2] == [("A1", "B2"), ("B3", "A2")]
