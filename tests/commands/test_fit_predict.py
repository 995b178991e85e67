from pathlib import Path

import openpyxl
import pytest

from coverleaf.model.saved import Model

TEXT = ("--target", "code", "--text", "story", "--prefix-codes", "--features", "words")


def column(result, name):
    return [row[name] for row in result.rows]


@pytest.mark.parametrize("method", ["scm", "scm-pb-fixed", "kernel-logistic"])
def test_a_saved_model_predicts_rows_by_column_name(coverleaf, discs, method):
    assert coverleaf("fit", discs, "--target", "kind", "--method", method, "--out", "m").code == 0
    Path("new.csv").write_text("note;SHADE;Y;X\n a ;dark;5,0;5\nb;dark;0,5;0,5\nc;odd;?;9,9\n")
    result = coverleaf("predict", "m", "new.csv", "--verbatim")
    assert list(result.rows[0]) == ["note", "SHADE", "Y", "X", "prediction", "confidence"]
    assert column(result, "Y") == ["5,0", "0,5", "?"]
    assert column(result, "prediction")[:2] == ["0110", "=1+1"]
    assert all(0.5 < float(value) <= 1 for value in column(result, "confidence")[:2])
    assert "Gaps in column 'y'" in result.err
    assert "'odd'" in result.err
    ranked = coverleaf("predict", "m", discs, "--top", 5)
    assert column(ranked, "top_1") == column(ranked, "prediction")
    assert "top_3" not in ranked.rows[0]


def test_a_kernel_learned_on_a_sample_is_judged_on_that_sample(coverleaf, discs):
    Path("c.yaml").write_text("methods: {kernel-logistic: {params: {max_cv_rows: 80}}}")
    result = coverleaf("fit", discs, "--target", "kind", "--configfile", "c.yaml", "--out", "m")
    assert (result.code, "% of 80 rows right" in result.out) == (0, True)
    correct = Model.load(Path("m")).held_out.correct
    assert len(correct) == 80
    assert correct.mean() > 0.8
    assert "no" in column(coverleaf("predict", "m", discs, "--accuracy", 0.9), "review")


def test_labels_stay_text_in_spreadsheets(coverleaf, discs):
    coverleaf("fit", discs, "--target", "kind", "--method", "scm", "--out", "m")
    assert set(column(coverleaf("predict", "m", discs), "prediction")) == {"0110", "'=1+1"}
    coverleaf("predict", "m", discs, "--out", "p.xlsx")
    cells = openpyxl.load_workbook("p.xlsx").active["E"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {("0110", "s"), ("=1+1", "s")}


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ((), False),
        (("--range", "x=0:10"), False),
        (("--range", "X=0:10", "y=-1:10"), True),
        (("--range", "0:10"), True),
        (("--scale", "none"), True),
        (("--scale", "none", "--groups", "y"), False),
    ],
)
def test_a_bound_is_shown_only_where_it_holds(coverleaf, discs, options, holds):
    coverleaf("fit", discs, "--target", "kind", "--method", "scm", *options, "--out", "m")
    shown = coverleaf("show", "m").out
    assert "shade=dark" in shown
    assert ("at most" in shown, "No guarantee" in shown) == (holds, not holds)


def test_text_is_coded_backed_off_and_marked_for_review(coverleaf, stories):
    assert coverleaf("fit", stories, *TEXT, "--names", "title", "--out", "m").code == 0
    Path("new.csv").write_text("Story\nburned, on the roof\nfell\n" + '""\n')
    result = coverleaf(
        "predict", "m", "new.csv", "--top", 2, "--back-off", 0.8, "--accuracy", "95%"
    )
    assert column(result, "Story")[0] == "burned, on the roof"
    assert (result.rows[0]["prediction"], result.rows[0]["prediction_name"]) == ("11", "<b>11")
    assert {result.rows[1]["top_1"], result.rows[1]["top_2"]} == {"01", "02"}
    assert column(result, "node") == ["11", "0", ""]
    assert column(result, "review")[1:] == ["yes", "yes"]
    assert column(coverleaf("predict", "m", stories, "--accuracy", 0.95), "review").count("no") > 50
    assert "  0 [2]\n    01 <b>01\n" in coverleaf("show", "m").out


@pytest.mark.parametrize("far", [3, 5000])
def test_libsvm_rows(coverleaf, far):
    Path("t.svm").write_text("".join(f"+1 1:1.{n}\n-1 {far}:1.{n}\n" for n in range(10)))
    Path("new.txt").write_text(f"0 {far}:1.4 9000:1\n1:1.4\n")
    assert coverleaf("fit", "t.svm", "--out", "m").code == 0
    assert column(coverleaf("predict", "m", "new.txt"), "prediction") == ["-1", "+1"]


def test_a_class_of_one_row_still_gives_a_machine(coverleaf):
    Path("t.csv").write_text("x,k\n99,rare\n" + "".join(f"{n % 7},usual\n" for n in range(29)))
    assert coverleaf("fit", "t.csv", "--target", "k", "--method", "scm", "--out", "m").code == 0
    assert set(column(coverleaf("predict", "m", "t.csv"), "prediction")[1:]) == {"usual"}


def test_predicting_twice_replaces_no_column(coverleaf, discs):
    coverleaf("fit", discs, "--target", "kind", "--method", "scm", "--out", "m")
    coverleaf("predict", "m", discs, "--out", "once.tsv")
    names = list(coverleaf("predict", "m", "once.tsv").rows[0])
    assert names[4:] == ["prediction", "confidence", "prediction_2", "confidence_2"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit absent.csv --target kind --out n", "no file absent.csv"),
        ("fit discs.csv --target knd --out n", "did you mean 'kind'"),
        ("fit discs.csv --target x --out n", "continuous"),
        ("fit discs.csv --target kind --method svm --out n", "is for `compare`"),
        ("fit discs.csv --target kind --method scn --out n", "Did you mean 'scm'"),
        ("fit discs.csv --target kind --range x=9 --out n", "age=0:120"),
        ("fit discs.csv --target kind --out discs.csv", "would replace"),
        ("predict m stories.csv", "no column 'x'"),
        ("predict m discs.csv --out discs.csv", "would replace"),
        ("predict m discs.csv --back-off 0.9", "taxonomy"),
        ("predict discs.csv m", "not a Coverleaf model"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(coverleaf, discs, stories, words, message):
    Path("m").write_bytes((Path(__file__).parents[1] / "model/kept/v1-scm.model").read_bytes())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = coverleaf(*words.split())
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
