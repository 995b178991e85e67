import pytest

from coverleaf.errors import InputError
from coverleaf.reading.load import load_table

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
    data = load_table(path, target="b", taxonomy={"levels": ["a", "b"]}, inner_codes="own")
    assert data.y.tolist() == ["Fall > Other", "Fire > Other", "Roof", "Fall", "Roof"]
    assert paths(data.taxonomy)["Fall"] == ("Fall", "unspecified")


def by_prefixes(save, labels, **options):
    rows = "".join(f"a job,{label}\n" for label in labels * 2)
    options = {"taxonomy": "prefixes"} | options
    return load_table(save("t,code\n" + rows), target="code", text="t", **options)


@pytest.mark.parametrize(
    ("labels", "path"),
    [
        (["1.1", "10.1", "1.10"], ("1", "1.10")),
        (["1.1", "1.10", "10.1"], ("10", "10.1")),
        (["10.20", "01.11"], ("01", "01.1", "01.11")),
        (["Tools > Saws", "Toys > Kites"], ("Toys", "Toys > Kites")),
    ],
)
def test_prefixes_do_not_cut_numbers_or_words(save, labels, path):
    data = by_prefixes(save, labels)
    assert (paths(data.taxonomy)[labels[-1]], data.notes) == (path, ())


@pytest.mark.parametrize(
    ("labels", "doubt"),
    [
        (["22110", "6100", "61110"], "'6100' may have lost a leading zero"),
        (["01.11", "0111"], "may be one code"),
    ],
)
def test_a_doubtful_tree_of_prefixes_stops_the_reading(save, labels, doubt):
    with pytest.raises(InputError, match=f"{doubt}.*--as-is 'code'"):
        by_prefixes(save, labels)
    assert by_prefixes(save, labels, as_is="code").taxonomy.labels.tolist() == labels


def test_a_word_among_codes_hangs_from_the_root(save):
    tree = by_prefixes(save, ["11", "12", "not codable"]).taxonomy
    assert paths(tree) == {"11": ("1", "11"), "12": ("1", "12"), "not codable": ("not codable",)}


@pytest.mark.parametrize("levels", [["a", "b"], ["a"]])
def test_a_later_table_without_the_levels_may_name_any_node(save, levels):
    first = save("x,a,b\n1,Fall,Stairs\n2,Fire,Gas\n3,Fall,Roof\n4,fall,Roof\n")
    later = save("x,b\n5,Gas\n6,Fall\n7,Fall > Roof\n", "later.csv")
    data = load_table(first, later, target="b", taxonomy={"levels": levels}, inner_codes="own")
    assert data.y.tolist() == ["Stairs", "Gas", "Roof", "Roof", "Gas", "Fall", "Roof"]
    assert paths(data.taxonomy)["Roof"] == ("Fall", "Roof")


@pytest.mark.parametrize(
    ("listed", "path"),
    [
        ("31-33 42 3118 4231", ("31-33", "3118")),
        ("4500 4520 4523 1500 1510", ("4500", "4520", "4523")),
    ],
)
def test_a_names_file_decides_which_prefixes_are_nodes(save, listed, path):
    names = save("".join(f"{code},Some name\n" for code in listed.split()), "names.csv")
    labels = [path[-1], listed.split()[-1]]
    assert paths(by_prefixes(save, labels, names={"file": names}).taxonomy)[path[-1]] == path


@pytest.mark.parametrize(
    "content", ["no,code,title\n1,11,Farming\n2,21,Baking\n", "title,code\nFarming,11\nBaking,21\n"]
)
def test_the_columns_of_a_names_file_are_found(save, content):
    tree = by_prefixes(save, ["11", "21"], names={"file": save(content, "names.csv")}).taxonomy
    assert [tree.name(node) for node in range(1, 5)] == ["1", "2", "Farming", "Baking"]


def test_the_columns_of_a_parents_file_are_found(save):
    file = save("order,code,parent\n1,1,\n2,11,1\n3,2,\n4,21,2\n", "parents.csv")
    tree = by_prefixes(save, ["11", "21"], taxonomy={"parents": file}).taxonomy
    assert paths(tree) == {"11": ("1", "11"), "21": ("2", "21")}


def test_a_side_files_sheet_and_its_unused_codes(save, workbook):
    sheets = {title: [["11", title], ["21", "b"], ["23", "c"]] for title in ("Jobs", "Places")}
    data = by_prefixes(save, ["11", "21"], names={"file": workbook(sheets)}, book_sheet="Places")
    assert data.taxonomy.name(data.taxonomy.leaves(["11"])[0]) == "Places"
    assert "left out: '23'" in data.remarks[-1]


def test_texts_in_a_tree_may_have_one_row_a_code(save):
    path = save("text,code\ngrows crops,11\nfells trees,12\nbakes bread,21\n")
    assert len(load_table(path, target="code", text="text", taxonomy="prefixes").y) == 3
    with pytest.raises(InputError, match="differs in every row"):
        load_table(path, target="code", text="text")
