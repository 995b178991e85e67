import pytest

from coverleaf.bench.data.inpi import read_inpi
from coverleaf.errors import InputError


def gazette(*patents):
    entries = ""
    for number, title, *codes in patents:
        listed = "".join(
            f'<classificacao-internacional sequencia="{place}">{code}</classificacao-internacional>'
            for place, code in reversed(list(enumerate(codes, 1)))
        )
        entries += (
            f"<despacho><titulo>Exame</titulo><processo-patente><numero>{number}</numero>"
            f"<titulo>{title}</titulo><lista>{listed}</lista></processo-patente></despacho>"
        )
    return f"<revista>{entries}</revista>"


@pytest.fixture
def gazettes(save):
    first = gazette((1, "TELA", "H01L 27/32", "G09G 3/20"), (2, "", "A01B 1/00"), (3, "SEM CÓDIGO"))
    second = gazette((1, "TELA NOVA", "H04W 4/00"), (4, "PÁ", "A01B 1/02"), (5, "FIO", "H01B 7/00"))
    return save(first, "1.xml"), save(second, "2.xml")


def test_each_patent_counts_once_with_its_first_code(gazettes):
    data = read_inpi(*gazettes, train=1)
    assert data.X.tolist() == ["TELA", "PÁ", "FIO"]
    assert data.y.tolist() == ["H01L027", "A01B001", "H01B007"]
    assert data.is_test.tolist() == [False, True, True]
    assert data.taxonomy.depth.max() == 4


def test_a_section_is_a_task_of_three_levels(gazettes):
    data = read_inpi(*gazettes, section="H")
    assert (data.X.tolist(), data.taxonomy.depth.max()) == (["TELA", "FIO"], 3)


def test_a_file_that_is_cut_off_is_named(save):
    with pytest.raises(InputError, match=r"1\.xml is not a gazette"):
        read_inpi(save("<revista><despacho>", "1.xml"))
