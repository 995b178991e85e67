"""One pool of threads for BLAS calls and compiled loops alike.

The pools of BLAS and of Numba's `prange` both spin while they wait, and so steal each other's
cores. Here BLAS keeps to one thread, the loops release the GIL, and ordinary threads run both.
Work is cut in ways that do not depend on the number of threads, and so neither do the results.
Numba is imported only where it is used, since predicting by weights does without it.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

LANES = 4  # partial sums are made in this many fixed groups, whatever the number of threads
SMALL = 50_000  # array entries below which waking a thread costs more than it saves
BLOCK = 1 << 21  # entries in a scratch array, where a large one is worked through in parts
_task = threading.local()  # in a thread of the pool, `abandoned` says that nobody waits for it
_limiting = threading.Lock()  # held by the caller that has limited BLAS


def compiled(function: Callable[..., Any]) -> Any:
    from coverleaf.compiling import njit

    return njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function)


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    # Keyed by process, since a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix="coverleaf-kernel")


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """BLAS has one count for the whole process, so of callers that overlap only the first sets it.

    Any other would note the first one's 1, and restore that. Nor can the last restore it for the
    first, since threadpoolctl heeds only the thread that set it.
    """
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _controller().limit(limits=1, user_api="blas"):
            yield
    finally:
        _limiting.release()


@contextmanager
def computing() -> Iterator[None]:
    """A context in which BLAS starts no threads, and a Ctrl-C ends as a `KeyboardInterrupt`.

    Numba turns one that arrives inside its dispatcher or its compiler into another error.
    """
    pressed = []

    def note(number: int, frame: Any) -> None:
        pressed.append(number)
        raise KeyboardInterrupt

    ours = threading.current_thread() is threading.main_thread()
    ours = ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if ours:
        signal.signal(signal.SIGINT, note)
    try:
        with _one_blas_thread():
            yield
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt from None


def available() -> int:
    """How many threads the caller may use: one, if it is itself a task of the pool."""
    return 1 if hasattr(_task, "abandoned") else _numba_threads()


def _numba_threads() -> int:
    import numba

    try:
        numba.threading_layer()
    except ValueError:  # nobody has set a number, and asking for it would start Numba's own pool
        return numba.config.NUMBA_NUM_THREADS
    return numba.get_num_threads()


def stop_if_abandoned() -> None:
    """End a task of the pool whose caller was interrupted, or whose sibling failed."""
    if hasattr(_task, "abandoned") and _task.abandoned:
        raise CancelledError


def each(task: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """`[task(item) for item in items]`, on all threads."""
    items = list(items)
    stop_if_abandoned()
    if len(items) == 1 or (threads := available()) == 1:
        return [task(item) for item in items]
    abandoned: list[bool] = []

    def run(item: Any) -> T:
        _task.abandoned = abandoned
        stop_if_abandoned()
        return task(item)

    try:
        return list(_pool(os.getpid(), threads).map(run, items))
    finally:
        abandoned.append(True)


def over_rows(loop: Callable[..., None], *arrays: Any) -> None:
    """Call `loop(start, stop, *arrays)` on ranges that cover the rows of the first array."""
    rows = len(arrays[0])
    parts = available() if arrays[0].size >= SMALL else 1
    each(lambda k: loop(rows * k // parts, rows * (k + 1) // parts, *arrays), range(parts))
