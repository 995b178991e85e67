"""`verify` can fail: faults are planted in the code, and cells of `quick` are run with them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from coverleaf.bench.report.reference import verify
from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.planning.config import for_run
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.bench.workflow.running import fit, gather, prepare
from coverleaf.covering import selection
from coverleaf.kernel import KernelLogisticCV


def differences(only):
    """Run these cells' jobs in this process, where a planted fault reaches them."""
    plan = Plan(for_run([], {"only": only}))
    suite = plan.gather("quick")
    for folder in suite.compiled:
        Path(folder).mkdir(parents=True)
        Path(folder, "seconds").write_text("0")
    for cell in suite.cells:
        prepare.prepare(plan.job(cell.prepared, cell.dataset))
        fit.run(plan.job(cell.record, cell.dataset)).write(Path(cell.record))
    gathered = Path(paths.GATHERED.format(suite="quick"))
    gather.gather(suite, gathered)
    return "\n".join(verify("quick", gathered))


@pytest.fixture(autouse=True)
def new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gather._splits.cache_clear()  # a fault leaves the names of the files as they were


def test_without_a_fault_nothing_differs():
    assert differences("glass/scm,H1") == ""


def test_a_wrong_penalty_in_scm(monkeypatch):
    right = selection.read_grid

    def doubled(estimator):
        grid = right(estimator)
        return replace(grid, penalties=tuple(2 * penalty for penalty in grid.penalties))

    monkeypatch.setattr(selection, "read_grid", doubled)
    assert "glass / scm: error is" in differences("glass/scm")


def test_a_hierarchy_that_h1_ignores(monkeypatch):
    right = KernelLogisticCV._fit

    def flat(self, *args, **options):
        self.structure, self.variances = "flat", "shared"
        return right(self, *args, **options)

    monkeypatch.setattr(KernelLogisticCV, "_fit", flat)
    assert "soc / H1: error is" in differences("H1")


@pytest.mark.parametrize("dropped", [0, 1], ids=["as a further row", "in place of another"])
def test_one_test_row_that_leaks_into_training(monkeypatch, dropped):
    right = prepare.split_rows

    def leaking(*args, **options):
        train, test = right(*args, **options)
        return np.sort([*train[dropped:], test[0]]), test

    monkeypatch.setattr(prepare, "split_rows", leaking)
    assert "glass / scm: its training or test rows are not those" in differences("glass/scm")
