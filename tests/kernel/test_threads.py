from concurrent.futures import ThreadPoolExecutor

import pytest

from coverleaf.kernel import threads


class Blas:
    """Stands in for the process's count, which a test run may have fixed at 1."""

    count = 4

    def limit(self, limits, user_api):
        return Limit(self, limits)


class Limit:
    def __init__(self, blas, count):
        self.blas, self.before, blas.count = blas, blas.count, count

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.blas.count = self.before


@pytest.mark.parametrize("leaving", [(0, 1), (1, 0)])
def test_callers_that_overlap_leave_blas_as_it_was(monkeypatch, leaving):
    blas = Blas()
    monkeypatch.setattr(threads, "_controller", lambda: blas)
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        callers = [(first, threads.computing()), (second, threads.computing())]
        for thread, context in callers:
            thread.submit(context.__enter__).result()
            assert blas.count == 1
        for thread, context in (callers[place] for place in leaving):
            thread.submit(context.__exit__, None, None, None).result()
    assert blas.count == 4
