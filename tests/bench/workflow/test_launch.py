from coverleaf.bench.workflow import launch
from coverleaf.files import SHIPPED


def test_a_run_starts_with_no_home_and_beside_a_folder_called_default(tmp_path, capfd, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "file/home"))  # which not even root can make
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (tmp_path / "default").mkdir()
    until = ["--until", "prepare"]
    assert launch.run("smoke", only="glass/svm", directory=tmp_path, extra=until) == 0
    assert str(SHIPPED / "profiles/default") in capfd.readouterr().err
