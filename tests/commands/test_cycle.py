"""The walkthrough's commands run, and print what the page says that they do."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


def percents(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def fields(text):
    return re.findall(r"^[A-Z][a-z ]+:", text, re.M)


def test_the_walkthrough(coverleaf, capsys):
    Path("data").symlink_to(ROOT / "data")
    page, names, ran = (ROOT / "docs/cycle.md").read_text(), {}, []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if language == "python":
            exec(block, names)
        elif language == "text":
            assert capsys.readouterr().out.splitlines()[:2] == block.splitlines()[:2]
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            program, *words = shlex.split(command)
            if program == "head":
                assert Path(words[-1]).read_text().splitlines()[0] == shown.splitlines()[0]
                continue
            result = coverleaf(*words)
            assert result.code == 0, result.err
            assert fields(result.out + result.err) == fields(shown)
            # Only the accuracy: a threshold jumps with a platform's rounding.
            assert percents(result.out)[:1] == pytest.approx(percents(shown)[:1], abs=2)
            ran.append(words[0])
    assert ran == ["fit", "evaluate", "predict", "fit", "evaluate", "show"]
    coded = pd.read_csv("answers.csv").query("review == 'no'")
    assert (coded.code == coded.prediction).mean() >= 0.8
