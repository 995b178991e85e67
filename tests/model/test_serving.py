import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

import coverleaf

KEPT = Path(__file__).parent / "kept"
MODEL, ROWS = KEPT / "v4-words.model", KEPT / "v4-words.csv"
PREDICT = """
import sys
from coverleaf.cli import main
assert main(["predict", *sys.argv[1:], "--back-off", "0.9"]) == 0
print(*sys.modules, file=sys.stderr)
"""


def test_predicting_by_weights_imports_nothing_that_only_fits_or_workbooks_need():
    command = [sys.executable, "-c", PREDICT, MODEL, ROWS]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "coverleaf.kernel.weights" in loaded
    assert not {"numba", "openpyxl", "pydantic", "matplotlib", "sklearn.datasets"} & set(loaded)


def test_threads_that_share_a_new_model_get_the_answers_of_one_batch():
    texts = pd.read_csv(ROWS)["story"].tolist() * 4
    expected, model = coverleaf.load(MODEL).predict(texts, top=2), coverleaf.load(MODEL)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda text: model.predict(text, top=2), texts))
    pd.testing.assert_frame_equal(pd.concat(answers, ignore_index=True), expected)
