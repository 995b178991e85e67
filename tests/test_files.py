import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from coverleaf.errors import InputError
from coverleaf.files import atomic, check_destination, write_together
from coverleaf.ledger import LEDGER


def write(path, text):
    with atomic(path) as scratch:
        scratch.write_text(text)


def test_a_link_is_followed_and_a_mode_is_kept(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    write(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o640


KILLED = """
import os, pathlib, sys
from coverleaf.files import atomic
with atomic(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("half")
    os.kill(os.getpid(), int(sys.argv[2]))
"""


def test_a_killed_command_leaves_nothing_for_good(tmp_path):
    def left_by(number):
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / "p[1].csv", str(int(number))])
        return len(list(tmp_path.iterdir()))

    assert (left_by(signal.SIGTERM), left_by(signal.SIGKILL)) == (0, 1)
    write(tmp_path / "p[1].csv", "whole")
    assert [path.name for path in tmp_path.iterdir()] == ["p[1].csv"]


def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    check_destination(pipe, [], lambda _: False)
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(pipe.read_text)
        write(pipe, "rows")
        assert reading.result(10) == "rows"
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (".", "is a folder"),
        ("input", "replace an input"),
        ("link", "replace an input"),
        ("other", "another kind"),
        ("other/below", "cannot be written"),
    ],
)
def test_a_bad_destination_is_refused(tmp_path, out, message):
    for name in ("input", "other", "ours"):
        (tmp_path / name).write_text(name)
    (tmp_path / "link").symlink_to("input")
    checks = ([tmp_path / "input", None], lambda path: path.read_text() == "ours")
    with pytest.raises(InputError, match=message):
        check_destination(tmp_path / out, *checks)
    check_destination(tmp_path / "ours", *checks)
    check_destination(tmp_path / "new/folder/file", *checks)
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
def test_a_set_of_files_is_written_all_or_nothing(tmp_path, monkeypatch, step):
    old = {"scores.json": "old", "figures/a.svg": "old", "figures/b.svg": "old"}
    new = {"scores.json": "new", "index.html": "new", "figures/a.svg": "new"}
    write_together(tmp_path, old)
    real = getattr(Path, step)

    def content():
        files = [file for file in tmp_path.rglob("*") if file.is_file() and file.name != LEDGER]
        return {str(file.relative_to(tmp_path)): file.read_text() for file in files}

    def failing(*arguments):
        assert len({text for name, text in content().items() if name in old | new}) <= 1
        if next(calls) == fault:
            raise OSError("no space left")
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing)
    for fault in count():  # noqa: B007  (`failing` reads it)
        calls = count()
        try:
            write_together(tmp_path, new, [tmp_path / name for name in old])
            break
        except OSError:
            assert content() == old
    assert fault >= len(new)
    assert content() == new
