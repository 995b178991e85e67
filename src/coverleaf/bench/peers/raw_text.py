"""The peers that read a text themselves: a fine-tuned transformer, and fastText."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np
import regex

from coverleaf.bench.peers.one_fold import OneFoldPeer, climb
from coverleaf.features.encoders.files import DEFAULT_TUNABLE
from coverleaf.features.meaning import Tuning, tidy
from coverleaf.features.words import strings
from coverleaf.pipeline import tuning
from coverleaf.pipeline.grids import Point, Refit
from coverleaf.taxonomy import Taxonomy


class FineTunedPeer(OneFoldPeer):
    """An encoder with every layer tuned under a softmax head that knows no tree.

    The head starts at the classes' means, which is far stronger on few rows than a random one.
    `rate` is AdamW's, at 32 texts a step.
    """

    def __init__(
        self,
        encoder: str = DEFAULT_TUNABLE,
        rate: float = 1.5e-4,
        epochs: int | None = None,
        cv: Any = (),
        random_state: int = 0,
        taxonomy: Taxonomy | None = None,
    ) -> None:
        self.encoder = encoder
        self.rate = rate
        self.epochs = epochs
        self.cv = cv
        self.random_state = random_state
        self.taxonomy = taxonomy

    def _learn(self, X: Any, labels: np.ndarray, weights: np.ndarray, fold: Any) -> Any:
        self.encoder_ = tuning.base_encoder(self.encoder)
        options = {"fixed": 0, "rate": self.rate, "epochs": self.epochs}
        seed = self.random_state
        with tuning.tuner_of(self.encoder_, X, labels, weights, seed, **options) as tuner:
            scores = None
            if fold is None:
                tuner.learn(np.arange(len(labels)), 1)
            else:
                tuner.learn(fold[0])
                new = np.setdiff1d(np.arange(len(labels)), fold[0])
                vectors = tuner.vectors(new)
                scores = tuner.head.scores(vectors[fold[1]])
                tuner.learn_the_rest(fold[0], vectors)
        self.encoder_.tuning_, self.head_ = Tuning(tuner.changed(), tuner.steps), tuner.head
        return scores

    def _scores(self, X: Any) -> np.ndarray:
        return self.head_.scores(self.encoder_.transform(X))


class FastTextPeer(OneFoldPeer):
    """fastText on lower-case words and their pairs, with its passes and subwords searched.

    It takes no weights, so those count only in its search and calibration.
    """

    ignores_weights = True
    # Each thread initialises a tenth of the input weights, so fewer would leave most of them at 0,
    # which cost 0.6 points on job titles. Threads race, so runs differ by a few tenths of a point.
    _THREADS = 10
    _GRID: ClassVar[dict[str, list]] = {"maxn": [0, 5], "epoch": [12, 25, 50, 100, 200]}

    def __init__(
        self, cv: Any = (), random_state: int = 0, taxonomy: Taxonomy | None = None
    ) -> None:
        self.cv = cv
        self.random_state = random_state
        self.taxonomy = taxonomy

    def _learn(self, X: Any, labels: np.ndarray, weights: np.ndarray, fold: Any) -> Any:
        lines, found = np.array(_lines(X), dtype=object), {}
        self.best_params_, self.grid_ = {"maxn": 5, "epoch": 50}, self._GRID

        def accuracy(**settings: int) -> float:
            fit, held = fold
            self._train(lines[fit], labels[fit], settings)
            scores = found[tuple(settings.values())] = self._scores(lines[held])
            return weights[held] @ (scores.argmax(axis=1) == labels[held]) / weights[held].sum()

        if fold is not None:
            self.best_params_, self.searched_ = climb(self._GRID, self.best_params_, accuracy)
        self._train(lines, labels, self.best_params_)
        return found.get(tuple(self.best_params_.values()))

    def refit_grid(
        self, points: list[Point], X: Any, y: Any, X_new: Any, sample_weight: Any = None
    ) -> Iterator[Refit]:
        self.classes_, labels = np.unique(y, return_inverse=True)
        lines = np.array(_lines(X), dtype=object)
        for point in points:
            self._train(lines, labels, point)
            yield Refit(self.predict(X_new))

    def _train(self, lines: np.ndarray, labels: np.ndarray, settings: dict[str, int]) -> None:
        import fasttext

        order = np.random.default_rng(self.random_state).permutation(
            len(lines)
        )  # it never shuffles
        with TemporaryDirectory() as folder:
            path = Path(folder, "rows.txt")
            path.write_text("".join(f"__label__{labels[i]} {lines[i]}\n" for i in order), "utf-8")
            self.model_ = fasttext.train_supervised(
                str(path),
                **settings,
                minn=min(3, settings["maxn"]),
                lr=1.0,
                wordNgrams=2,
                bucket=200_000,
                thread=self._THREADS,
                seed=self.random_state,
                verbose=0,
            )

    def _scores(self, X: Any) -> np.ndarray:
        """Its logits. `predict` floors the probabilities, which a temperature would show."""
        hidden = np.array([self.model_.get_sentence_vector(line) for line in _lines(X)])
        known = [int(label.removeprefix("__label__")) for label in self.model_.labels]
        scores = np.full((len(hidden), len(self.classes_)), -np.inf, dtype=np.float32)
        scores[:, known] = hidden @ self.model_.get_output_matrix().T
        return scores


def _lines(X: Any) -> list[str]:
    """Words and signs apart, as fastText's tutorial advises. No word can pass for a label."""
    return [" ".join(regex.findall(r"[^\W_]+|\S", tidy(text).lower())) for text in strings(X)]
