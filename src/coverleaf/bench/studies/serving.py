"""What a user waits for: a whole `coverleaf fit`, one row from a loaded model, and a cold start."""

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from coverleaf import files
from coverleaf.errors import InputError
from coverleaf.model.saved import load

_Row = tuple[str, str, int, str, float]
_TITLES = files.SHIPPED / "data" / "examples" / "soc.csv"
_COLUMNS = ["--target", "code", "--text", "title", "--prefix-codes"]


def one_row(options: Sequence[str] = (), rows: int | None = None) -> Iterator[_Row]:
    """Fit the job titles, or their first `rows`, with these further options. Then answer one."""
    jobs = pd.read_csv(_TITLES, dtype=str, keep_default_na=False, nrows=rows)
    texts = jobs["title"].sample(200, replace=True, random_state=0).tolist()
    words, runs = TfidfVectorizer(), TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4))
    peer = make_pipeline(make_union(words, runs), LinearSVC()).fit(jobs["title"], jobs["code"])
    with TemporaryDirectory() as folder:
        table, new, model = (Path(folder, name) for name in ("old.csv", "new.csv", "model"))
        jobs.to_csv(table, index=False)
        jobs[["title"]].head(1).to_csv(new, index=False)
        _run("fit", table, *_COLUMNS, *options, "--out", model)  # compiles and fetches
        model.unlink()
        measured = _run("fit", table, *_COLUMNS, *options, "--out", model)
        measured["file_mb"] = model.stat().st_size / 2**20
        measured["cold_start_cpu_seconds"] = _run("predict", model, new)["fit_cpu_seconds"]
        ours = _milliseconds(load(model).predict, texts)
    theirs = _milliseconds(lambda text: peer.predict([text]), texts)
    measured |= {"row_ms": ours, "peer_row_ms": theirs, "row_ratio": ours / theirs}
    for metric, value in measured.items():
        yield "UK job titles", " ".join(options) or "default options", 0, metric, value


def large_fit(rows: int, options: Sequence[str] = (), codes: int = 1000) -> Iterator[_Row]:
    """A whole fit of so many made-up texts, with these further options."""
    with TemporaryDirectory() as folder:
        table, model = Path(folder, "old.csv"), Path(folder, "model")
        made_up(rows, codes).to_csv(table, index=False)
        measured = _run("fit", table, *_COLUMNS, *options, "--out", model)
        measured["file_mb"] = model.stat().st_size / 2**20
    for metric, value in measured.items():
        yield f"{rows:,} made-up texts", " ".join(options) or "default options", 0, metric, value


def made_up(rows: int, codes: int) -> pd.DataFrame:
    """Texts of 15 words by Zipf's law, of which about a fifth are among their code's own 30."""
    random = np.random.default_rng(0)
    syllables = [first + second for first in "bdfgklmnprtvz" for second in "aiou"]
    words = np.array(["".join(parts) for parts in random.choice(syllables, (30_000, 3))])
    frequency = 1 / np.arange(10, 10 + len(words))
    tokens = random.choice(len(words), (rows, 15), p=frequency / frequency.sum())
    y, telling = random.integers(codes, size=rows), random.integers(len(words), size=(codes, 30))
    on_topic = telling[y[:, None], random.integers(30, size=tokens.shape)]
    tokens = np.where(random.random(tokens.shape) < 0.2, on_topic, tokens)
    texts = [" ".join(words[row]) for row in tokens]
    return pd.DataFrame({"title": texts, "code": [f"{code:03}" for code in y]})


def _run(*words: Any) -> dict[str, float]:
    """The time and the peak memory of one command, in a process of its own."""
    with TemporaryFile() as said:
        began, command = time.perf_counter(), [sys.executable, "-m", "coverleaf", *map(str, words)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            said.seek(0)
            raise InputError(f"`coverleaf {words[0]}` failed: {said.read().decode()[-400:]}")
    return {
        "fit_seconds": time.perf_counter() - began,
        "fit_cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_memory_mb": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def _milliseconds(answer: Callable[[str], Any], texts: list[str]) -> float:
    """The median time for one text."""
    times = [timeit.timeit(partial(answer, text), number=1) for text in texts]
    return 1000 * float(np.median(times))
