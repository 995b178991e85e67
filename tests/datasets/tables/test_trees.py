import pytest

from coverleaf.datasets.tables import load_table
from coverleaf.errors import InputError

ROWS = "x,top,code,title\n1,0,01,One\n2,0,02,<b>\n3,1,11,=1+1\n4,0,01,One\n"
PATHS = {"01": ("0", "01"), "02": ("0", "02"), "11": ("1", "11")}


def paths(tree):
    return {label: tree.path(tree.leaves([label])[0]) for label in tree.labels.tolist()}


@pytest.mark.parametrize("taxonomy", ["prefixes", {"levels": ["Top"]}, {"levels": ["top", "code"]}])
def test_prefixes_and_levels(save, taxonomy):
    data = load_table(save(ROWS), target="code", taxonomy=taxonomy, names={"column": "title"})
    assert paths(data.taxonomy) == PATHS
    assert data.taxonomy.name(data.taxonomy.leaves(["11"])[0]) == "=1+1"
    assert list(data.X) == (["x", "top"] if taxonomy == "prefixes" else ["x"])


@pytest.mark.parametrize(
    "content",
    [
        "01,0\n02,0\n11,1\n",
        "child,parent\n0,\n01,0\n02,0\n11,1\n",
        "0,\n1,\n01,0\n02,0\n11,1\n",
        "11,1\n01,0\n02,0\n",
        "\ufeffThe tree\r\nParent code;Code\r\n0;01\r\n0;02\r\n1;11\r\n",
    ],
)
def test_parent_file(save, content):
    parents, names = save(content, "parents.csv"), save("code,name\n0,Zero\n", "names.csv")
    tree = load_table(
        save(ROWS), target="code", taxonomy={"parents": parents}, names={"file": names}
    ).taxonomy
    assert paths(tree) == PATHS
    assert tree.name(tree.parent[tree.leaves(["01"])[0]]) == "Zero"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("01,0\n02,0\n11,1\n01,1\n", "'01' has two parents"),
        ("01,0\n02,0\n11,1\n0,01\n", "cycle"),
        ("01,0\n02,0\n", "'11'"),
    ],
)
def test_a_broken_tree_is_named(save, content, message):
    with pytest.raises(InputError, match=message):
        load_table(save(ROWS), target="code", taxonomy={"parents": save(content, "parents.csv")})


def test_levels_with_repeated_names_and_rows_at_an_inner_node(save):
    path = save("x,a,b\n1,Fall,Other\n2,Fire,Other\n3,Fall,Roof\n4,Fall,\n5,Fall,Roof\n")
    data = load_table(path, target="b", taxonomy={"levels": ["a", "b"]})
    assert data.y.tolist() == ["Fall > Other", "Fire > Other", "Roof", "Fall", "Roof"]
    assert paths(data.taxonomy)["Fall"] == ("Fall", "unspecified")
