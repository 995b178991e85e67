import subprocess
import sys

LOOP = """
from coverleaf.compiling import njit

@njit(cache=True)
def double(x):
    return 2 * x
"""
JOB = """
import pathlib, sys
from coverleaf.bench.workflow.running import cache
cache.PACKAGE = pathlib.Path.cwd()
cache.use_cache(sys.argv[1])
from loop import double
print(double(4), len(double.stats.cache_hits))
"""


def test_neither_a_comment_nor_a_move_makes_a_job_compile_again(tmp_path):
    def job(place, source):
        (tmp_path / place).mkdir()
        (tmp_path / place / "loop.py").write_text(source)
        command = [sys.executable, "-c", JOB, tmp_path / "cache"]
        return subprocess.check_output(command, cwd=tmp_path / place, text=True).split()

    assert job("first", LOOP) == ["8", "0"]
    assert job("moved", "# A new line.\n" + LOOP.replace("* x", "* x  # twice")) == ["8", "1"]
