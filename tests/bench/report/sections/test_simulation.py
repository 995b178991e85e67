import pytest

from coverleaf.bench.report.sections import simulation


def case(gathered, method, trials, failures, void=0):
    gathered.cell(
        "simulation", "ring", method, trials=trials, failures=failures, void=void, delta=0.05
    )


def findings(gathered):
    return simulation.opening(gathered.experiments()).findings[0].items


@pytest.mark.parametrize(
    ("failures", "reading"),
    [(60, "Chance can explain that."), (80, "That is more than chance explains.")],
)
def test_the_suspect_case_is_judged_by_its_number_of_trials(gathered, failures, reading):
    case(gathered, "few", 10, 1)
    case(gathered, "many", 1000, failures)
    (said,) = findings(gathered)
    assert f"many on “ring”. It failed in {failures} of 1000 trials" in said
    assert said.endswith(reading)


def test_a_bound_that_was_never_given_is_no_success(gathered):
    case(gathered, "given", 20, 0, void=19)
    case(gathered, "never", 20, 0, void=20)
    given, void = findings(gathered)
    assert given.startswith("Of 1 simulated case,")
    assert void.startswith("In 1 other case,")
    assert [row["Guarantee"] for row in gathered.tables()["simulation-failures"]] == ["given"]


def test_refusals_are_counted_among_honest_samples_alone(gathered):
    figures = {"trials": 100, "failures": 0, "void": 9, "delta": 0.05}
    for method, refused in ("threshold", 3), ("counts", 0):
        gathered.cell("simulation", "ring", method, refused=refused, **figures)
    gathered.cell("simulation", "joined", "counts", **figures)
    assert findings(gathered)[-1] == (
        "Of 200 honest samples, 3 (1.5%) were refused. The most was 3.0%, for threshold on “ring”."
    )
