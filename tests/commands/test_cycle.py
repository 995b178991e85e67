"""The walkthrough's commands run, and print what the page says that they do."""

import json
import re
import shlex
import threading
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from wsgiref.simple_server import make_server

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


def percents(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def words_of(text):
    """Each line without its fractions, which differ between platforms."""
    return [re.sub(r"\d\.\d+", "", line).split() for line in text.splitlines()]


def fields(text):
    """The headings, but for one that comes and goes with the draw of an audit."""
    return re.findall(r"^(?!Cut)[A-Z][a-z ]+:", text, re.M)


def as_far_as(shown, said):
    """What was said, without the lines that the page leaves to a "..."."""
    if "\n...\n" not in f"\n{shown}":
        return said
    lines = re.split(r"^(?=\S)", said, flags=re.M)
    return "".join(line for line in lines if set(fields(line)) & set(fields(shown)))


def run_page(page, coverleaf, capsys):
    """The commands that it ran, and the names that its Python defined."""
    names, ran = {}, []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(), re.S):
        if language == "python":
            exec(block, names)
        elif language == "text":
            assert words_of(capsys.readouterr().out)[:2] == words_of(block)[:2]
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            program, *words = shlex.split(command)
            if program == "head":
                assert Path(words[-1]).read_text().splitlines()[0] == shown.splitlines()[0]
                continue
            result = coverleaf(*words)
            assert result.code == 0, result.err
            said = as_far_as(shown, result.out + result.err)
            assert fields(said) == fields(shown)
            # Only the accuracy: a threshold jumps with a platform's rounding.
            assert percents(said)[:1] == pytest.approx(percents(shown)[:1], abs=2)
            ran.append(words[0])
    return ran, names


def post(app, body):
    """The status and the answer of the service, on a port of its own."""
    with make_server("127.0.0.1", 0, app) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with closing(HTTPConnection("127.0.0.1", server.server_port, timeout=60)) as connection:
            connection.request("POST", "/", body)
            response = connection.getresponse()
            return response.status, json.load(response)


def test_the_walkthrough_and_the_pages_that_go_on_from_it(coverleaf, capsys):
    Path("data").symlink_to(ROOT / "data")
    ran, names = run_page("docs/cycle.md", coverleaf, capsys)
    assert " ".join(ran) == "fit evaluate predict fit evaluate evaluate predict count"
    coded = pd.read_csv("answers.csv").query("review == 'no'")
    assert (coded.code == coded.prediction).mean() >= 0.8
    counts = pd.read_csv("counts.csv", dtype={"code": str}).set_index("code")
    truth = names["rows"].code[4600:].str[:3].value_counts().reindex(counts.index, fill_value=0)
    assert truth.between(counts.low, counts.high).mean() > 0.9

    assert run_page("docs/counts.md", coverleaf, capsys)[0] == ["count"]
    names = run_page("docs/deploy.md", coverleaf, capsys)[1]
    app, expected = names["app"], names["model"].predict(["Civil engineer", "Music teacher"])
    status, answers = post(app, '["Civil engineer", "Music teacher"]')
    assert (status, [row["prediction"] for row in answers]) == (200, expected.prediction.tolist())
    assert post(app, '{"title": "Civil engineer"}') == (200, answers[:1])
    assert [post(app, body)[0] for body in ('{"name": "x"}', "{", "3")] == [400] * 3
