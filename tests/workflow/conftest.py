import hashlib
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest
import yaml

from coverleaf.files import SHIPPED

MODELS = """
import os
import time
from pathlib import Path

from sklearn.tree import DecisionTreeClassifier


def tree(random_state):
    with Path("fits.txt").open("a") as fits:
        print("tree", file=fits)
    return DecisionTreeClassifier(max_features=2, random_state=random_state)


def moody(mood, random_state):
    if Path(mood).exists():
        if mood == "raise":
            raise RuntimeError("no <b>good</b>")
        if mood == "crash":
            os._exit(9)
        Path("hanging").touch()
        time.sleep(600)
    return DecisionTreeClassifier(max_features=2, random_state=random_state)
"""


class Lab:
    """A user's folder, with their own models and a table on a loopback server."""

    def __init__(self, folder, server):
        self.folder = folder
        self.started = []
        folder.mkdir()
        (folder / "my_model.py").write_text(MODELS)
        for stray in ("coverage", "numexpr", "random"):  # which libraries import, or try to
            (folder / f"{stray}.py").write_text("raise SystemExit('a stray file was run')")
        body = server.files["/glass.csv"] = (SHIPPED / "data/examples/glass.csv").read_bytes()
        source = {"url": server.url("/glass.csv"), "sha256": hashlib.sha256(body).hexdigest()}
        self.config = {
            "datasets": {"mine": source | {"target": "type"}},
            "methods": {"tree": {"make": "my_model.tree"}},
            "experiments": {"own": {"datasets": ["mine"], "methods": ["tree"], "repeats": 2}},
            "suites": {"own": ["own"]},
        }

    def add(self, name, **method):
        self.config["methods"][name] = method | {"experiments": ["own"]}

    def start(self, *command):
        (self.folder / "coverleaf.yaml").write_text(yaml.safe_dump(self.config))
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *(command or ("coverleaf", "run", "own"))],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def run(self, *command, ok=True):
        process = self.start(*command)
        output, _ = process.communicate(timeout=600)
        assert (process.returncode == 0) == ok, output
        return output

    def kill(self):
        while self.started:
            process = self.started.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()

    def errors(self, suite="own"):
        results = pd.read_csv(self.folder / f"reports/{suite}/results.csv")
        errors = results[results.metric == "errors"]
        return errors.groupby("method").value.apply(list).to_dict()

    def statuses(self):
        cells = json.loads((self.folder / "reports/own/run.json").read_bytes())["cells"]
        return {cell["method"]: cell["status"] for cell in cells}

    def report(self):
        return (self.folder / "reports/own/README.md").read_text()

    def fits(self):
        return len((self.folder / "fits.txt").read_text().split())


@pytest.fixture
def lab(tmp_path, server):
    lab = Lab(tmp_path / "my lab", server)
    yield lab
    lab.kill()
