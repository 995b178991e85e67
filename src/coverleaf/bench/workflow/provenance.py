"""The code, libraries and hardware that a result came from."""

import platform
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from coverleaf.files import SHIPPED

_LIBRARIES = (
    *("coverleaf", "snakemake", "numpy", "scipy", "numba", "pandas", "matplotlib"),
    *("scikit-learn", "pystemmer", "hiclass", "imodels", "wittgenstein", "onnxruntime"),
    *("torch", "sentence-transformers", "fasttext-numpy2", "pystreed", "fasterrisk"),
)


def describe() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    hardware = {
        "cpu": _processor(),
        "cores": psutil.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.machine()}",
    }
    return {"commit": commit(), "versions": versions, "hardware": hardware}


def commit() -> str:
    """The commit of a checkout, or the one that a wheel was built from."""
    if (SHIPPED / "COMMIT").is_file():
        return (SHIPPED / "COMMIT").read_text(encoding="utf-8").strip()
    if (SHIPPED / ".git").exists():
        command = ["git", "describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"]
        with suppress(OSError, subprocess.CalledProcessError):
            return subprocess.check_output(command, cwd=SHIPPED, text=True).strip()
    return "unknown"


def _processor() -> str:
    with suppress(OSError):
        if match := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return match[1]
    return platform.processor() or platform.machine()
