import pytest

from coverleaf.files import SHIPPED
from coverleaf.pages.formats import document_files


@pytest.mark.parametrize("points", [10, 12])
def test_every_kind_of_table_fits_the_page(gathered, unrendered, overflows, points):
    files = document_files(gathered.everything().document())
    tables = {name: text for name, text in files.items() if name.endswith(".tex")}
    assert overflows(tables, points) == []


def test_every_committed_table_fits_the_page(overflows):
    paths = sorted(SHIPPED.glob("reports/reference/*/tables/*.tex"))
    tables = {f"{path.parts[-3]}/{path.name}": path.read_text("utf-8") for path in paths}
    assert tables
    assert overflows(tables) == []
