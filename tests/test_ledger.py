import shutil

import pytest

from coverleaf.errors import InputError
from coverleaf.files import check_destination, write_output, write_together
from coverleaf.ledger import rewriting

pytestmark = pytest.mark.filterwarnings("error")


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("[!.]*"))
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def rerun(path, text):
    check_destination(path, [], lambda _: True)
    write_output(path, text)


def test_an_untouched_output_is_replaced_also_once_its_folder_has_moved(tmp_path):
    rerun(tmp_path / "a/my p.csv", "one")
    rerun(tmp_path / "a/my p.csv", "two")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    rerun(tmp_path / "b/my p.csv", "three")
    assert contents(tmp_path) == {"a/my p.csv": "two", "b/my p.csv": "three"}


def test_an_edited_output_is_refused_until_it_is_moved_away(tmp_path):
    rerun(path := tmp_path / "p.csv", "one")
    path.write_text("ONE")
    (tmp_path / "link").symlink_to(path)
    for name in ("p.csv", "link"):
        with pytest.raises(InputError, match="changed after Coverleaf wrote it"):
            rerun(tmp_path / name, "two")
    path.rename(tmp_path / "done.csv")
    rerun(path, "two")
    assert contents(tmp_path) == {"done.csv": "ONE", "p.csv": "two", "link": "two"}


def test_a_file_of_unknown_origin_is_kept_unless_it_is_the_same(tmp_path):
    for name in ("p.csv", "kept-1.p.csv", "same.csv"):
        (tmp_path / name).write_text(name)
    rerun(tmp_path / "same.csv", "same.csv")
    with pytest.warns(UserWarning, match=r"kept as kept-2\.p\.csv"):
        rerun(tmp_path / "p.csv", "new")
    assert sorted(contents(tmp_path).values()) == ["kept-1.p.csv", "new", "p.csv", "same.csv"]


def test_edits_made_while_a_command_works_are_kept(tmp_path):
    write_together(tmp_path, {"a": "old", "tables/b": "old"})
    (tmp_path / "tables/b").write_text("edited")
    with pytest.warns(UserWarning, match="kept"):
        write_together(tmp_path, {"a": "new"}, outdated=[tmp_path / "tables/b"])
    assert contents(tmp_path) == {"a": "new", "tables/kept-1.b": "edited"}


def test_a_folder_that_another_program_writes(tmp_path):
    def run(text):
        with rewriting(folder := tmp_path / "report"):
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "tables").mkdir(parents=True)
            (folder / "tables/a").write_text(text)

    run("one")
    run("two")
    (tmp_path / "report/tables/a").write_text("edited")
    with pytest.warns(UserWarning, match="kept"):
        run("three")
    assert contents(tmp_path) == {"report/tables/a": "three", "kept-1.report/tables/a": "edited"}
