"""Finding a task from a name, a Gymnasium id or a file."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from neurorl import checks
from neurorl.errors import InputError
from neurorl.tasks import spatial, textbook
from neurorl.tasks.bandits import bandit, gambling, selection
from neurorl.tasks.grids import cliff, from_map, gridworld
from neurorl.tasks.live import LiveTask
from neurorl.tasks.mdps import from_npz, random_mdp
from neurorl.tasks.task import Task

Problem = Task | LiveTask
TaskLike = Task | LiveTask | str | os.PathLike[str]
TASKS: dict[str, Callable[..., Task]] = {
    "gridworld": gridworld,
    "cliff": cliff,
    "bandit": bandit,
    "gambling": gambling,
    "selection": selection,
    "track": spatial.track,
    "water-maze": spatial.water_maze,
    "random-mdp": random_mdp,
    "testbed": textbook.testbed,
    "two-step": textbook.two_step,
    "random-walk": textbook.random_walk,
    "jump-grid": textbook.jump_grid,
    "windy": textbook.windy,
    "dyna-maze": textbook.dyna_maze,
}
MAX_MAP_BYTES = 10_000_000


def make_task(task: TaskLike, /, **options: Any) -> Problem:
    """Build a task from its name, `gym:ID`, or the path of a text map or an .npz file."""
    return resolve_any(task, options)


def resolve(spec: TaskLike, options: dict[str, Any], other_names: Iterable[str] = ()) -> Task:
    """As resolve_any, for what needs the task's tables."""
    if isinstance(task := resolve_any(spec, options, other_names), LiveTask):
        raise InputError(f"{task.name} has no transition table; FrozenLake, CliffWalking and Taxi have one")
    return task


def option_names(task: TaskLike) -> list[str]:
    return [] if isinstance(task, Problem) else _builder(os.fspath(task))[1]


def resolve_any(task: TaskLike, options: dict[str, Any], other_names: Iterable[str] = ()) -> Problem:
    """As make_task. A misspelt option is also matched against `other_names`."""
    for name in options:
        checks.one_of("parameter", name, [*other_names, *option_names(task)])
    if isinstance(task, Problem):
        return task
    try:
        built = replace(_builder(os.fspath(task))[0](**options), name=os.fspath(task), options=options)
    except OSError as error:
        raise InputError(f"cannot read {task}: {error.strerror}") from error
    object.__setattr__(built, "by_name", built.name in TASKS or built.name.startswith("gym:"))
    return built


def defaults(builder: Callable[..., Task]) -> dict[str, Any]:
    """A builder's options. Those with **options hand them on to from_map."""
    parameters = inspect.signature(builder).parameters.values()
    own = {p.name: p.default for p in parameters if p.default is not p.empty}
    return defaults(from_map) | own if any(p.kind is p.VAR_KEYWORD for p in parameters) else own


def _builder(name: str) -> tuple[Callable[..., Any], list[str]]:
    path = Path(name)
    if name in TASKS:
        return TASKS[name], list(defaults(TASKS[name]))
    if name.startswith("gym:"):
        from neurorl.tasks.gym import from_gym, gym_options  # importing Gymnasium takes time

        return partial(from_gym, name[4:]), list(gym_options(name[4:]))
    if not path.suffix and not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on overlong names)
        checks.one_of("task", name, [*TASKS, "gym:ID", "a map file", "an .npz file"])
    if path.suffix.lower() in (".toml", ".nc"):
        raise InputError(f"{path} holds a whole experiment; run, compare, condition and solve take one")
    if path.suffix.lower() == ".npz":
        return partial(from_npz, path), list(defaults(from_npz))
    return partial(_from_map_file, path), list(defaults(from_map))


def _from_map_file(path: Path, **options: Any) -> Task:
    if path.stat().st_size > MAX_MAP_BYTES:
        raise InputError(f"{path} is too large for a map; the limit is {MAX_MAP_BYTES:,} bytes")
    try:
        return from_map(path.read_text(encoding="utf-8-sig"), **options)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not a map saved as UTF-8 text") from error
