import os
import subprocess
import sys

EVERY_LEARNER = """
import importlib, pkgutil
from coverleaf import covering, kernel
from coverleaf.compiling import njit

for package in (covering, kernel):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(njit(cache=True)(lambda x: 2 * x)(4))
"""


def test_no_folder_for_a_cache_is_needed(tmp_path):
    # Root may write anywhere, so Numba is given one place to try, which lies under a file.
    (script := tmp_path / "script.py").write_text(EVERY_LEARNER)
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(script / "cache"),
    }
    assert subprocess.check_output([sys.executable, script], env=os.environ | nowhere) == b"8\n"
