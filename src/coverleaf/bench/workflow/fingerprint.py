"""Digests of code, data and settings, which decide when a job must run again."""

import ast
import hashlib
import json
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from coverleaf import _HOMES
from coverleaf.checksums import file_checksum
from coverleaf.errors import InputError
from coverleaf.files import PACKAGE


def digest(*parts: Any) -> str:
    """A short digest of JSON values."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:12]


@cache
def checksum(path: Path) -> str:
    """SHA-256 of a file, or of the names and sizes of a folder's files."""
    if path.is_dir():
        listing = sorted((str(f.relative_to(path)), f.stat().st_size) for f in path.rglob("*.*"))
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
    try:
        return file_checksum(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def folders(*paths: Path) -> str:
    """A digest of the files in some folders, templates included."""
    files = [file for path in paths for file in sorted(path.rglob("*.*"))]
    return digest([checksum(file) for file in files if "__pycache__" not in file.parts])


def code(*names: str) -> str:
    """A digest of the code behind dotted names, and of the versions of what that code imports."""
    files, libraries = _reach(names)
    return digest(sorted(_parse(file)[0] for file in files), sorted(map(_version, libraries)))


def learners(*names: str) -> list[str]:
    """Which of our compiled packages the code behind dotted names uses."""
    folders = {file.parent for file in _reach(names)[0]}
    return [name for name in ("covering", "kernel") if PACKAGE / name in folders]


@cache
def _reach(names: tuple[str, ...]) -> tuple[set[Path], set[str]]:
    """Our files and the working folder's that `names` import, at any remove; and the libraries."""
    files: set[Path] = set()
    libraries = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        file = _locate(name)
        if file is None:
            libraries.add(name.partition(".")[0])
        elif file not in files:
            files.add(file)
            # The top package names every estimator, but imports one only when asked for it.
            if file != PACKAGE / "__init__.py":
                waiting.extend(_parse(file)[1])
    return files, libraries


@cache
def _locate(name: str) -> Path | None:
    parts = name.split(".")
    root = PACKAGE.parent if parts[0] == "coverleaf" else Path.cwd()
    if parts[0] == "coverleaf" and parts[-1] in _HOMES and len(parts) == 2:
        parts = ["coverleaf", *_HOMES[parts[1]].split(".")]
    for length in range(len(parts), 0, -1):
        stem = root.joinpath(*parts[:length])
        for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if file.is_file():
                return file
    return None


@cache
def _parse(file: Path) -> tuple[str, list[str]]:
    """A digest of a file's code, blind to comments and docstrings, and the names it imports."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:
        return checksum(file), []  # the job that imports it will fail and say why
    root = PACKAGE.parent if file.is_relative_to(PACKAGE) else Path.cwd()
    package = file.relative_to(root).parts[:-1]
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = [*base, node.module] if node.module else base
            imports += [".".join([*module, alias.name]) for alias in node.names]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return digest(ast.dump(tree)), imports


@cache
def _version(library: str) -> str:
    """A module's name need not be its distribution's, as with Stemmer and PyStemmer."""
    names = sorted(set(_distributions().get(library, ())))
    return " ".join(f"{name}=={metadata.version(name)}" for name in names)


_distributions = cache(metadata.packages_distributions)
