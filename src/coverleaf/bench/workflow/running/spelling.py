"""Name a misspelled class, parameter or metric before any job starts.

This takes importing the user's code, so the workflow runs it in a process of its own.
"""

import inspect
from collections.abc import Callable
from typing import Any

from sklearn.metrics import get_scorer_names

from coverleaf.bench.workflow.specs import is_function
from coverleaf.config import Config, require
from coverleaf.errors import InputError
from coverleaf.pipeline.names import resolve
from coverleaf.pipeline.specs import MethodSpec


def check_spelling(entries: Config) -> None:
    """`entries` holds some `methods` and `experiments` of a config."""
    for name, entry in entries["methods"].items():
        _check_method(MethodSpec.from_config(entry, name), f"config.methods.{name}")
    for name, entry in entries["experiments"].items():
        where = f"config.experiments.{name}.metrics"
        for metric in entry.get("metrics", ()):
            if is_function(metric):
                _imported(metric, where)
            else:
                require([metric], get_scorer_names(), f"{where} has the unknown scorer")


def _check_method(method: MethodSpec, where: str) -> None:
    require([method.scoring], get_scorer_names(), f"{where}.scoring is the unknown scorer")
    make = _imported(method.maker, where)
    accepted = inspect.signature(make).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        require(method.params, accepted, f"{where}.params: {method.maker} takes no")
    if not method.grid:
        return
    # A grid may reach into a pipeline's steps, which only the estimator itself can list.
    offered = {"random_state": 0, "taxonomy": None}
    try:
        model = make(**{key: offered[key] for key in offered.keys() & accepted} | method.params)
        settable = model.get_params()
    except Exception:  # no matter of spelling: its job will fail, and say why
        return
    for name, values in method.grid.items():
        try:
            model.set_params(**{name: values[0]})  # some libraries take more than they list
        except (ValueError, AttributeError):
            require([name], settable, f"{where}.grid: {type(model).__name__} has no parameter")


def _imported(name: str, where: str) -> Callable[..., Any]:
    try:
        return resolve(name)
    except Exception as why:  # a user's module may raise anything
        raise InputError(f"{where}: cannot import {name}. {type(why).__name__}: {why}") from None
