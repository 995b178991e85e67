"""Small invented books, each laid out as some publisher lays out a real one."""

import re

import pytest

from coverleaf import read_code_book
from coverleaf.errors import InputError

# Each book is its text, the paths of its leaves, and one leaf's title.
BOOKS = {
    "row numbers and a range": (
        """Seq. No.,2022 US   Code,2022 US Title
        ,,
        1,11,Farming
        2,111,Crops
        3,1111,Grain
        4,1112,Fruit
        5,31-33,Making
        6,311,Food
        7,3111,Feed
        8,332,Metal
        9,3321,Forging
        10,42,Trade
        11,423,Durables""",
        "11/111/1111 11/111/1112 31-33/311/3111 31-33/332/3321 42/423",
        "Forging",
    ),
    "titles, change marks and footnotes": (
        """2022 Structure,,
        "Note: * = title change, ** = new code",,
        T = agreed by three countries,,
        ,,
        Change Indicator,2022 Code,2022 Title
        ,11,Farming
        *,111,Crops
        ,112,Animals
        ,,
        ,44-45,Retail
        **,441,Cars
        ***,455,Stores
        ,,
        1 Some stores are counted twice.,,
        Source: the office,,""",
        "11/111 11/112 44-45/441 44-45/455",
        "Stores",
    ),
    "lettered sections": (
        """"Code","Description"
        "A","Farming"
        "01","Crops"
        "011","Annual crops"
        "0111","Grain"
        "0112","Rice"
        "02","Forestry"
        "021","Planting"
        "B","Mining"
        "05","Coal"
        "051","Hard coal\"""",
        "A/01/011/0111 A/01/011/0112 A/02/021 B/05/051",
        "Rice",
    ),
    "section headings": (
        """ligne;Code;Intitulés
        1;SECTION A;AGRICULTURE
        2;;
        3;01;Culture
        4;01.1;Cultures annuelles
        5;01.11;Céréales
        6;01.11Z;Céréales
        7;01.12;Riz
        8;01.12Z;Culture du riz
        9;SECTION B;MINES
        10;05;Houille
        11;05.1;Extraction""",
        "A/01/01.1/01.11/01.11Z A/01/01.1/01.12/01.12Z B/05/05.1",
        "Culture du riz",
    ),
    "a parent column and a column of other codes": (
        """Order,Level,Code,Parent,Description,This item includes,Reference to another book
        398481,1,A,,Farming,Use of plants,A
        398482,2,01,A,Crops,,01
        398483,3,01.1,01,Annual crops,,011
        398484,3,01.2,01,Perennial crops,,012
        398485,1,B,,Mining,,B
        398486,2,05,B,Coal,,05""",
        "A/01/01.1 A/01/01.2 B/05",
        "Coal",
    ),
    "ids, codes and the parents of both": (
        """ORDER_KEY,ID,CODE,NAME,PARENT_ID,PARENT_CODE,LEVEL
        10,A,A,Farming,,,1
        20,01,01,Crops,A,A,2
        30,011,01.1,Annual crops,01,01,3
        40,0111,01.11,Grain,011,01.1,4
        50,0112,01.12,Rice,011,01.1,4
        60,B,B,Mining,,,1
        70,05,05,Coal,B,B,2""",
        "A/01/01.1/01.11 A/01/01.1/01.12 B/05",
        "Rice",
    ),
    "parents by a key that is not the code": (
        """Key,Parent key,Code,Title
        100,,10000000,Live material
        101,100,10100000,Animals
        102,101,10101500,Livestock
        103,101,10101600,Birds
        104,,11000000,Minerals
        105,104,11100000,Ores""",
        "10000000/10100000/10101500 10000000/10100000/10101600 11000000/11100000",
        "Birds",
    ),
    "a total as the root": (
        """section,hscode,description,parent,level
        I,01,Animals,TOTAL,2
        I,0101,Horses,01,4
        I,010121,For breeding,0101,6
        I,010129,Others,0101,6
        II,06,Plants,TOTAL,2
        II,0601,Bulbs,06,4
        TOTAL,TOTAL,All goods,TOTAL,5""",
        "01/0101/010121 01/0101/010129 06/0601",
        "Bulbs",
    ),
    "parents in words": (
        """name,broader
        Toys,
        Kites,Toys
        Dolls,Toys
        Tools,
        Saws,Tools""",
        "Toys/Kites Toys/Dolls Tools/Saws",
        "Saws",
    ),
    "depths that restore lost zeros": (
        """Level,08 Code,Title EN,Definition
        1,1,Managers,They plan
        2,11,Chiefs,They lead
        3,111,Legislators,They vote
        2,12,Business managers,They run firms
        3,121,Finance managers,They count
        1,0,Armed forces,They serve
        2,1,Officers,They command
        3,11,Army officers,They march""",
        "1/11/111 1/12/121 0/01/011",
        "Army officers",
    ),
    "a level and its label in each pair of columns": (
        """version,major,major_label,minor,minor_label,unit,description
        V-08,1,Managers,11,Chiefs,111,Legislators
        V-08,1,Managers,11,Chiefs,112,Directors
        V-08,1,Managers,12,Business managers,121,Finance managers
        V-08,2,Professionals,21,Scientists,211,Physicists
        V-08,2,Professionals,21,Scientists,212,Chemists""",
        "1/11/111 1/11/112 1/12/121 2/21/211 2/21/212",
        "Chemists",
    ),
    "padded levels with names": (
        """Segment,Segment Name,Family,Family Name,Commodity,Commodity Name
        10000000,Live material,10100000,Animals,10101501,Cats
        10000000,Live material,10100000,Animals,10101502,Dogs
        10000000,Live material,10110000,Pet goods,10111301,Pet toys
        11000000,Minerals,11100000,Ores,11101501,Mica""",
        "10000000/10100000/10101501 10000000/10100000/10101502 10000000/10110000/10111301 "
        "11000000/11100000/11101501",
        "Mica",
    ),
    "stepped columns": (
        """Bureau of Figures,,,
        November 2017,,,
        ,,,
        Major Group,Minor Group,Detailed Occupation,
        11-0000,,,Management
        ,11-1000,,Executives
        ,,11-1011,Chiefs
        ,,11-1021,General managers
        13-0000,,,Business
        ,13-1000,,Operations
        ,,13-1011,Agents""",
        "11-0000/11-1000/11-1011 11-0000/11-1000/11-1021 13-0000/13-1000/13-1011",
        "Agents",
    ),
    "steps with each title beside its code": (
        """Bureau of Figures,,,,
        1220.0 Standard Classification of Occupations 2022,,,,
        Table 5 Groups and Occupations,,,,
        Major Group,,,,
        ,Minor Group,,,
        ,,Occupation,,Skill Level
        1,Managers,,,
        ,11,Chiefs,,
        ,,1111,Directors,1
        ,,1112,Legislators,1
        ,12,Farmers,,
        ,,1211,Fish farmers,2
        2,Professionals,,,
        ,21,Artists,,
        ,,2111,Actors,1
        ,,2112,Dancers,"2, 3"
        ,,,,
        © The Commonwealth 2022,,,,""",
        "1/11/1111 1/11/1112 1/12/1211 2/21/2111 2/21/2112",
        "Dancers",
    ),
    "chapters, blocks and dotted codes": (
        """code,title
        I,Infections
        A00-A09,Of the gut
        A00,Cholera
        A00.0,Classical cholera
        A00.1,Other cholera
        A01,Typhoid
        B00-B09,Of the skin
        B00,Herpes
        II,Growths
        C00-C97,Malignant
        C00-C14,Of the mouth
        C00,Of the lip
        D10-D36,Benign
        D10,Of the throat""",
        "I/A00-A09/A00/A00.0 I/A00-A09/A00/A00.1 I/A00-A09/A01 I/B00-B09/B00 "
        "II/C00-C97/C00-C14/C00 II/D10-D36/D10",
        "Herpes",
    ),
    "fixed widths with no header": (
        """00001 A00     0 Cholera                  Cholera
        00002 A000    1 Cholera, classical       Cholera, classical
        00003 A009    1 Cholera, unsp            Cholera, unspecified
        00004 A01     0 Typhoid                  Typhoid
        00005 A010    0 Typhoid fever            Typhoid fever
        00006 A0100   1 Typhoid fever, unsp      Typhoid fever, unspecified""",
        "A00/A000 A00/A009 A01/A010/A0100",
        None,
    ),
    "letters and digits in turn": (
        """atc_code,atc_name
        A,Digestion
        A01,Mouth
        A01A,Mouth drugs
        A01AA,Against decay
        A01AA01,Fluoride
        A01AB,Against germs
        B,Blood
        B01,Against clots""",
        "A/A01/A01A/A01AA/A01AA01 A/A01/A01A/A01AB B/B01",
        "Fluoride",
    ),
    "an outline that counts past nine": (
        """1,Food
        1.1,Bread
        1.2,Meat
        1.10,Tea
        1.11,Salt
        2,Drink
        2.1,Wine
        10,Schools
        10.1,Fees""",
        "1/1.1 1/1.2 1/1.10 1/1.11 2/2.1 10/10.1",
        "Salt",
    ),
    "padding, check digits and languages": (
        """CODE,DE,EN,FR
        03000000-1,Landbau,Farming,Culture
        03100000-2,Ernte,Harvest,Récolte
        03110000-5,Feldfrüchte,Crops,Plantes
        03111000-2,Saatgut,Seeds,Graines
        03200000-3,Getreide,Cereals,Céréales
        09000000-3,Energie,Energy,Énergie
        09100000-0,Brennstoffe,Fuels,Combustibles""",
        "03000000-1/03100000-2/03110000-5/03111000-2 03000000-1/03200000-3 09000000-3/09100000-0",
        "Seeds",
    ),
    "padding in pairs of digits": (
        """Code,Title
        10000000,Live material
        10100000,Animals
        10101500,Livestock
        10101501,Cats
        10101510,Mink
        10101511,Pigs
        10110000,Pet goods
        10111300,Pet care
        11000000,Minerals
        11100000,Ores""",
        "10000000/10100000/10101500/10101501 10000000/10100000/10101500/10101510 "
        "10000000/10100000/10101500/10101511 10000000/10110000/10111300 11000000/11100000",
        "Mink",
    ),
    "a tariff with indents and rows without a code": (
        """Number,Indent,Description
        0101,0,Horses and asses:
        ,1,Horses:
        0101.21.00,2,For breeding
        0101.21.00.10,3,Males
        0101.21.00.20,3,Females
        0101.30.00.00,1,Asses
        0102,0,Cattle:
        0102.21.00,1,For breeding""",
        "0101/0101.21.00/0101.21.00.10 0101/0101.21.00/0101.21.00.20 0101/0101.30.00.00 "
        "0102/0102.21.00",
        "Asses",
    ),
    "codes kept as text by a formula": (
        '''"Family","Code","Title"
        ="01",="01","Farming"
        ="01",="01.00","General farming"
        ="01",="01.0000","Farming in general"
        ="01",="01.01","Farm business"
        ="01",="01.0101","Farm accounts"
        ="03",="03","Nature"
        ="03",="03.01","Conservation"''',
        "01/01.00/01.0000 01/01.01/01.0101 03/03.01",
        "Conservation",
    ),
    "paths": (
        """# Version: 2021-09-21
        Toys
        Toys > Kites
        Toys > Dolls, Bears
        Tools
        Tools > Saws""",
        "Toys/Toys>Kites Toys/Toys>Dolls,Bears Tools/Tools>Saws",
        "Saws",
    ),
    "paths with ids": (
        """# Version: 2021-09-21
        1 - Toys
        3237 - Toys > Kites
        2 - Toys > Dolls, Bears
        536 - Tools
        80 - Tools > Saws""",
        "1/3237 1/2 536/80",
        "Dolls, Bears",
    ),
    "ids and a column of words for each level": (
        """1,Toys,,
        3237,Toys,Kites,
        2,Toys,Dolls,
        7,Toys,Dolls,Bears
        9,Toys,Dolls,Puppets
        536,Tools,,
        80,Tools,Saws,""",
        "1/3237 1/2/7 1/2/9 536/80",
        "Bears",
    ),
    "a column of words for each level": (
        """Department,Category
        Toys,Kites
        Toys,Dolls
        Toys,Other
        Tools,Saws
        Tools,Other""",
        "Toys/Kites Toys/Dolls Toys/Toys>Other Tools/Saws Tools/Tools>Other",
        "Saws",
    ),
    "ids, their parents and tiers": (
        """Relational ID System,,,Tiered Categories,
        Unique ID,Parent,Name,Tier 1,Tier 2
        1,,Cars,Cars,
        2,1,Vans,Cars,Vans
        3,1,Coupes,Cars,Coupes
        42,,Books,Books,
        v9i3On,42,Poetry,Books,Poetry""",
        "1/2 1/3 42/v9i3On",
        "Poetry",
    ),
    "code and title in one cell": (
        """A Farming
        01 Crops
        01.1 Annual crops
        01.2 Perennial crops
        B Mining
        05 Coal""",
        "A/01/01.1 A/01/01.2 B/05",
        "Coal",
    ),
    "a section beside prefix codes": (
        """Section,Code,Title
        A,01,Crops
        A,011,Annual crops
        A,012,Perennial crops
        A,02,Forestry
        A,021,Planting
        B,05,Coal
        B,051,Hard coal
        B,052,Lignite""",
        "A/01/011 A/01/012 A/02/021 B/05/051 B/05/052",
        "Lignite",
    ),
    "a flat list": ("code,title\n110,Farmer\n120,Forester\n210,Baker", "110 120 210", "Baker"),
    "a flat list with a round number": (
        "code,title\n10,Farmer\n11,Forester\n12,Fisher\n13,Baker",
        "10 11 12 13",
        "Baker",
    ),
    "a flat list from one": (
        "code,title\n" + "\n".join(f"{n},Job {'x' * n}" for n in range(1, 25)),
        " ".join(map(str, range(1, 25))),
        "Job x",
    ),
}
LEVELS = BOOKS["a level and its label in each pair of columns"][0]


def written(text):
    return "\n".join(map(str.strip, text.splitlines())) + "\n"


def leaf_paths(tree):
    return {"/".join(tree.path(leaf)).replace(" ", "") for leaf in tree.leaves(tree.labels)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("layout", BOOKS)
def test_each_layout_gives_its_tree_and_titles(save, layout):
    text, paths, title = BOOKS[layout]
    tree = read_code_book(save(written(text)))
    assert leaf_paths(tree) == set(paths.split())
    assert title is None or title in map(tree.name, tree.leaves(tree.labels))
    assert read_code_book(save(written(text)), columns=tree.book.columns).book == tree.book


@pytest.mark.parametrize("layout", ["lettered sections", "stepped columns", "paths with ids"])
@pytest.mark.parametrize(
    "form", [lambda s: "\ufeff" + s.replace("\n", "\r\n"), "Our book\n\n{}".format]
)
def test_a_book_saved_another_way(save, layout, form):
    text = written(BOOKS[layout][0])
    assert read_code_book(save(form(text), "b.txt")) == read_code_book(save(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("old,new,title\n11,21,Farm\n12,34,Wood\n21,47,Fish", "may be in 'old' or 'new'"),
        ("1,Crops\n11,Annual\n2,Forests\n21,Oaks\n11,Drinks", "'11' has different titles"),
        ("1,Crops\n11,Annual\n2,Forests\n21,Planting\n10,Food\n101,Meat", "leading zeros"),
        ("code,parent\na,b\nb,a\nc,a", "cycle"),
        ("code,parent\n11,1\n11,2\n12,1\n13,1", "two parents"),
        ("A,Farming\nB,Mining\nC,Making\n01,Crops\n05,Coal", "no codes follow section A"),
        (LEVELS.replace("1,Managers,12", "see 1,Managers,12"), "line 4: 'see 1' in 'major' is no"),
        (LEVELS.replace("1,Managers,11", ",Managers,11", 1), "line 3: '11' has another parent"),
        ("<book>\n  <a>Oats</a>\n  <a>Rye</a>\n</book>", "no column holds codes"),
        ("Dear reader\nthis is a letter\nand no book", "no column holds codes"),
        (
            "code,title,grade\n1,Chiefs,\n11,Mayors,2\n12,Judges,2\n2,Clerks,\n21,Typists,1",
            "under '1' by its code, but not by 'code' and 'grade'",
        ),
    ],
)
def test_an_unclear_book_is_refused(save, text, message):
    with pytest.raises(InputError, match=f"{message}.*--book-columns"):
        read_code_book(save(text))


@pytest.mark.parametrize("columns", [["NEW", "title"], [2], "new"])
def test_named_columns_settle_it(save, columns):
    tree = read_code_book(
        save("old,new,title\n11,21,Farm\n12,34,Wood\n21,47,Fish"), columns=columns
    )
    assert (tree.labels.tolist(), tree.name(1)) == (["21", "34", "47"], "Farm")


@pytest.mark.parametrize(
    ("layout", "old", "new"),
    [
        ("a level and its label in each pair of columns", "Managers,12", "MANAGERS.,12"),
        ("a level and its label in each pair of columns", "1,Managers,12", "１,Managers,12"),
        ("a level and its label in each pair of columns", "Chemists", "Chemists\nTotal,7,,67"),
        ("a level and its label in each pair of columns", ",21,", ",2.1E+01,"),
        ("a column of words for each level", "Toys,Dolls", "toys,Dolls"),
        ("a parent column and a column of other codes", "398481", '"398,481"'),
        ("parents by a key that is not the code", r"(?<=\d,10\d),", ".0,"),
    ],
)
def test_slips_of_typing_and_saving_change_nothing(save, layout, old, new):
    text = written(BOOKS[layout][0])
    assert re.search(old, text)
    assert read_code_book(save(re.sub(old, new, text), "b.csv")) == read_code_book(save(text))


def test_numbers_that_nest_by_chance_are_refused_until_the_user_says(save):
    path = save("code,name\n1,Toys\n3,Tools\n4,Food\n17,Books\n52,Cars")
    with pytest.raises(InputError, match="'17' lies under '1', yet nothing under 3, 4"):
        read_code_book(path)
    assert read_code_book(path, columns=["id=code"]).depth.max() == 1
    with pytest.raises(InputError, match=r"line 5: '17' lies under '1'.*digits="):
        read_code_book(path, columns=["code=code"])
    assert "1/17" in leaf_paths(read_code_book(path, columns=["code=code", "digits=1,2"]))


def test_dotted_codes_may_be_listed_in_an_annex_and_paragraphs_are_no_levels(save):
    long = "It covers what households buy to use at home and wherever else they may happen to be"
    rows = [("01", "Food", f"{long} 1", ""), ("01.1", "Bread", "", f"{long} 2")]
    rows += [("01.2", "Meat", "", f"{long} 3"), ("02", "Drink", f"{long} 4", "")]
    text = "\n".join(map(",".join, [("code", "title", "intro", "includes"), *rows]))
    tree = read_code_book(save(f"{text}\n01.1.1,Rolls,,"))
    assert leaf_paths(tree) == {"01/01.1/01.1.1", "01/01.2", "02"}
