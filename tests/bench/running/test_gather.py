import json

import pandas as pd

from coverleaf.bench.record import Record
from coverleaf.bench.running.gather import gather
from coverleaf.bench.specs import Cell, GatherJob


def test_a_study_reports_its_data_set_under_its_role(tmp_path):
    rows = [("osha-words", "saga", 0, "fit_seconds", 2), ("ring", "scm", 0, "trials", 9)]
    Record("done", rows=rows).write(tmp_path / "record.npz")
    config = {
        "experiments": {"race": {}},
        "datasets": {"osha-words": {"role": "osha"}},
        "methods": {"study": {}},
    }
    cell = Cell("race", "osha-words", "study", [0], str(tmp_path / "record.npz"), None)
    gather(GatherJob("s", config, [cell]), tmp_path)
    run = json.loads((tmp_path / "run.json").read_text())
    assert run["experiments"]["race"]["datasets"] == ["osha", "ring"]
    assert pd.read_csv(tmp_path / "results.csv")["dataset"].tolist() == ["osha", "ring"]
