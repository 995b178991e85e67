"""Invented books on which a likely reading is wrong: they give the right tree, or a refusal."""

import openpyxl
import pytest
from openpyxl.styles import Alignment, Font

from coverleaf import read_code_book
from coverleaf.errors import InputError

COUNTED = [*range(100, 124), *range(200, 213)]
PADDED = [f"{a}{b}{c}" for a in "12" for b in "12" for c in "0123"]

# Each book is its text and the paths of its leaves.
READ = {
    "numbers that start again under each heading": (
        "Code,Title\nSection A,Land\n14,Oats\n27,Rye\nSection B,Sea\n14,Cod\n33,Eel",
        "A/A>14 A/27 B/B>14 B/33",
    ),
    "dashes that say more than the codes": (
        "Code,Title\n01,Horses\n0120,- Tame\n0121,- - Foals\n02,Cattle\n0220,- Cows",
        "01/0120/0121 02/0220",
    ),
    "indented titles": (
        'Code,Title\n70,Land\n14,"  Oats"\n27,  Rye\n55,Sea\n33,"  Cod"',
        "70/14 70/27 55/33",
    ),
    "spaces that only align the titles": (
        "Code,Title\n7,    Oats\n140,  Rye\n25,   Cod\n3100, Eel",
        "7 140 25 3100",
    ),
    "tens that lie above their units": (
        "Code,Title\n100,Land\n101,Soil\n110,Crops\n111,Oats\n113,Rye\n120,Woods\n121,Oaks\n"
        "200,Sea\n210,Fish\n211,Cod",
        "100/101 100/110/111 100/110/113 100/120/121 200/210/211",
    ),
    "units that count past their tens": (
        "Code,Title\n" + "\n".join(f"{n},Job {'x' * (n % 90)}" for n in COUNTED),
        " ".join(f"{n // 100}00/{n}" for n in COUNTED if n % 100),
    ),
    "a padded code whose own parent is not listed": (
        "\n".join(f"{code},Job {'x' * n}" for n, code in enumerate(["100", "200", "231", *PADDED])),
        "200/231 " + " ".join(f"{c[0]}00/{c[:2]}0/{c}" for c in PADDED if c[2] != "0"),
    ),
    "a gap as the first code": ("Title,Code\nNone,NA\nOats,1\nRye,2\nCod,3", "NA 1 2 3"),
    "several ways not to know": ("Code,Title\nDK,Unsure\n1,Oats\nNA,None\n2,Rye", "DK NA 1 2"),
    "an unknown above a tree": (
        "Code,Title\nXX,Unknown\n1,Land\n11,Oats\n2,Sea\n21,Cod",
        "XX 1/11 2/21",
    ),
    "no answer among sections": (
        "Code,Title\nNA,None\nA,Land\n01,Oats\nB,Sea\n05,Cod\n-1,Refused",
        "NA A/01 B/05 -1",
    ),
    "one section": (
        "Code,Title\nC,Making\n10,Food\n101,Meat\n11,Drink\n111,Wine",
        "C/10/101 C/11/111",
    ),
    "negative codes under an unknown header": (
        "occ,words\n-2,Refused\n-1,No answer\n1,Land\n11,Oats\n2,Sea\n21,Cod\n-11,Absent",
        "-2 -1 1/11 2/21 -11",
    ),
    "odd codes under an unknown header": (
        "occ,words\nREF,Refused\nDNK,No answer\n14,Oats\n27,Rye\n33,Cod\n48,Eel",
        "REF DNK 14 27 33 48",
    ),
    "parents after their codes, with depths in words": (
        "Code,Parent,Level\n011,01,group\n01,A,division\n051,05,group\n05,B,division\n"
        "A,,section\nB,,section",
        "A/01/011 B/05/051",
    ),
    "prefixes after their codes, with depths in words": (
        "Code,Title,Level\n111,Oats,unit\n112,Rye,unit\n11,Crops,minor\n1,Land,major\n"
        "211,Cod,unit\n21,Fish,minor\n2,Sea,major",
        "1/11/111 1/11/112 2/21/211",
    ),
    "a row with no code inside a branch": (
        "Code,Title\n1,Land\n,Cereals:\n11,Oats\n2,Sea\n,Fish:\n21,Cod",
        "1/11 2/21",
    ),
    "parents padded with x": (
        "Code,Title\n1-XX,Land\n1-01,Primers\n1Axx,Crops\n1A05,Oats\n1A10,Rye\n2-XX,Sea\n"
        "2Axx,Fish\n2A05,Cod",
        "1-XX/1-01 1-XX/1Axx/1A05 1-XX/1Axx/1A10 2-XX/2Axx/2A05",
    ),
    "a total above codes that spell their parents": (
        "Code,Title,Level\nTOTAL,All,0\n1,Land,1\n11,Oats,2\n2,Sea,1\n21,Cod,2",
        "1/11 2/21",
    ),
    "codes in single quotes": (
        "code;name\n'A';Land\n'01';Crops\n'011';Oats\n'B';Sea\n'05';Boats",
        "A/01/011 B/05",
    ),
    "a level with one child for each parent, in merged cells": (
        "Sector,Group,Industry,Title\n10,1010,101010,Oats\n,,101020,Rye\n15,1510,151010,Cod\n"
        ",,151020,Eel",
        "10/1010/101010 10/1010/101020 15/1510/151010 15/1510/151020",
    ),
    "indents that the codes bear out, beside a count of siblings": (
        'Code,Title,Place\n7,Land,0\n71,"  Oats",1\n72,"  Rye",2\n8,Sea,0\n81,"  Cod",1\n'
        '82,"  Eel",2',
        "7/71 7/72 8/81 8/82",
    ),
    "addresses as ids": (
        """<http://x.test/t/1>\tInk
        <http://x.test/t/2>\tPaper
        <http://x.test/t/12>\tPens""",
        "<http://x.test/t/1> <http://x.test/t/2> <http://x.test/t/12>",
    ),
    "a property in blocks": (
        """Main Group,,Skill Levels
        1,Heads,1
        2,Scholars,1
        3,Smiths,"2, 3"
        4,Nurses,"2, 3"
        5,Porters,4""",
        "1 2 3 4 5",
    ),
    "blocks named after their first codes, in many spellings": (
        """3;N;01;K00;K00.-;K00;K00;Rust
        4;T;01;K00;K00.0;K00.0;K000;Red rust
        4;T;01;K00;K00.1;K00.1;K001;Black rust
        3;T;01;K00;K01;K01;K01;Smut
        3;N;01;K10;K10.-;K10;K10;Blight
        4;T;01;K10;K10.0;K10.0;K100;Early blight
        4;T;01;K10;K10.1;K10.1;K101;Late blight
        3;N;02;L00;L00.-;L00;L00;Wilt
        4;T;02;L00;L00.0;L00.0;L000;Slow wilt
        4;T;02;L00;L00.1;L00.1;L001;Quick wilt""",
        "01/K00/K00.-/K00.0 01/K00/K00.-/K00.1 01/K00/K01 01/K10/K10.-/K10.0 01/K10/K10.-/K10.1 "
        "02/L00/L00.-/L00.0 02/L00/L00.-/L00.1",
    ),
    "a block with the name of a final code": (
        """Block,Code,Title
        K30,K31,Rust
        K30,K32,Smut
        K10,K10,Blight
        K10,K11,Wilt""",
        "K30/K31 K30/K32 K10(level1)/K10 K10(level1)/K11",
    ),
    "a code with and without its check digit": (
        """Full code,Code,Title
        21000000-4,21000000,Cloth
        21100000-1,21100000,Wool
        21200000-9,21200000,Silk
        34000000-2,34000000,Rope
        34100000-8,34100000,Hemp""",
        "21000000/21100000 21000000/21200000 34000000/34100000",
    ),
    "zeros from formulas under the last code": (
        """Code,Name
        QA,East
        QA1,Bay
        QA2,Cape
        QB,West
        QB1,Fen
        ,0
        ,0""",
        "QA/QA1 QA/QA2 QB/QB1",
    ),
    "headers that look like codes": (
        """code,title,parent,occ1d,occ2d
        1,Land,NA,1,NA
        11,Fields,1,1,11
        12,Woods,1,1,12
        2,Sea,NA,2,NA
        21,Boats,2,2,21""",
        "1/11 1/12 2/21",
    ),
    "short headers of levels": (
        """L1,L2,Title
        1,11,Fields
        1,12,Woods
        2,21,Boats""",
        "1/11 1/12 2/21",
    ),
    "ids with no digit": (
        """Unique ID,Parent,Name
        7,,Ink
        70,7,Blue ink
        71,7,Red ink
        WXYZQ,,Paper
        80,WXYZQ,Card""",
        "7/70 7/71 WXYZQ/80",
    ),
    "padded helper columns beside the codes": (
        """code,title,section,d2,d3
        A,Land,A,NA,NA
        01,Fields,A,01,010
        011,Grain,A,01,011
        012,Fruit,A,01,012
        02,Woods,A,02,020
        021,Oaks,A,02,021
        B,Sea,B,NA,NA
        05,Boats,B,05,050
        051,Nets,B,05,051
        052,Lines,B,05,052""",
        "A/01/011 A/01/012 A/02/021 B/05/051 B/05/052",
    ),
    "lettered numbers that count past nine": (
        "Code,Name\n"
        + "\n".join(f"T{n},Top {'i' * n}\nT{n}-1,Low {'i' * n}" for n in range(1, 12)),
        " ".join(f"T{n}/T{n}-1" for n in range(1, 12)),
    ),
    "regions whose codes are letters": (
        """REGION_ID,NAME
        QK,Land
        QKC,North
        QKC1,Dales
        QKC11,Upper dale
        QKC12,Lower dale
        QKD,South
        QKD1,Downs
        QKD11,High down""",
        "QK/QKC/QKC1/QKC11 QK/QKC/QKC1/QKC12 QK/QKD/QKD1/QKD11",
    ),
    "depths, their names and ranges": (
        """Level,Hierarchical structure,Code,Class title,Class definition
        1,Broad category,0,Managers,They lead
        2,Major group,00,Senior managers,They lead most
        3,Minor group,001,Legislators,They vote
        2,Major group,01-05,Middle managers,They lead some
        3,Minor group,011,Office managers,They file
        3,Minor group,021,Works managers,They build
        1,Broad category,1,Clerks,They write
        2,Major group,11,Auditors,They count
        3,Minor group,111,Tax auditors,They check""",
        "0/00/001 0/01-05/011 0/01-05/021 1/11/111",
    ),
    "the code first, then its ancestors from the top": (
        """Code,Title,Major,Major title,Minor,Minor title
        111,Mayors,1,Heads,11,Rulers
        112,Judges,1,Heads,11,Rulers
        121,Bankers,1,Heads,12,Traders
        122,Brokers,1,Heads,12,Traders
        211,Chemists,2,Scholars,21,Scientists
        212,Botanists,2,Scholars,21,Scientists""",
        "1/11/111 1/11/112 1/12/121 1/12/122 2/21/211 2/21/212",
    ),
    "segments that end in zero": (
        """Code,Title
        10000000,Live goods
        10100000,Animals
        10101500,Livestock
        10110000,Pet goods
        10111300,Pet care
        11000000,Minerals
        11100000,Ores
        11101500,Mica
        12000000,Chemicals
        12130000,Explosives
        12131500,Powder""",
        "10000000/10100000/10101500 10000000/10110000/10111300 11000000/11100000/11101500 "
        "12000000/12130000/12131500",
    ),
    "subheadings that only their depth places": (
        """Level,Code,Description
        1,0101,Horses and asses
        2,010120,Horses
        3,010121,For breeding
        3,010129,For work
        2,010130,Asses
        1,0102,Cattle
        2,010210,Cows""",
        "0101/010120/010121 0101/010120/010129 0101/010130 0102/010210",
    ),
    "a residual code": (
        """Code,Title,Level
        1,Head,1
        11,Face,2
        111,Nose,3
        2,Arm,1
        21,Hand,2
        999,Unknown,3
        999,Unknown,3""",
        "1/11/111 2/21 999",
    ),
    "a division 99, which is no residual code": (
        "Level,Code,Title\n1,70,Land\n2,14,Oats\n1,55,Abroad\n2,99,Embassies\n2,999,Missions",
        "70/14 55/99 55/999",
    ),
    "a child with its parent's name": (
        "Code,Level 1,Level 2\n70,Toys,\n14,Toys,Toys\n27,Toys,Kites\n55,Tools,\n"
        "33,Tools,Saws\n48,Tools,Files",
        "70/14 70/27 55/33 55/48",
    ),
    "parents that have lost their zeros": (
        """Code,Parent,Title
        01,,Crops
        01.1,1,Grain
        01.11,1.1,Wheat
        02,,Woods
        02.1,2,Oaks""",
        "01/01.1/01.11 02/02.1",
    ),
    "sections as codes of a parent column": (
        """Code,Parent,Title
        Section A,,Land
        01,Section A,Crops
        02,Section A,Woods
        Section B,,Sea
        05,Section B,Boats""",
        "SectionA/01 SectionA/02 SectionB/05",
    ),
    "a chapter in each row, with the chapter's name": (
        """Chapter,Chapter name,Code,Title
        I,Plants,A00,Rust
        I,Plants,A00.0,Red rust
        I,Plants,A00.1,Black rust
        I,Plants,B00,Smut
        I,Plants,B00.0,Loose smut
        II,Beasts,C00,Mange
        II,Beasts,C00.0,Dry mange""",
        "I/A00/A00.0 I/A00/A00.1 I/B00/B00.0 II/C00/C00.0",
    ),
    "paths with slashes": (
        """id,category
        40,Toys
        7,Toys/Kites
        93,Toys/Dolls
        15,Tools
        62,Tools/Saws""",
        "40/7 40/93 15/62",
    ),
    "names in stepped columns": (
        """Level 1,Level 2,Level 3
        Toys,,
        ,Kites,
        ,Dolls,
        ,,Bears
        Tools,,
        ,Saws,""",
        "Toys/Kites Toys/Dolls/Bears Tools/Saws",
    ),
    "ranges that end in a letter": (
        """Code,Title
        O00-O9A,Birth
        O00-O08,Early loss
        O00,Misplaced
        O00.0,In the belly
        O94-O9A,Other states
        O9A,Illness
        O9A.1,Growths""",
        "O00-O9A/O00-O08/O00/O00.0 O00-O9A/O94-O9A/O9A/O9A.1",
    ),
    "numbers with a final dot": (
        """Code,Title
        1.,Food
        1.1.,Bread
        1.2.,Meat
        2.,Drink
        2.1.,Wine""",
        "1./1.1. 1./1.2. 2./2.1.",
    ),
    "a tariff in groups of digits": (
        """Key,CN code,Dashes,Description
        010011000090,I,,Animals
        010021000090,01,,Live animals
        010100000080,0101,,Horses and asses
        010121000010,,-,Horses
        010121000080,0101 21 00,--,For breeding
        010129000080,0101 29,--,For other uses
        010129100080,0101 29 10,---,For meat
        060011000090,II,,Plants
        060021000090,06,,Live plants
        060100000080,0601,,Bulbs""",
        "I/01/0101/01012100 I/01/0101/010129/01012910 II/06/0601",
    ),
}

# Each book is its text, the reason for its refusal, columns that settle it, and then its leaves.
REFUSED = {
    "tens that may lie above their units": (
        "Code,Title\n" + "\n".join(f"{n},Job {'x' * (n % 90)}" for n in COUNTED if n != 104),
        "line 11: '110' may be padded with a zero.*digits=",
        "code=Code digits=1,2,3",
        " ".join(
            f"{n // 100}00/{n // 10}0/{n}" if n % 100 > 9 else f"{n // 100}00/{n}"
            for n in COUNTED
            if n % 10 and n != 104
        ),
    ),
    "a letter that may be no section": (
        "Code,Title\nM,Missing\n1,Oats\n2,Rye\n3,Cod",
        "line 2: 'M' may lie above all other codes",
        "id=Code",
        "M 1 2 3",
    ),
    "ids whose parents come last": (
        "Code,Title,Level\n14,Oats,item\n27,Rye,item\n70,Land,realm\n33,Cod,item\n55,Sea,realm",
        "",
        "id=Code",
        "14 27 70 33 55",
    ),
    "headings over a tree": (
        "Code,Title\n,Dry\n1,Land\n11,Oats\n2,Woods\n21,Oaks\n,Wet\n3,Sea\n31,Cod",
        "lines 2, 7 have no code.*give --book-columns code=Code title=Title",
        "code=Code title=Title",
        "1/11 2/21 3/31",
    ),
    "unnamed depths that say more than the codes": (
        "Code,Stufe,Title\n10,1,Land\n101,2,Crops\n102,3,Oats\n103,3,Rye\n104,2,Woods\n20,1,Sea\n"
        "201,2,Fish\n202,3,Cod",
        "'102' lies under '101' only by 'Stufe'",
        "code=Code depth=Stufe",
        "10/101/102 10/101/103 10/104 20/201/202",
    ),
    "two levels in the upper column": (
        "Group,Code,Title\n110,,Land\n111,,Crops\n,11110,Oats\n,11120,Rye\n120,,Sea\n121,,Fish\n"
        ",12110,Cod",
        "'110' looks like a parent of '111'",
        "level=Group level=Code",
        "110 111/11110 111/11120 120 121/12110",
    ),
    "letters under Roman numerals": (
        "No,Title\nI,Land\nA,Crops\n1,Oats\nB,Woods\n3,Oaks\nII,Sea\nC,Fish\n4,Cod",
        "no codes follow section I,",
        "id=No",
        "I A 1 B 3 II C 4",
    ),
    "a level above parents that have no rows": (
        "Code,Parent,Realm\n011,01,A\n012,01,A\n021,02,A\n051,05,B\n052,05,B",
        "'Realm' groups the codes",
        "level=Realm level=Parent code=Code",
        "A/01/011 A/01/012 A/02/021 B/05/051 B/05/052",
    ),
    "several parents in a cell": (
        "ID,Label,Parents\nC1,Land,ROOT\nC2,Sea,ROOT\nC3,Oats,C1\nC5,Otter,C1|C2",
        "names several parents",
        "id=ID",
        "C1 C2 C3 C5",
    ),
    "several codes in a cell": (
        'Field,Detail\n01 Land,"011 Oats\n012 Rye"\n02 Sea,"021 Cod\n022 Eel"\n03 Air,031 Larks',
        "",
        "id=Field",
        "01 02 03",
    ),
    "zeros in the levels below a parent": (
        "Upper,Middle,Lower,Title\nA,00,000,Land\nA,01,000,Crops\nA,01,011,Oats\nA,01,012,Rye\n"
        "B,00,000,Sea\nB,03,000,Fish\nB,03,031,Cod",
        "",
        "level=Upper level=Middle level=Lower",
        "A/01/011 A/01/012 B/03/031",
    ),
    "a group with an unknown header": (
        "Realm,Code,Title\nX,14,Oats\nX,27,Rye\nY,33,Cod\nY,48,Eel",
        "'Realm' groups the codes",
        "level=Realm code=Code",
        "X/14 X/27 Y/33 Y/48",
    ),
    "a depth with an unknown header": (
        "Kind,Code,Title\nMain,70,Land\nSub,14,Oats\nSub,27,Rye\nMain,55,Sea\nSub,33,Cod",
        "'Kind'",
        "code=Code depth=Kind",
        "70/14 70/27 55/33",
    ),
    "a depth under the header of a level": (
        "Group,Code,Title\nMajor,70,Land\nMinor,14,Oats\nMinor,27,Rye\nMajor,55,Sea\nMinor,33,Cod",
        "'Group' may give each code's depth",
        "code=Code depth=Group",
        "70/14 70/27 55/33",
    ),
    "a level that is no depth": (
        "Code,Title,Level\n14,Baking,3\n27,Brewing,1\n33,Dyeing,3\n48,Tanning,2",
        "'14' would lie at depth 1, but 'Level' says '3'",
        "id=Code",
        "14 27 33 48",
    ),
    "sections in rows that were sorted by title": (
        "Code,Title\nA,Acres\n05,Boats\n01,Crops\nB,Deeps\n06,Nets\n02,Woods",
        "order does not say",
        "id=Code",
        "A B 01 02 05 06",
    ),
    "padded codes that have lost a zero": (
        "Code,Title\n3000000,Farm\n3100000,Crops\n3110000,Seeds\n14000000,Ores\n14200000,Sand\n"
        "14210000,Grit",
        "padded with zeros",
        "id=Code",
        "3000000 3100000 3110000 14000000 14200000 14210000",
    ),
    "dotted codes whose parents have lost a zero": (
        "Code,Title\n1,Food\n1.1,Meat\n01.1.1,Beef\n2,Drink\n2.1,Wine",
        "'1.1' may be the parent of '01.1.1'",
        "id=Code",
        "1 1.1 01.1.1 2 2.1",
    ),
    "two codes that a spreadsheet has made one": (
        "Code,Title\n1,Food\n1.1,Meat\n1.1,Beef\n2,Drink\n2.1,Wine",
        "'1.1' has different titles",
        "code=Code title=Title text=Title",
        "1/1.1 2/2.1",
    ),
    "headings with no code": (
        "Code,Title\n,Land\n14,Oats\n27,Rye\n,Sea\n33,Cod\n48,Eel",
        "may be headings",
        "id=Code",
        "14 27 33 48",
    ),
    "headings in the column of codes": (
        "Code,Title\nMajor group 1,Land\n11,Oats\n111,Wild oats\nMajor group 2,Sea\n"
        "21,Cod\n211,Ling",
        "'Major group 1' in 'Code' is no code",
        "id=Code",
        "Majorgroup1 Majorgroup2 11 111 21 211",
    ),
    "a parent with no row": (
        "Code,Parent\n1,\n11,1\n2,\n21,2\n31,3",
        "the parent '3' has no row",
        "code=Code parent=Parent",
        "1/11 2/21 3/31",
    ),
    "an unknown header over words": (
        "Rige,Slaegt\nDyr,Hund\nDyr,Kat\nPlanter,Eg\nPlanter,Elm",
        "looks like a header",
        "Rige Slaegt",
        "Dyr/Hund Dyr/Kat Planter/Eg Planter/Elm",
    ),
    "numbers that start again under each parent": (
        "Division,Group,Title\n1,1,Oats\n1,2,Rye\n2,1,Cod\n2,2,Eel\n3,1,Tin",
        "",
        "level=Division level=Group title=Title",
        "1/1>1 1/1>2 2/2>1 2/2>2 3/3>1",
    ),
    "ids with gaps": (
        "Code,Title\n" + "\n".join(f"{n},Job {'x' * n}" for n in range(1, 90) if n % 5 or n == 5),
        "merely count the rows",
        "id=Code",
        " ".join(str(n) for n in range(1, 90) if n % 5 or n == 5),
    ),
}


def leaf_paths(tree):
    return {"/".join(tree.path(leaf)).replace(" ", "") for leaf in tree.leaves(tree.labels)}


@pytest.mark.parametrize("name", READ)
def test_the_checks_lead_to_the_right_tree(save, name):
    text, paths = READ[name]
    path = save("\n".join(line.lstrip(" ") for line in text.splitlines()))
    tree = read_code_book(path)
    assert leaf_paths(tree) == set(paths.split())
    assert read_code_book(path, columns=tree.book.columns).book == tree.book


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_says_why_and_named_columns_are_obeyed(save, name):
    text, reason, columns, paths = REFUSED[name]
    with pytest.raises(InputError, match=f"{reason}.*--book-columns"):
        read_code_book(save(text))
    assert leaf_paths(read_code_book(save(text), columns=columns.split())) == set(paths.split())


@pytest.mark.parametrize(
    ("name", "text", "form"),
    [("b.ttl", ":c1 a skos:Concept .", "SKOS"), ("b.xml", "<a/>", "XML"), ("b.json", "[]", "JSON")],
)
def test_other_formats_are_refused_by_name(save, name, text, form):
    with pytest.raises(InputError, match=f"{name} is {form}.*code, parent and title"):
        read_code_book(save(text, name))


@pytest.mark.parametrize("cell", ["inf", "#REF!", "about 1", ""])
def test_a_spoilt_depth_moves_no_code(save, cell):
    rows = f"A,Land,{cell}\n01,Crops,2\n011,Oats,3\nB,Sea,1\n05,Boats,2\n051,Nets,3\n"
    assert leaf_paths(read_code_book(save(f"Code,Title,Level\n{rows}"))) == {"A/01/011", "B/05/051"}


def test_a_level_without_titles_takes_none_from_its_neighbour(save):
    rows = "1,Land,11,Crops,111\n1,Land,11,Crops,112\n1,Land,12,Woods,121\n2,Sea,21,Boats,211\n"
    tree = read_code_book(save(f"Major,Name 1,Minor,Name 2,Unit\n{rows}"))
    assert list(map(tree.name, range(1, 7))) == ["Land", "Sea", "Crops", "Woods", "Boats", "111"]


def test_a_status_beside_stepped_columns_is_no_title(save):
    rows = "Old,1,,Land\nOld,,11,Oats\nOld,,12,Rye\nNew,2,,Sea\nNew,,21,Cod\nNew,,22,Eel\n"
    tree = read_code_book(save(f"Status,Major,Minor,Title\n{rows}"))
    assert list(map(tree.name, (1, 2))) == ["Land", "Sea"]


def test_semicolons_with_short_rows_and_commas_in_quotes(save):
    rows = ['"code";"parent";"name";"from";"to"', '"1";"";"Land, air"', '"11";"1";"Oats, rye"']
    rows += ['"2";"";"Sea, lakes"', '"21";"2";"Cod, eel"']
    assert leaf_paths(read_code_book(save("\n".join(rows)))) == {"1/11", "2/21"}


def test_codes_that_count_up_within_each_group_are_no_row_numbers(save):
    rows = [f"{a}00,{a}{n:02},Job {'x' * n} {'y' * a}" for a in (2, 4) for n in range(1, 30)]
    tree = read_code_book(save("\n".join(["Family,Commodity,Name", *rows])))
    assert (len(tree.labels), tree.path(tree.leaves(["429"])[0])) == (58, ("400", "429"))


def test_two_rows_with_one_code_must_agree_though_their_examples_differ(save):
    rows = "1,Food,,\n1.1,,Meat,Beef\n1.1,,Salt,Brine\n2,Drink,,\n2.1,Wine,,\n2.2,Beer,,\n"
    with pytest.raises(InputError, match="lines 3 and 4 would be one code, but differ in 'Other'"):
        read_code_book(save(f"Code,Title,Other,Includes\n{rows}"))


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("A,B,C\n1,,Land\n2,,Sea\n,11,Oats\n,21,Cod", "level=A level=B", "not in the tree's order"),
        ("A,B,C\n,14,Oats\n70,,Land\n,33,Cod\n55,,Sea", "level=A level=B", "from line 2 on"),
        ("A,B\n14,2\n70,1\n33,2\n55,1", "code=A depth=B", "list each code after its parent"),
        ("A,B\n70,1\n14,\n55,1\n33,2", "code=A depth=B", "line 3 has no depth"),
        ("A,B\nC1,\nC2,\nC3,C1|C2", "code=A parent=B", "line 4.*several parents"),
        ("A,B\n1,Food\n1.1,Meat\n1.1,Salt\n2,Tea\n2.1,Mint", "A B", "lines 3 and 4.*text=B"),
    ],
)
def test_named_columns_that_give_no_tree_are_refused(save, text, columns, message):
    with pytest.raises(InputError, match=message):
        read_code_book(save(text), columns=columns.split())


def test_the_reading_tells_what_the_named_columns_overrule(save):
    tree = read_code_book(save(REFUSED["a parent with no row"][0]), columns=["Code", "Parent"])
    assert "though the parent '3' has no row" in tree.book.reading


@pytest.mark.parametrize("columns", [(0, 1), (0,), (1,)])
def test_the_indents_of_a_workbook_give_the_tree(tmp_path, columns):
    book = openpyxl.Workbook()
    book.active.append(["Code", "Title"])
    for code, depth in {"LAND": 0, "CROP": 1, "OAT": 2, "OAK": 1, "SEA": 0, "COD": 1}.items():
        book.active.append([code, code.title()])
        for column in columns:
            book.active[book.active.max_row][column].alignment = Alignment(indent=depth)
    book.save(tmp_path / "b.xlsx")
    tree = read_code_book(tmp_path / "b.xlsx")
    assert leaf_paths(tree) == {"LAND/CROP/OAT", "LAND/OAK", "SEA/COD"}
    assert tree.book.columns == ("code=Code", "depth=indentation", "title=Title")


def test_an_indented_list_of_names(save):
    tree = read_code_book(save("Toys\n  Kites\n  Other\nTools\n  Saws\n  Other\n", "b.txt"))
    assert leaf_paths(tree) == {"Toys/Kites", "Toys/Toys>Other", "Tools/Saws", "Tools/Tools>Other"}


def in_bold(path, codes, bold):
    book = openpyxl.Workbook()
    for code in ["Code", *codes.split()]:
        book.active.append([code, "Title" if code == "Code" else f"Of {code.lower()}"])
        book.active[book.active.max_row][1].font = Font(bold=code in ["Code", *bold.split()])
    book.save(path / "b.xlsx")
    return path / "b.xlsx"


@pytest.mark.parametrize(
    ("codes", "bold", "leaves"),
    [
        ("LAND OAT OAK SEA COD", "LAND SEA", "LAND/OAT LAND/OAK SEA/COD"),
        ("LAND OAT OAK SEA COD", "OAT SEA", "LAND OAT OAK SEA COD"),
        ("1 11 12 13 2 21 22", "1 12", "1/11 1/12 1/13 2/21 2/22"),
    ],
)
def test_bold_headings_give_the_tree_and_emphasis_does_not(tmp_path, codes, bold, leaves):
    path = in_bold(tmp_path, codes, bold)
    tree = read_code_book(path)
    assert leaf_paths(tree) == set(leaves.split())
    assert read_code_book(path, columns=tree.book.columns) == tree


def test_bold_headings_of_two_levels_are_not_taken_for_one(tmp_path):
    with pytest.raises(InputError, match=r"only by its type|is bold like a heading"):
        read_code_book(in_bold(tmp_path, "LAND CROP OAT RYE SEA FISH COD", "LAND CROP SEA FISH"))


def test_titles_that_look_like_codes_go_by_their_header(save):
    tree = read_code_book(
        save("code,title\n1,Vitamins\n11,B1\n12,B12\n2,E100s\n21,E101\n22,E160\n")
    )
    assert [tree.name(leaf) for leaf in tree.leaves(["12", "21"])] == ["B12", "E101"]
