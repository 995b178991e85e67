"""One pool of threads for BLAS calls and compiled loops alike.

The pools of BLAS and of Numba's `prange` both spin while they wait, and so steal each other's
cores. Here BLAS keeps to one thread, the loops release the GIL, and ordinary threads run both.
Work is cut in ways that do not depend on the number of threads, and so neither do the results.
"""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numba
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

THREADS: int = numba.config.NUMBA_NUM_THREADS
SMALL = 50_000  # array entries below which waking a thread costs more than it saves
_NAME = "coverleaf-kernel"

compiled = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # Keyed by process, since a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(THREADS, thread_name_prefix=_NAME)


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def serial_blas() -> Any:
    """A context in which BLAS starts no threads of its own."""
    return _controller().limit(limits=1, user_api="blas")


def available() -> int:
    """How many threads the caller may use: one, if it is itself a task of the pool."""
    return 1 if threading.current_thread().name.startswith(_NAME) else THREADS


def each(task: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """`[task(item) for item in items]`, on all threads."""
    items = list(items)
    if len(items) == 1 or available() == 1:
        return [task(item) for item in items]
    return list(_pool(os.getpid()).map(task, items))


def over_rows(loop: Callable[..., None], *arrays: Any) -> None:
    """Call `loop(start, stop, *arrays)` on ranges that cover the rows of the first array."""
    rows = len(arrays[0])
    parts = available() if arrays[0].size >= SMALL else 1
    each(lambda k: loop(rows * k // parts, rows * (k + 1) // parts, *arrays), range(parts))
