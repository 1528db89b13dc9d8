"""Experiment files and saved results as the arguments of a run. Neither can make neurorl execute code."""

import json
import os
import tomllib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import xarray as xr

from neurorl import checks
from neurorl.circuits.interventions import intervention
from neurorl.errors import InputError
from neurorl.labelling import FACTS, stored_task
from neurorl.results import load
from neurorl.tasks.catalogue import TASKS
from neurorl.tasks.designs import looks_like_design

Function = TypeVar("Function", bound=Callable[..., Any])
KEYS = (
    "task", "model", "agents", "steps", "episodes", "seed", "start_from", "record", "record_agents", "parameters",
    "interventions",
)  # fmt: skip
MAX_BYTES = 1_000_000


def takes_recipes(wanted: Callable[[Any, str], bool] = lambda task, name: True) -> Callable[[Function], Function]:
    """Let a function's task be a .toml file or a result, of whose arguments it gets those that it wants.

    The caller's own arguments come first.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def call(*arguments: Any, **given: Any) -> Any:
            source = arguments[0] if arguments else given.get("task")
            suffix = os.path.splitext(source)[1].lower() if isinstance(source, str | os.PathLike) else ""  # noqa: PTH122
            if suffix not in (".toml", ".nc") and not isinstance(source, xr.Dataset):
                return function(*arguments, **given)
            recipe = _from_toml(Path(str(source))) if suffix == ".toml" else _from_result(source, given)
            task, _ = recipe.pop("task"), given.pop("task", None)
            overridden = ["model"] * (len(arguments) > 1) + ["steps", "episodes"] * bool(
                {"steps", "episodes"} & set(given)
            )
            kept = {name: value for name, value in recipe.items() if name not in overridden and wanted(task, name)}
            if ".py:" in str(kept.get("model")) and "model" not in given:
                raise InputError("a file cannot name Python code to run; give the rule as the model of this call")
            return function(task, *arguments[1:], **kept | given)

        return cast(Function, call)

    return decorate


def _from_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the limit is {MAX_BYTES:,} bytes")
        written = _lowered(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    for key in written:
        checks.one_of(f"key in {path.name} (parameters go under [parameters])", key, KEYS)
    parameters, listed = written.pop("parameters", {}), written.pop("interventions", [])
    if not isinstance(task := written.get("task"), str) or not isinstance(parameters, dict):
        raise InputError(f'{path} needs a line such as task = "gridworld", and any parameters under [parameters]')
    if misplaced := [name for name in parameters if name in (*KEYS, "workers", "progress", "parts", "policy")]:
        raise InputError(f"{misplaced[0]} does not belong under [parameters] in {path}")
    if task not in TASKS and not task.startswith("gym:") and not looks_like_design(task) and "." in task:
        written["task"] = path.parent / task
    if "start_from" in written:
        written["start_from"] = path.parent / str(written["start_from"])
    return written | parameters | _interventions(listed)


def _lowered(table: dict[str, Any]) -> dict[str, Any]:
    """Keys in any letter case, except for the cue in salience_A."""
    lowered = {}
    for key, value in table.items():
        name = key.lower() if not key.lower().startswith("salience_") else f"salience_{key[9:].upper()}"
        if name in lowered:
            raise InputError(f"{name} is given twice")
        lowered[name] = _lowered(value) if isinstance(value, dict) else value
    return lowered


def _interventions(listed: Any) -> dict[str, Any]:
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise InputError("each intervention goes under a heading [[interventions]] of its own")
    made = [
        intervention(str(one.pop("kind", "")), str(one.pop("population", "")), one) for one in map(_lowered, listed)
    ]
    return {"interventions": made} if made else {}


def _from_result(source: Any, given: dict[str, Any]) -> dict[str, Any]:
    result = source if isinstance(source, xr.Dataset) else load(source)
    facts = {name: value.item() if isinstance(value, np.generic) else value for name, value in result.attrs.items()}
    if facts.get("kind") not in ("run", "conditioning") or facts["task"] == "choices":
        raise InputError("only the result of a run or of a conditioning design can be run again")
    if facts.get("parts", "{}") != "{}" and "parts" not in given:
        raise InputError("this run had parts of its own, and a file's equations are never run; give the parts again")
    # A parameter that was not set is stored as NaN or infinity.
    recipe = {
        k: v for k, v in facts.items() if k not in FACTS and not k.endswith("_version") and v == v and v != np.inf
    }
    recipe |= _interventions(json.loads(facts.get("interventions", "[]")))
    if "recorded_agent" in result:
        recipe |= {
            "record": facts.get("recorded", "").split(),
            "record_agents": result["recorded_agent"].values.tolist(),
        }
    if "strength" in result:
        taus = json.loads(facts.get("channels", "null"))
        return recipe | {"agents": result.sizes["agent"] // len(taus or [0])} | ({"asymmetry": taus} if taus else {})
    recipe |= {"task": stored_task(result)} if "task_reward" in result else json.loads(facts["task_options"])
    starts = [result[f"initial_{name}"].values for name in facts.get("tables", "critic_weights actor_weights").split()]
    if starts and "agents" not in given:
        recipe["start_from"] = tuple(starts)
    elif starts and all((table == table[0]).all() for table in starts):
        recipe["start_from"] = tuple(table[0] for table in starts)
    elif starts:
        raise InputError("each agent of this run had starting weights of its own, so their number cannot change")
    return recipe | {"agents": result.sizes["agent"]} | ({} if "episodes" in facts else {"steps": result.sizes["step"]})
