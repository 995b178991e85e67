"""Gathered files of made-up runs, in the layout that the workflow writes."""

import json
import zlib
from itertools import product

import numpy as np
import pandas as pd
import pytest

from coverleaf.bench.report.compose import compose
from coverleaf.bench.report.run import load_experiments
from coverleaf.pages import canvas
from coverleaf.pages.document import Table

KEYS = ["experiment", "dataset", "method", "repeat"]
GRID_COLUMNS = ["params", "metric", "mean", "sd", "repeats"]


class Gathered:
    """Collects results, then writes them as a gathered folder."""

    def __init__(self, folder):
        self.folder, self.results, self.rows, self.views = folder, [], [], []
        hardware = {"cpu": "Test CPU", "cores": 2, "memory_gb": 8, "system": "Linux"}
        self.run = {
            "format": 1, "suite": "made-up", "only": None, "config": {"seed": 0},
            "provenance": {"commit": "abc1234", "versions": {"numpy": "2.4"}, "hardware": hardware,
                           "compile_seconds": 21.5},
            "experiments": {}, "datasets": {}, "methods": {}, "absent": {}, "cells": [],
        }  # fmt: skip

    def cell(self, section, dataset, method, status="done", message="", **metrics):
        """Add a cell of the experiment named after `section`; a metric may vary by repeat."""
        spec = {"title": f"About {section}", "section": section, "datasets": [], "methods": []}
        spec = self.run["experiments"].setdefault(section, spec | {"notes": [], "comparisons": []})
        for key, name in (("datasets", dataset), ("methods", method)):
            spec[key] = list(dict.fromkeys([*spec[key], name]))
            self.run[key].setdefault(name, {"title": name, "notes": []})
        count = max((np.size(values) for values in metrics.values()), default=1)
        for metric, values in metrics.items():
            for repeat, value in enumerate(np.broadcast_to(values, count)):
                self.results.append((section, dataset, method, repeat, metric, value))
        job = {"repeats": list(range(count)), "status": status, "message": message}
        self.run["cells"].append(dict(zip(KEYS, (section, dataset, method), strict=False)) | job)

    def fit(self, section, dataset, method, error, **metrics):
        self.cell(
            section, dataset, method, error=error, **{"train_rows": 200, "test_rows": 100} | metrics
        )

    def predictions(self, section, dataset, method, correct, confidence):
        """Add test rows from arrays of repeats by rows, and return each repeat's error."""
        for repeat, (right, sure) in enumerate(zip(correct, confidence, strict=True)):
            key = dict(zip(KEYS, (section, dataset, method, repeat), strict=True))
            rows = {
                "row": np.arange(len(right)),
                "correct": np.asarray(right, int),
                "confidence": sure,
            }
            self.rows.append(pd.DataFrame(key | rows | {"is_probability": 1}))
        return 100 - 100 * np.mean(correct, axis=1)

    def view(self, section, dataset, method, axes, **means):
        """Add a view of a grid. Each metric has one mean, or one for each point."""
        points = [json.dumps(dict(zip(axes, p, strict=True))) for p in product(*axes.values())]
        for metric, values in means.items():
            for point, mean in zip(points, np.broadcast_to(values, len(points)), strict=True):
                self.views.append((section, dataset, method, point, metric, float(mean), 1, 3))

    def about(self, dataset, **facts):
        self.run["datasets"].setdefault(dataset, {"notes": []}).update(facts)

    def write(self):
        self.folder.mkdir(exist_ok=True)
        results = pd.DataFrame(self.results, columns=[*KEYS, "metric", "value"])
        results.to_csv(self.folder / "results.csv", index=False)
        columns = [*KEYS, "row", "correct", "confidence", "is_probability"]
        rows = pd.concat(self.rows) if self.rows else pd.DataFrame(columns=columns)
        rows.to_csv(self.folder / "rows.csv.gz", index=False)
        views = pd.DataFrame(self.views, columns=[*KEYS[:3], *GRID_COLUMNS])
        views.to_csv(self.folder / "grid-views.csv.gz", index=False)
        (self.folder / "run.json").write_text(json.dumps(self.run))
        return self.folder

    def experiments(self):
        return load_experiments(self.write())

    def document(self):
        return compose(self.run, self.experiments())

    def tables(self):
        """Each table of the report by name, as one dict of texts a row."""
        return {
            block.name: [
                dict(zip(block.header, (c.text for c in row), strict=True)) for row in block.rows
            ]
            for section in self.document().sections
            for block in section.blocks
            if isinstance(block, Table)
        }

    def learner(self, section, dataset, method, repeats=3):
        """Add a cell with every metric that such a method would have, at random."""
        rng = np.random.default_rng(zlib.crc32(f"{dataset}{method}".encode()))

        def near(value):
            return value * rng.uniform(0.9, 1.1) * rng.uniform(0.95, 1.05, repeats)

        confidence = rng.beta(4, 1, (repeats, 100))
        error = self.predictions(
            section, dataset, method, rng.random((repeats, 100)) < confidence, confidence
        )
        typical = {"majority_error": 40, "fit_seconds": 3, "peak_memory_mb": 300}
        if method.startswith("scm"):
            typical |= {"balls": 4, "bound": 45, "bound_compression": 45}
        elif method == "svm":
            typical |= {"support_vectors": 80, "C": 10, "width": 0.01}
        else:
            typical |= {"log_loss": 0.5, "calibration_error": 3}
        if section == "panel":
            typical |= {"fit_cpu_seconds": 3} | ({"bound": 30} if "rules" in method else {})
            typical |= {"conditions": 5} if method.startswith(("rules", "cart", "figs")) else {}
        if method.startswith("scm-pb"):
            typical |= {"margin": 0.1, "bound_paper": 85}
        if section == "covering" and method in ("scm-pb", "scm-pb-surface"):
            cell, margins = (section, dataset, method), {"margin": [0, 0.1, 0.4]}
            by = "cv_error" if method == "scm-pb" else "gibbs_bound"
            surface = {by: rng.uniform(20, 30, 9), "chosen": np.eye(9)[4]}
            self.view(*cell, margins | {"max_balls": [0, 1, 2]}, **surface)
            changes = {"cv_error": 20, "max_balls": 3, "cv_error_change": 1, "max_balls_change": 2}
            self.view(*cell, margins, chosen=[0, 1, 0], **changes if by == "cv_error" else {})
        if method == "scm-pb-surface":
            typical |= {"least_inside": 0.8, "beats_empty": 0.8, "edge_margin": 0}
        if section in ("hierarchy", "text", "generic"):
            typical |= {"prec": 60, "taxo": 1, "taxo_argmax": 1.1, "pacc": 70, "pacc_argmax": 69}
            typical |= {"final_fit_seconds": 1, "cv_fold_seconds": 0.2, "coded_90": 30}
            typical |= {"coded_90_accuracy": 90, "coded_95": 15, "coded_95_accuracy": 90}
            typical |= {"hindsight_90": 28, "fit_cpu_seconds": 3}
        metrics = {metric: near(value) for metric, value in typical.items()}
        self.fit(section, dataset, method, error, errors=error, accuracy=100 - error, **metrics)
        self.run["cells"][-1] |= {"settings": [], "grid": []}

    def everything(self):
        """Fill in an experiment of every kind."""
        for section, datasets, methods in [
            ("covering", "breastw haberman", "svm scm scm-pb scm-pb-fixed scm-pb-surface"),
            ("satimage", "satimage", "mc-sep 1rest mc-semi mc-tied svm"),
            ("hierarchy", "wipo-d", "F1 H1 F2 H2 H1-v1 linear-svc"),
            ("guarantees", "breastw magic", "svm scm scm-pb scm-bound scm-tight scm-holdout"),
            ("panel", "car iris", "rules rules-bound rules-holdout cart figs svm scm-pb"),
            ("text", "osha soc", "hierarchical H1 H1-meaning H1-titles linear-svc linear-svc-all"),
            ("speed", "breastw magic", "scm-pb svm"),
            ("generic", "letter", "kernel-logistic svm scm"),
        ]:
            for dataset in datasets.split():
                for method in methods.split():
                    self.learner(section, dataset, method)
        race = {"title": "SCM-PB", "ours": "scm-pb", "peers": ["svm"], "target": 3}
        self.run["experiments"]["speed"]["comparisons"] = [race]
        self.about(
            "breastw", published="breastw", credit="W. Wolberg", checksums={"b.data": "0" * 64}
        )
        self.about("haberman", published="haberman", void="rows were dropped by their labels")
        self.about("satimage", published="satimage", fixed_test=True, features=36, classes=6)
        self.about("wipo-d", published="D", kind="vectors", notes=["Not the paper's features."])
        trial = {"trials": 1000, "failures": 12, "delta": 0.05, "mean_bound": 20, "mean_risk": 9}
        self.cell("simulation", "ring", "scm/holdout", **trial)
        self.cell("limits", "satimage", "mc-tied", product_gflops=40, sgemm_gflops=55)
        growth = {"fit_seconds": [1, 3.3, 9], "peak_memory_mb": [200, 300, 700]}
        self.cell("scaling", "sparse", "rows", size=[1000, 3000, 10000], **growth)
        return self


@pytest.fixture
def gathered(tmp_path):
    return Gathered(tmp_path / "gathered")


@pytest.fixture(scope="session")
def new_gathered(tmp_path_factory):
    return lambda: Gathered(tmp_path_factory.mktemp("gathered"))


@pytest.fixture
def unrendered(monkeypatch):
    """Figures are drawn but not turned into bytes, which is what takes their time."""
    monkeypatch.setattr(canvas, "_encode", lambda *_: (b"", b""))
