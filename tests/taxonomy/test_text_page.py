import re

import numpy as np

from coverleaf.files import SHIPPED


def test_the_code_of_the_text_page_runs_and_backing_off_pays(monkeypatch):
    monkeypatch.chdir(SHIPPED)
    page = (SHIPPED / "docs" / "text.md").read_text(encoding="utf-8")
    found = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), found)

    answers, truth = found["answers"], found["test"]["code"]
    assert answers["probability"].min() >= 0.9 - 1e-6
    assert set(answers["depth"]) == {0, 1, 2, 3, 4}
    assert answers["right"][answers["depth"] > 0].mean() > 0.85
    assert np.mean(found["likeliest"] == truth) > 0.5
    assert (found["shortlist"][:, 0] == found["likeliest"]).all()
