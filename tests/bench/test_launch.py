from coverleaf.bench import launch
from coverleaf.files import SHIPPED


def test_a_folder_called_default_is_no_profile(tmp_path, capfd):
    (tmp_path / "default").mkdir()
    assert launch.run("smoke", directory=tmp_path, extra=["--list-target-rules"]) == 0
    assert str(SHIPPED / "profiles/default") in capfd.readouterr().err
