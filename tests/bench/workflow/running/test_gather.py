import json

import numpy as np
import pandas as pd

from coverleaf.bench.workflow.record import Record
from coverleaf.bench.workflow.running.gather import _by_row, gather
from coverleaf.bench.workflow.specs import Cell, GatherJob
from coverleaf.pipeline.split import Split
from coverleaf.taxonomy import Taxonomy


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


def test_the_papers_sections_keep_each_test_rows_scores():
    classes = np.array(["11", "12", "21"])
    tree = Taxonomy.from_paths({code: (code[0], code) for code in classes})
    split = Split(0, np.arange(3), np.arange(3, 6), None, classes, None, classes, [], tree)
    said = {"predicted": classes[[0, 0, 0]], "classes": classes, "confidence": np.ones(3)}
    said |= {"scores": np.tile([3.0, 2, 1], (3, 1)), "is_probability": False}
    assert _by_row("covering", split, said)["correct"].tolist() == [1, 0, 0]
    assert _by_row("hierarchy", split, said)["taxo"].tolist() == [0, 1, 2]
    assert not _by_row("wider", split, said)
