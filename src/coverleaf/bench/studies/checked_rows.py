"""How often the thresholds and counts that a saved model gives are false, or are refused.

Each trial hands a made-up table to the code behind `evaluate` and `count`. Every table is drawn
from a finite population, so the truth is a sum over it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd

from coverleaf.bench.studies import ResultRow
from coverleaf.errors import InputError
from coverleaf.model.counts import OTHER, count_codes
from coverleaf.model.evaluation import DELTA, assess
from coverleaf.model.record import ModelRecord, column_record
from coverleaf.model.sample import Told, sample_of
from coverleaf.model.saved import Model
from coverleaf.model.train import train
from coverleaf.pipeline.specs import MethodSpec
from coverleaf.pipeline.thresholds import certify_threshold
from coverleaf.reading.language import with_language
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.tables.cells import frame_cells

CHANCE = 0.3  # of a row being checked for a count
_MEMBERS, _TRAINING, _ROWS = 5000, 600, 400
_CODES, _NEVER_GIVEN = np.array(list("abcd"), object), "z"
Random = np.random.Generator
# There is "too little" evidence where the rows would give no threshold even as independent draws.
TrialEnd = Literal["true", "false", "refused", "too little"]


@dataclass(frozen=True)
class World:
    """A population, each member's `share` of all draws, and a model that has learned some."""

    members: pd.DataFrame
    share: np.ndarray
    model: Model
    answers: pd.DataFrame

    def draw(self, random: Random, rows: int) -> pd.DataFrame:
        return self.members.iloc[random.choice(len(self.share), rows, p=self.share)]

    @property
    def aim(self) -> float:
        """The accuracy to certify: a quarter fewer errors than all rows have, so it can fail."""
        return round(1 - 0.75 * (1 - self.accuracy_from(0)), 2)

    def accuracy_from(self, threshold: float) -> float:
        coded = self.share * (self.answers.confidence >= threshold)
        return float(np.average(self.answers.prediction == self.members.code, weights=coded))


@dataclass(frozen=True)
class Case:
    """How a table comes about. `change` takes independent rows, of which some may lack a code."""

    world: str
    change: Callable[[pd.DataFrame, Random], pd.DataFrame] = lambda rows, _: rows
    is_honest: bool = True  # its rows stay independent draws, so a refusal is a fault
    rows: int = _ROWS
    groups: str | None = None


def simulate(
    trials: int = 200, seed: int = 0, cases: Sequence[str] | None = None
) -> Iterator[ResultRow]:
    """For each of the `CASES`, a threshold and a table of counts from each of `trials` samples."""
    for name in cases or CASES:
        case = CASES[name]
        for printed, trial in ("threshold", _threshold), ("counts", _count):
            ends = Counter(trial(case, np.random.default_rng([seed, n])) for n in range(trials))
            metrics = {"trials": trials, "failures": ends["false"], "delta": DELTA}
            metrics["void"] = ends["refused"] + ends["too little"]
            if case.is_honest:
                metrics["refused"] = ends["refused"]
            yield from ((name, printed, 0, key, float(value)) for key, value in metrics.items())


def _threshold(case: Case, random: Random) -> TrialEnd:
    world = _world(case.world)
    table = case.change(world.draw(random, case.rows), random)
    try:
        sample = sample_of(world.model, frame_cells(table), Told(groups=case.groups))
        evaluation = assess(world.model, sample, world.aim)
    except InputError:
        return "refused"
    if evaluation.threshold < np.inf:
        return "true" if world.accuracy_from(evaluation.threshold) >= world.aim else "false"
    rows = evaluation.all_rows
    is_enough = certify_threshold(rows.confidence, rows.right, world.aim, DELTA) < np.inf
    return "refused" if is_enough else "too little"


def _count(case: Case, random: Random) -> TrialEnd:
    """Of the interval for one code, picked at random."""
    world = _world(case.world)
    rows = world.draw(random, case.rows)
    is_checked = random.random(len(rows)) < CHANCE
    table = case.change(rows.assign(truth=rows.code, code=rows.code.where(is_checked, "")), random)
    truth = table.pop("truth")
    try:
        sample = sample_of(world.model, frame_cells(table), Told(groups=case.groups))
        counts = count_codes(world.model, sample).table.set_index("code")
    except InputError:
        return "refused"
    code = _NEVER_GIVEN if case.world == "new code" else random.choice(_CODES)
    line = counts.loc[code if code in counts.index else OTHER]
    return "true" if line.low <= (truth == code).sum() <= line.high else "false"


def _joined(rows: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Each row has several lines, as after a join to a table with several for each id."""
    rows = rows.assign(id=np.arange(len(rows)))
    return rows.iloc[np.arange(len(rows)).repeat(random.geometric(1 / 6, len(rows)))]


def _joined_without_id(rows: pd.DataFrame, random: Random) -> pd.DataFrame:
    return _joined(rows, random).drop(columns="id").sample(frac=1, random_state=random)


def _in_firms(rows: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Each firm sends one text many times, but for a word that tells nothing."""
    rows = _joined(rows, random).rename(columns={"id": "firm"})
    return rows.assign(text=rows.text + " " + random.choice(_words()[-40:], len(rows)))


def _sorted(rows: pd.DataFrame, _: Random) -> pd.DataFrame:
    return rows.sort_values(["code", "text"])


def _first_rows_checked(rows: pd.DataFrame, _: Random) -> pd.DataFrame:
    """Only the top of the file is checked, where the longer and easier texts are."""
    rows = rows.iloc[np.argsort(-rows.text.str.len().to_numpy(), kind="stable")]
    codes = rows.get("truth", rows.code)
    return rows.assign(code=codes.where(np.arange(len(rows)) < CHANCE * len(rows), ""))


CASES = {
    "texts": Case("texts"),
    "texts that recur": Case("titles"),
    "texts that recur, sorted": Case("titles", _sorted),
    "measurements": Case("measurements"),
    "categories": Case("categories"),
    "a code that the model never gives": Case("new code"),
    "joined, with an id": Case("texts", _joined, False, 120),
    "joined, with no id": Case("texts", _joined_without_id, False, 120),
    "texts that recur, joined with no id": Case("titles", _joined_without_id, False, 120),
    "groups": Case("texts", _in_firms, False, 120, "firm"),
    "sorted, and the first rows checked": Case("texts", _first_rows_checked, False),
}


@cache
def _words() -> np.ndarray:
    letters = np.random.default_rng(0).choice(list("bcdfgklmnprt"), (200, 6))
    return np.array(list(map("".join, letters)), object)


def _members(name: str, random: Random) -> pd.DataFrame:
    """Each member's cells and code. A text has words of its code, among others of any."""
    code = random.integers(len(_CODES), size=_MEMBERS)
    if name in ("measurements", "categories"):
        cells = np.column_stack([code % 2, code // 2]) + random.normal(0, 0.37, (_MEMBERS, 2))
        table = pd.DataFrame(cells.round(3), columns=["x", "y"])
        if name == "categories":
            table = "level " + (2 * table).round().clip(0, 2).astype(int).astype(str)
        return table.assign(code=_CODES[code])
    telling = 40 * code[:, None] + random.integers(40, size=(_MEMBERS, 6))
    words = np.where(
        random.random((_MEMBERS, 6)) < 0.5, telling, random.integers(200, size=telling.shape)
    )
    texts = [" ".join(row[: random.integers(3, 7)]) for row in _words()[words]]
    return pd.DataFrame({"text": texts, "code": _CODES[code]})


@cache
def _world(name: str) -> World:
    random = np.random.default_rng(0)
    members = _members(name, random)
    share = 1 / np.arange(1, _MEMBERS + 1) if name == "titles" else np.ones(_MEMBERS)
    share = share / share.sum()
    coded = members.iloc[random.choice(_MEMBERS, _TRAINING, p=share)]
    model = _fitted(coded.drop(columns="code"), coded.code.to_numpy(str))
    if name == "new code":  # nothing in its texts gives it away
        members.loc[random.random(_MEMBERS) < 0.02, "code"] = _NEVER_GIVEN
    return World(members, share, model, model.predict(members))


def _fitted(table: pd.DataFrame, y: np.ndarray) -> Model:
    spec = TableSpec(features="words", language="english", scale="standard")
    text = ["text"] if "text" in table else []
    data = Dataset(table, y, "table")
    if text:
        data = with_language(Dataset(table.text.to_numpy(object), y, "text"), spec)
    kernel = "linear" if text else "rbf"
    record = ModelRecord(
        method=kernel,
        file="",
        rows=len(y),
        kind=data.kind,
        target="code",
        text=text,
        missing=[],
        has_names=False,
        **column_record(data),
    )
    method = MethodSpec("coverleaf.KernelLogisticCV", params={"kernel": kernel})
    return train(data, spec, method, record, 0, lambda *_: None)[0]
