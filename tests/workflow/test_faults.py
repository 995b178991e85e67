import time


def test_a_run_killed_in_a_download_and_in_a_fit_resumes(lab, server):
    lab.add("slow", make="my_model.moody", params={"mood": "hang"})
    server.faults["/glass.csv"] = ["stall"]
    lab.start()
    assert server.stalled.wait(120)
    lab.kill()
    assert not (lab.folder / "data/downloads/mine/glass.csv").exists()

    lab.run("coverleaf", "run", "own", "--only", "tree")
    unbroken = lab.errors()["tree"]

    (lab.folder / "hang").touch()
    process = lab.start()
    deadline = time.monotonic() + 120
    while not (lab.folder / "hanging").exists():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert "Another run is working" in lab.run(ok=False)
    lab.kill()

    (lab.folder / "hang").unlink()
    lab.run()
    assert lab.errors() == {"tree": unbroken, "slow": unbroken}  # the same model under two names
    assert lab.fits() == 2


def test_a_data_set_that_cannot_be_fetched_is_a_gap_until_it_can(lab, server):
    lab.config["datasets"]["lost"] = lab.config["datasets"]["mine"] | {
        "url": server.url("/lost.csv"),
        "experiments": ["own"],
    }
    assert "gaps:\nlost: Could not get lost/lost.csv" in lab.run(ok=False)
    assert "HTTP 404" in lab.report()
    assert len(lab.errors()["tree"]) == 2
    assert "HTTP 404" in (lab.folder / "results/logs/download/lost/lost.csv.log").read_text()

    server.files["/lost.csv"] = server.files["/glass.csv"]
    lab.run()
    assert "HTTP 404" not in lab.report()
    assert (len(lab.errors()["tree"]), lab.fits()) == (4, 4)


def test_failures_are_reported_and_retried_while_the_rest_is_kept(lab):
    for mood in ("raise", "crash"):
        lab.add(mood, make="my_model.moody", params={"mood": mood})
        (lab.folder / mood).touch()
    lab.add("hasty", make="my_model.tree", timeout=0.01)
    lab.add("rough", make="sklearn.linear_model.LogisticRegression", params={"max_iter": 1})
    assert "mine/raise failed. RuntimeError: no <b>good</b>" in lab.run(ok=False)
    assert lab.statuses() == {
        "tree": "done",
        "raise": "failed",
        "crash": "failed",
        "hasty": "timed out",
        "rough": "not converged",
    }
    assert all(word in lab.report() for word in ("RuntimeError", "timed out", "not converged"))
    assert set(lab.errors()) == {"tree", "rough"}

    del lab.config["methods"]["hasty"]
    for mood in ("raise", "crash"):
        (lab.folder / mood).unlink()
    lab.run()
    assert set(lab.errors()) == {"tree", "rough", "raise", "crash"}
    assert "RuntimeError" not in lab.report()
    assert lab.fits() == 2
