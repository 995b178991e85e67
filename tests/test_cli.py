import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest
from threadpoolctl import threadpool_info

from coverleaf.bench.workflow import launch
from coverleaf.cli import main
from coverleaf.commands import predict
from coverleaf.commands.options import build_parser


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "coverleaf", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "predict" in done.stdout
    assert "argparse" in imported
    assert not imported & {"numpy", "pandas", "sklearn", "numba", "snakemake", "yaml"}


@pytest.mark.parametrize(
    "command", ["run", "init", "verify", "publish", "compare", "fit", "predict", "evaluate", "show"]
)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"coverleaf {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "words",
    [
        "",
        "fit t.csv",
        "run --cores 0",
        "run --core 2",
        "predict m t --accuracy 90",
        "fit t --target a --target b --out m",
    ],
)
def test_wrong_usage_is_one_line(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_value_may_start_with_a_minus():
    words = "fit t --class-weight -1=3 -ve=2 --range -1:1 --missing -9,9 --out m"
    args = build_parser().parse_args(words.split())
    assert (args.class_weight, args.missing) == (["-1=3", "-ve=2"], ["-9,9"])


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


def test_an_interrupt_in_compiled_code_ends_quietly(monkeypatch, capsys):
    def interrupted(*_, **__):
        raise SystemError("returned a result with an exception set") from cause

    monkeypatch.setattr(launch, "run", interrupted)
    cause = KeyboardInterrupt()
    assert main(["run"]) == 130
    assert capsys.readouterr().err == "coverleaf: interrupted\n"
    cause = ValueError()
    with pytest.raises(SystemError):
        main(["run"])


def test_cores_limits_every_pool_of_threads_for_one_command(monkeypatch):
    def threads(*_):
        pools = [pool["num_threads"] for pool in threadpool_info()]
        return max(numba.get_num_threads(), *pools)

    monkeypatch.setattr(predict, "predict", threads)
    before = threads()
    assert main(["predict", "m", "t", "--cores", "1"]) == 1
    assert threads() == before


CUT = """
import resource, sys, types
from coverleaf.cli import main
sys.modules["coverleaf.commands.predict"] = types.SimpleNamespace(predict=lambda _: {} and 0)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
sys.exit(main(["predict", "m", "t"]))
"""


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("write", ["buffer.write(bytes(50_000))", "write('x' * 1001)"])
def test_output_that_is_cut_short_is_an_error(tmp_path, write, unbuffered):
    with (tmp_path / "out").open("w") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-c", CUT.format(f"sys.stdout.{write}")],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert (done.returncode, done.stderr) == (1, b"coverleaf: [Errno 27] File too large\n")
