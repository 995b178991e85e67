import re

import pytest

from coverleaf.files import SHIPPED


@pytest.mark.parametrize("name", ["README.md", "docs/rules.md", "docs/guarantees.md"])
def test_the_examples_of_a_page_print_what_it_shows(name, monkeypatch, capsys):
    monkeypatch.chdir(SHIPPED)
    page, names = (SHIPPED / name).read_text(encoding="utf-8"), {}
    examples = re.findall(r"```python\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL)
    assert examples
    for code, shown in examples:
        exec(code, names)
        assert capsys.readouterr().out == shown
