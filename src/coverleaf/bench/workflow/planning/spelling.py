"""Have the names in a user's methods and metrics checked, before any job starts."""

import json
import subprocess
import sys
from functools import cache

from coverleaf.config import Config, shipped
from coverleaf.errors import InputError


def check_spelling(used: Config) -> None:
    """`used` holds the entries of a suite. Those that are as shipped are left to our tests."""
    ours = shipped()["methods"]
    methods = {name: e for name, e in used["methods"].items() if e != ours.get(name)}
    experiments = {name: e for name, e in used["experiments"].items() if "metrics" in e}
    if methods or experiments:
        spec = json.dumps({"methods": methods, "experiments": experiments})
        if mistake := _mistake(spec):
            raise InputError(mistake)


@cache
def _mistake(spec: str) -> str:
    """The user's code is imported in a process of its own. If that dies, its job will say why."""
    command = [sys.executable, "-P", "-m", "coverleaf.bench.workflow", "spelling"]
    return subprocess.run(command, input=spec, capture_output=True, text=True).stdout.strip()
