"""From a dotted name in the config to the object it names."""

import pkgutil
import sys
from pathlib import Path
from typing import Any


def resolve(name: str) -> Any:
    """Import `name`, from an installed package or from a file in the working folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return pkgutil.resolve_name(name)
