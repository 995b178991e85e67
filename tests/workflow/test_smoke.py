from coverleaf.files import SHIPPED


def test_smoke_runs_every_rule_with_a_download_and_a_users_classifier(lab, server):
    lab.config["experiments"]["own"]["suites"] = ["smoke"]
    snakemake = ("snakemake", "--snakefile", str(SHIPPED / "Snakefile"), "--cores", "2", "smoke")
    command = (*snakemake, "--configfile", "coverleaf.yaml")
    lab.run(*command)
    errors = lab.errors("smoke")
    assert set(errors) == {"svm", "scm", "H1-v1", "linear-svc", "tree"}
    assert max(errors["svm"] + errors["scm"]) < 0.35 * 107  # the majority class errs on 40%
    assert server.requests == ["/glass.csv"]
    assert "Nothing to be done" in lab.run(*command)


def test_edits_rerun_only_their_jobs(lab):
    lab.add("near", make="sklearn.neighbors.KNeighborsClassifier", grid={"n_neighbors": [1]})
    lab.add("bayes", make="sklearn.naive_bayes.GaussianNB")
    lab.run()
    before = lab.errors()
    assert "bayes" in lab.report()

    lab.config["methods"]["near"]["grid"] = {"n_neighbors": [90]}
    del lab.config["methods"]["bayes"]
    lab.run()
    after = lab.errors()
    assert lab.fits() == 2
    assert after["near"] != before["near"]
    assert "bayes" not in after
    assert "bayes" not in lab.report()


def test_a_misspelt_key_stops_snakemake_before_any_job(lab):
    lab.config["experiments"]["own"]["repeets"] = 3
    snakemake = ("snakemake", "--snakefile", str(SHIPPED / "Snakefile"), "--cores", "1")
    for command in [(), (*snakemake, "--configfile", "coverleaf.yaml")]:
        assert "'repeets'. Did you mean 'repeats'?" in lab.run(*command, ok=False)
    assert not (lab.folder / "results").exists()
