import json

import pandas as pd

from coverleaf.bench.gather import gather
from coverleaf.bench.record import Record


def test_a_study_reports_its_data_set_under_its_role(tmp_path):
    rows = [("osha-words", "saga", 0, "fit_seconds", 2), ("ring", "scm", 0, "trials", 9)]
    Record("done", rows=rows).write(tmp_path / "record.npz")
    config = {
        "experiments": {"race": {}},
        "datasets": {"osha-words": {"role": "osha"}},
        "methods": {"study": {}},
    }
    cell = {"experiment": "race", "dataset": "osha-words", "method": "study", "repeats": [0]}
    cell |= {"record": str(tmp_path / "record.npz"), "prepared": None}
    spec = {"suite": "s", "only": None, "absent": {}, "compiled": []}
    gather(spec | {"config": config, "cells": [cell]}, tmp_path)
    run = json.loads((tmp_path / "run.json").read_text())
    assert run["experiments"]["race"]["datasets"] == ["osha", "ring"]
    assert pd.read_csv(tmp_path / "results.csv")["dataset"].tolist() == ["osha", "ring"]
