"""Random trees, written down in many ways, give the right tree or a refusal."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

import pytest

from coverleaf.books.clean import clean_rows
from coverleaf.books.reading import read_sheet

SPELT = ["digits", "two digits", "dots", "outline", "padded", "padded pairs", "sections", "letters"]
SCHEMES = [*SPELT, "serial", "random"]
LEVELS = ["Section", "Division", "Group", "Class"]
WORDS = ["".join(word).title() for word in product("bdfgkmpst", "aeiou", "lnr", "aio", "kmst")]


@dataclass(eq=False)
class Node:
    code: str
    title: str
    above: tuple
    is_leaf: bool = True

    @property
    def trail(self):
        return (*self.above, self)


def grow(rng, scheme, depth):
    """The nodes in the tree's order. A branch may end early, but not at the top."""
    titles, nodes = iter(rng.sample(WORDS, len(WORDS))), []
    serial, divisions = count(1), count(1)
    ids = iter(rng.sample(range(1, rng.choice([900, 90_000])), 800))
    ends_early = rng.choice([0, 0.2])

    def add(above, stem):
        level = len(above)
        most = 12 if scheme == "outline" and level < 2 and depth < 4 else 5 - depth // 2
        size = rng.randint(3, most + 2) if not level else rng.randint(1 + (len(nodes) < 4), most)
        for n in range(1, size + 1):
            own = {
                "two digits": f"{stem}{n * 3:02}" if not level else f"{stem}{n}",
                "dots": f"{stem}.{n}" if level else f"{n * 3:02}",
                "outline": f"{stem}.{n}" if level else str(n),
                "padded pairs": f"{stem}{n + 9 if level < min(2, depth - 1) else n:02}",
                "letters": f"{stem}{n}" if level else f"X{ascii_uppercase[n]}",
            }.get(scheme, f"{stem}{n}")
            if scheme == "sections" and level < 2:
                own = f"{next(divisions):02}" if level else ascii_uppercase[n - 1]
            code = own.ljust(depth * (1 + ("pairs" in scheme)), "0") if "padded" in scheme else own
            code = str(next({"serial": serial, "random": ids}.get(scheme, iter([code]))))
            nodes.append(node := Node(code, f"{next(titles)} work", above))
            if level + 1 < depth and (not level or len(nodes) < 5 or rng.random() >= ends_early):
                node.is_leaf = False
                add(node.trail, own)

    add((), "")
    return nodes


def spread(cells, depth, fill=""):
    return [*cells, *[fill] * (depth - len(cells))]


def write(rng, layout, nodes, depth):
    """The header, the rows, and the role of each column."""
    levels = LEVELS[:depth] if rng.random() < 0.7 else [f"Level {n + 1}" for n in range(depth)]
    leaves = [node for node in nodes if node.is_leaf]
    if layout == "codes":
        return ["Code", "Title"], [[n.code, n.title] for n in nodes], ["code", "title"]
    if layout == "parents":
        top = rng.choice(["", "NA", "ROOT"])
        rows = [[n.code, n.above[-1].code if n.above else top, n.title] for n in nodes]
        return ["Code", rng.choice(["Parent", "Under"]), "Name"], rows, ["code", "parent", "title"]
    if layout == "depths":
        form = rng.choice([str, "Tier {}".format, LEVELS.__getitem__])
        rows = [[form(len(n.above)), n.code, n.title] for n in nodes]
        return [rng.choice(["Level", "Depth"]), "Code", "Title"], rows, ["depth", "code", "title"]
    if layout == "paths":
        sign = rng.choice([" > ", ">", " / ", "|"])
        rows = [[n.code, sign.join(a.title for a in n.trail)] for n in nodes]
        return ["ID", "Category"], rows, ["code", "path"]
    if layout == "words":
        rows = [[n.code, *spread([a.title for a in n.trail], depth)] for n in nodes]
        return ["Code", *levels], rows, ["code", *["level"] * depth]
    if layout in ("pairs", "merged pairs", "pairs from the leaf"):
        trails = [spread([(a.code, a.title) for a in n.trail], depth, ("", "")) for n in leaves]
        if layout == "merged pairs":
            trails = [
                [("", "") if pair == old else pair for pair, old in zip(new, last, strict=True)]
                for new, last in zip(trails, [[None] * depth, *trails], strict=False)
            ]
        step = -1 if "leaf" in layout else 1
        header = [name for level in levels[::step] for name in (level, f"{level} name")]
        rows = [[cell for pair in trail[::step] for cell in pair] for trail in trails]
        return header, rows, ["level", "title"] * depth
    if layout == "steps beside titles":
        rows = [spread([*[""] * len(n.above), n.code, n.title], depth + 1) for n in nodes]
        return [*levels, ""], rows, [*["level"] * depth, None]
    cells = {
        "steps": lambda n: spread([*[""] * len(n.above), n.code], depth),
        "own rows": lambda n: spread([a.code for a in n.trail], depth),
        "repeats": lambda n: spread([a.code for a in n.trail], depth, n.code),
    }[layout]
    rows = [[*cells(node), node.title] for node in nodes]
    return [*levels, "Title"], rows, [*["level"] * depth, "title"]


IN_ORDER = ["depths", "merged pairs", "steps", "steps beside titles"]
ANY_ORDER = ["parents", "paths", "words", "pairs", "pairs from the leaf", "own rows", "repeats"]


def make(layout, seed):
    """A book's rows, its paths of titles, and the columns that a user would name."""
    rng = random.Random(f"{layout} {seed}")
    scheme, depth = rng.choice(SPELT if layout == "codes" else SCHEMES), rng.randint(2, 4)
    nodes = grow(rng, scheme, depth)
    listed = list(nodes)
    is_free = layout in ANY_ORDER or (layout == "codes" and scheme != "sections")
    if is_free and rng.random() < 0.4:
        listed.sort(key=rng.choice([lambda n: len(n.above), lambda n: n.title]))
    header, rows, roles = write(rng, layout, listed, depth)
    extras = {
        "Seq": lambda row: str(row + 1),
        "Skill level": lambda row: str(1 + 4 * row // len(rows)),
        "Status": lambda row: "Active" if row < len(rows) / 2 else "Retired",
        "Weight": lambda row: str(rng.randint(1, 5)),
        "Edition": lambda row: "2024",
        "Includes": lambda row: rng.choice(["", f"Such as {rng.choice(WORDS)}, and the like"]),
    }
    for name in rng.sample(list(extras), rng.randint(0, 2)):
        at = rng.choice([0, len(header)])
        header.insert(at, name)
        roles.insert(at, None)
        for row, cells in enumerate(rows):
            cells.insert(at, extras[name](row))
    wanted = [f"{role}={number}" for number, role in enumerate(roles, 1) if role]
    has_header = rng.random() < 0.8 or any(name in extras for name in header)
    rows = [header, *rows] if has_header else rows
    if rng.random() < 0.3:
        rows = [["The 2024 list of trades"], [], *rows, [], ["Source: the office"]]
    numbered = [(line, cells) for line, cells in enumerate(rows, 1) if cells]
    paths = {tuple(a.title for a in node.trail) for node in nodes}
    return numbered, paths, wanted[:: -1 if "leaf" in layout else 1]


def titled(tree):
    paths = [()]
    for node in range(1, tree.n_nodes):
        paths.append((*paths[tree.parent[node]], tree.name(node)))
    return set(paths[1:])


@pytest.mark.parametrize("layout", ["codes", *IN_ORDER, *ANY_ORDER])
def test_a_guess_is_right_or_refused_and_named_columns_suffice(layout):
    refused = 0
    for seed in range(25):
        rows, paths, wanted = make(layout, seed)
        tree = read_sheet(rows, wanted, (), "book").taxonomy
        assert titled(tree) == paths, seed
        assert read_sheet(list(enumerate(clean_rows(tree))), [], (), "book").taxonomy == tree, seed
        try:
            guess = read_sheet(rows, [], (), "book")
        except ValueError:
            refused += 1
        else:
            assert titled(guess.taxonomy) == paths, seed
            assert read_sheet(rows, guess.columns, (), "book") == guess, seed
    assert refused <= 5


def as_numbers(rows):
    """The rows after a spreadsheet has taken their codes for numbers."""
    number = re.compile(r"\d+(\.\d+)?")
    return [(n, [f"{float(c):.12g}" if number.fullmatch(c) else c for c in row]) for n, row in rows]


@pytest.mark.parametrize("layout", ["codes", *IN_ORDER, *ANY_ORDER])
def test_lost_zeros_give_no_wrong_tree(layout):
    for seed in range(25):
        rows, paths, _ = make(layout, seed)
        if as_numbers(rows) != rows:
            with suppress(ValueError):
                assert titled(read_sheet(as_numbers(rows), [], (), "book").taxonomy) == paths, seed
