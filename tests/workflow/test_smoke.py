import json

import pytest

from coverleaf import SNAKEFILE
from coverleaf.bench.workflow import launch

SNAKEMAKE = ("snakemake", "--cores", "2")
MODULE = """
import coverleaf

configfile: "theirs.yaml"

module bench:
    snakefile: coverleaf.SNAKEFILE
    {}

use rule * from bench as bench_*
"""


def test_smoke_runs_every_rule_with_a_download_and_a_users_classifier(lab, server):
    lab.config["experiments"]["own"]["suites"] = ["smoke"]
    launch.init(lab.folder / "coverleaf.yaml")
    command = (*SNAKEMAKE, "smoke")
    lab.run(*command)
    errors = lab.errors("smoke")
    assert set(errors) == {"svm", "scm", "H1-v1", "linear-svc", "tree"}
    assert max(errors["svm"] + errors["scm"]) < 0.35 * 107  # the majority class errs on 40%
    assert server.requests == ["/glass.csv"]
    assert "Nothing to be done" in lab.run("coverleaf", "run", "smoke")

    names = ("figures/smoke-table-error-size.pdf", "tables/smoke-table-errors.csv")
    files = [lab.folder / "reports/smoke" / name for name in names]
    files.append(lab.folder / "data/downloads/mine/glass.csv")
    contents = [file.read_bytes() for file in files]
    for file in files:
        file.unlink()
    lab.run(*command)
    assert [file.read_bytes() for file in files] == contents
    assert lab.fits() == 2


def test_files_are_made_by_name_and_snakemakes_report_has_their_captions(lab):
    title = "*Mine* `b`_ <i>"
    lab.config["experiments"]["own"]["title"] = title
    command = (*SNAKEMAKE, "--snakefile", SNAKEFILE)
    wanted = ["reports/own/figures/ranking-errors.png", "reports/own/tables/own-scores.tex"]
    lab.run(*command, *wanted)
    assert all((lab.folder / file).exists() for file in wanted)
    lab.run(*command, *wanted, "--report", "report.html")
    page = (lab.folder / "report.html").read_text(encoding="utf-8")
    results = json.JSONDecoder().raw_decode(page.rpartition("var results = ")[2])[0]
    assert set(results) == {wanted[0], wanted[1].replace(".tex", ".csv")}
    assert title.replace("<i>", "&lt;i&gt;") in results[wanted[0]]["caption"]


@pytest.mark.parametrize(
    ("setting", "fits"), [("", 5), ('config: {"only": "glass/svm"}', 1), ('prefix: "bench"', 0)]
)
def test_a_module_takes_no_config_but_that_which_it_is_given(lab, setting, fits):
    for stray in lab.folder.glob("*.py"):  # Snakemake lets a Snakefile import what lies beside it
        stray.unlink()
    (lab.folder / "theirs.yaml").write_text("samples: [a, b]")
    (lab.folder / "Snakefile").write_text(MODULE.format(setting))
    output = lab.run(*SNAKEMAKE, "--dry-run", "bench_smoke", ok=fits > 0)
    assert output.count(": Fitting ") == fits
    assert ("take no `prefix`" in output) == (fits == 0)


def test_the_linter_asks_for_nothing_but_environments(lab):
    output = lab.run("snakemake", "--snakefile", SNAKEFILE, "--lint", ok=False)
    lints = {line.strip() for line in output.splitlines() if line.startswith("    * ")}
    assert lints == {"* Specify a conda environment or container for each rule.:"}


def test_edits_rerun_only_their_jobs(lab):
    lab.add("near", make="sklearn.neighbors.KNeighborsClassifier", grid={"n_neighbors": [1]})
    lab.add("bayes", make="sklearn.naive_bayes.GaussianNB")
    lab.run()
    before = lab.errors()
    assert "bayes" in lab.report()

    lab.config["methods"]["near"]["grid"] = {"n_neighbors": [90]}
    del lab.config["methods"]["bayes"]
    (lab.folder / "reports/own/figures/outdated.png").touch()
    lab.run()
    after = lab.errors()
    assert lab.fits() == 2
    assert after["near"] != before["near"]
    assert "bayes" not in after
    assert "bayes" not in lab.report()
    assert not list(lab.folder.glob("reports/own/*/*outdated*"))


def test_a_misspelt_name_stops_either_command_before_any_job(lab):
    lab.config["experiments"]["own"]["metrics"] = ["rock_auc"]
    for command in [(), (*SNAKEMAKE, "--snakefile", SNAKEFILE, "own")]:
        assert "'rock_auc'. Did you mean 'roc_auc'?" in lab.run(*command, ok=False)
    assert not (lab.folder / "results").exists()
