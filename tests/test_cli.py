import subprocess
import sys
from pathlib import Path

import pytest

from coverleaf.bench import launch
from coverleaf.cli import main


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "coverleaf", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "predict" in done.stdout
    assert "argparse" in imported
    assert not imported & {"numpy", "pandas", "sklearn", "numba", "snakemake", "yaml"}


@pytest.mark.parametrize(
    "command", ["run", "init", "verify", "publish", "compare", "fit", "predict", "show"]
)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"coverleaf {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "words", ["", "fit t.csv", "run --cores 0", "run --core 2", "predict m t --accuracy 90"]
)
def test_wrong_usage_is_one_line(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_run_hands_on_its_options_and_the_exit_code(monkeypatch):
    calls = []
    monkeypatch.setattr(launch, "run", lambda suite, **rest: calls.append((suite, rest)) or 3)
    assert main(["run", "--configfile", "a", "paper", "--only", "bupa", "--", "--cores", "9"]) == 3
    options = {"mirror": None, "only": "bupa", "configfiles": [Path("a")], "cores": "all"}
    assert calls == [("paper", options | {"profile": None, "extra": ["--cores", "9"]})]


def test_init_replaces_nothing(tmp_path, capsys):
    assert main(["init", str(tmp_path / "own.yaml")]) == 0
    assert main(["init", str(tmp_path / "own.yaml")]) == 1
    assert "exists" in capsys.readouterr().err
