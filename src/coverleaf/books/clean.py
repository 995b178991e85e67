"""The clean table of a book: code, parent and title. It is read back cell for cell."""

import re
from collections.abc import Mapping

from coverleaf.tables.header import Row, filled, tidy
from coverleaf.taxonomy import Taxonomy
from coverleaf.taxonomy.paths import NodePath, climb

HEADER = ["code", "parent", "title"]


def clean_rows(tree: Taxonomy) -> list[list[str]]:
    """The header, then each node after its parent."""
    nodes = sorted(range(1, tree.n_nodes), key=tree.path)
    rows = [[tree.code(n), tree.code(tree.parent[n]), tree.name(n)] for n in nodes]
    return [HEADER, *rows]


def read_clean(rows: list[Row]) -> Taxonomy | None:
    """The tree, if these rows are such a table: whole, with each code once and every parent."""
    body = [[tidy(cell) for cell in cells] for _, cells in rows if filled(cells)]
    if len(body) < 3 or body[0][:3] != HEADER or any(any(cells[3:]) for cells in body):
        return None
    body = [[*cells, "", ""][:3] for cells in body]
    if not all(code and (parent or title or " " not in code) for code, parent, title in body):
        return None  # there is a note among the rows
    parents = {code: None if parent in ("", code) else parent for code, parent, _ in body[1:]}
    if len(parents) < len(body) - 1 or not set(parents.values()) <= {*parents, None}:
        return None
    if all(re.fullmatch(r"\d+\.0", code) for code in parents):  # saved again, as floats
        return None
    paths = [climb(code, parents) for code in parents]
    return titled_tree(paths, {cells[0]: " ".join(cells[2].split()) for cells in body[1:]})


def titled_tree(paths: list[NodePath], titles: Mapping[str, str]) -> Taxonomy:
    """From the path of every node, where no two nodes have one code."""
    inner = {path[:-1] for path in paths}
    leaves = {path[-1]: path for path in paths if path not in inner}
    return Taxonomy.from_paths(leaves, {c: title for c, title in titles.items() if title != c})
