"""The `coverleaf` command. Only the chosen subcommand is imported, so that --help is quick."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any

from coverleaf.commands.options import build_parser
from coverleaf.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit code. A mistake is one line, not a traceback."""
    words = list(sys.argv[1:] if argv is None else argv)
    extra: list[str] = []
    if "--" in words and words[0] in ("run", "compare"):
        words, extra = words[: words.index("--")], words[words.index("--") + 1 :]
    _reopen_stdout()
    args = build_parser().parse_args(words)
    args.words, args.extra = words, extra
    module, function = args.action.split(":")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _warn
            with _uncollected() if argv is None else nullcontext():
                command = getattr(import_module(f"coverleaf.commands.{module}"), function)
            with _thread_limit(getattr(args, "threads", "all")):
                code = command(args)
        sys.stdout.flush()
        return code or 0
    except BrokenPipeError:
        _drop_stdout()  # the reader, such as `head`, has had enough
        return 141
    except (InputError, OSError) as error:
        try:
            sys.stdout.flush()
        except OSError:
            _drop_stdout()
        return _fail(str(error), 1)
    except MemoryError:
        return _fail("out of memory; try fewer rows or columns", 1)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except SystemError as error:
        # Numba wraps an interrupt that arrives while compiled code is handing back its result.
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__ or cause.__context__
        if not isinstance(cause, KeyboardInterrupt):
            raise
        return _fail("interrupted", 130)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Keep the garbage collector off what the block makes, then and for the rest of the process.

    Imported libraries are no garbage, and searching them costs a sixth of a short command's time.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _reopen_stdout() -> None:
    """With a buffer, without which a full disk raises no error, and with escapes such as \\xe9
    for the characters that a terminal lacks. A stream that a caller has put there stays.
    """
    if (stream := sys.__stdout__) and sys.stdout is stream:
        sys.stdout = open(  # noqa: SIM115
            stream.fileno(), "w", 1, stream.encoding, "backslashreplace", closefd=False
        )


def _drop_stdout() -> None:
    """Give up what could not be written, which Python would try again on leaving."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _thread_limit(count: int | str) -> Iterator[None]:
    """Limit BLAS, OpenMP and Numba. The learners and the encoder take their count from these."""
    if isinstance(count, str):
        yield
        return
    import numba
    import sklearn.linear_model  # noqa: F401  (a library must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    before = numba.get_num_threads()
    numba.set_num_threads(count := min(count, before))
    try:
        with threadpool_limits(count):
            yield
    finally:
        numba.set_num_threads(before)


def _fail(message: str, code: int) -> int:
    print(f"coverleaf: {' '.join(message.splitlines())}", file=sys.stderr)
    return code


def _warn(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Warning: {message}", file=sys.stderr)
