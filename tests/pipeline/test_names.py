import sys
from importlib.util import find_spec

import pytest

from coverleaf.pipeline.names import resolve


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    (tmp_path / "stray_file.py").write_text("raise SystemExit")
    return tmp_path


def test_an_installed_name_leaves_the_working_folder_alone(folder):
    assert resolve("sklearn.svm.SVC").__name__ == "SVC"
    assert find_spec("stray_file") is None


def test_a_named_file_brings_only_the_files_that_it_imports(folder):
    (folder / "named_parts").mkdir()
    (folder / "named_parts/depth.py").write_text("from named_constants import DEPTH")
    (folder / "named_constants.py").write_text("DEPTH = 3")
    (folder / "named_model.py").write_text(
        "def build():\n    from named_parts import depth\n    return depth.DEPTH"
    )
    assert resolve("named_model.build")() == 3
    assert find_spec("stray_file") is None
