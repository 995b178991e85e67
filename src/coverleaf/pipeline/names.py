"""From a dotted name in the config to the object it names."""

import ast
import pkgutil
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any


def resolve(name: str) -> Any:
    """Import `name`, from an installed package or else from a file in the working folder."""
    module = name.replace(":", ".").partition(".")[0]
    if module not in sys.modules and find_spec(module) is None:
        _working_folder().admit(module)
    return pkgutil.resolve_name(name)


class _NamedFiles(FileFinder):
    """Finds only those files of a folder that the config names, and those that they import.

    Libraries try optional imports, such as `coverage`, and must not run a file that has that name.
    """

    def __init__(self, folder: str) -> None:
        super().__init__(folder, (SourceFileLoader, SOURCE_SUFFIXES))
        self.admitted: set[str] = set()

    def admit(self, module: str) -> None:
        if module in self.admitted:
            return
        self.admitted.add(module)
        self.invalidate_caches()
        folder = Path(self.path)
        for file in (*folder.glob(f"{module}.py"), *folder.glob(f"{module}/**/*.py")):
            for node in ast.walk(ast.parse(file.read_bytes(), file)):
                if isinstance(node, ast.Import):
                    for alias in node.names:
                        self.admit(alias.name.partition(".")[0])
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    self.admit(node.module.partition(".")[0])

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        return super().find_spec(fullname, target) if fullname in self.admitted else None


def _working_folder() -> _NamedFiles:
    """It goes on the import path too, where the workers of a parallel search look for a class."""
    folder = str(Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    finder = sys.path_importer_cache.get(folder)
    if not isinstance(finder, _NamedFiles):
        finder = sys.path_importer_cache[folder] = _NamedFiles(folder)
    return finder
