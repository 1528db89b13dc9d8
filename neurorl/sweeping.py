"""`sweep`: a grid of tasks, models and parameters as one labelled result."""

import hashlib
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from neurorl import checks
from neurorl.analysis.performance import Score
from neurorl.engine.cache import cache_folder
from neurorl.errors import InputError
from neurorl.files import check_writable, replacing
from neurorl.labelling import provenance
from neurorl.parameters import DEFAULT_AGENTS, Run, take
from neurorl.progress import progress_bar
from neurorl.simulation import parameters_of, simulate
from neurorl.spreading import Workers, spread
from neurorl.tasks.catalogue import Problem, option_names, resolve_any
from neurorl.tasks.task import Task

MAX_CELLS = 100_000
Cell = tuple[Problem, Any, dict[str, Any]]  # a task, a model and the arguments of `simulate`


def sweep(
    tasks: Any,
    models: Any = "actor-critic",
    grid: Mapping[str, Sequence[Any]] | None = None,
    *,
    agents: int = DEFAULT_AGENTS,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: Workers = None,
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Each agent's `score` for every task, model and combination of the values in `grid`.

    `tasks` and `models` are each one or a list. A setting applies to the tasks and models that have it.
    Every cell has the same seed. Finished cells wait in the cache, so a sweep that was stopped goes on from there
    when it is run again.
    """
    tasks, models = (list(x) if isinstance(x, list | tuple) else [x] for x in (tasks, models))
    grid, run = {name: list(values) for name, values in (grid or {}).items()}, Run(agents, 1, None, seed, workers)
    axes: dict[str, list[Any]] = {
        "task": [getattr(task, "name", None) if isinstance(task, Problem) else str(task) for task in tasks]
    }
    axes |= {"model": [getattr(model, "summary", model) for model in models]} | grid
    shape = tuple(map(len, axes.values()))
    checks.integer("the number of cells in a sweep", int(np.prod(shape, dtype=float)), 1, MAX_CELLS)
    for name, values in axes.items():
        if len(set(map(str, values))) < len(values) or name in settings:
            raise InputError(f"{name} is given the same value twice, or is both set and varied")
    length = {"agents": agents, "steps": steps, "episodes": episodes, "seed": seed}
    cells = _cells(tasks, models, grid, settings, length)
    keys = [_key(cell) for cell in cells]
    folder = cache_folder() / f"{hashlib.sha256(_code_digest() + ''.join(keys).encode()).hexdigest()[:24]}.sweep"
    check_writable(folder / "cell")

    scores = {key: found for key in keys if (found := _finished(folder / f"{key}.npy", agents)) is not None}
    pending = {key: cell for key, cell in zip(keys, cells, strict=True) if key not in scores}
    # Cores go to whole cells if there are enough of them, and otherwise to the blocks of one cell after another.
    few = isinstance(run.workers, int) and len(pending) < run.workers
    inner, outer = (run.workers, 1) if few else (1, run.workers)
    local = isinstance(outer, int)

    def work(item: tuple[str, Cell]) -> np.ndarray:
        return _keep(folder / f"{item[0]}.npy", _score(item[1], inner)) if local else _score(item[1], inner)

    done = progress_bar("sweep", len(pending), progress, spread(work, list(pending.items()), outer))
    for key, found in zip(pending, done, strict=True):
        scores[key] = found if local else _keep(folder / f"{key}.npy", found)  # a cluster may not see this disk
    shutil.rmtree(folder, ignore_errors=True)

    table = np.array([scores[key] for key in keys]).reshape(*shape, -1)
    measures = np.reshape([Score(task).name for task, _, _ in cells], shape)
    variables = {"score": ((*axes, "agent"), table[..., 1:]), "chance": (tuple(axes), table[..., 0])}
    coordinates = {name: values if np.ndim(values[0]) == 0 else list(map(str, values)) for name, values in axes.items()}
    attributes = provenance("sweep", ", ".join(map(str, axes["task"])), settings, **length)
    return xr.Dataset(
        variables | {"measure": (tuple(axes), measures)}, coordinates | {"agent": range(agents)}, attributes
    )


def _cells(
    tasks: list, models: list, grid: dict[str, list], settings: dict[str, Any], length: dict[str, Any]
) -> list[Cell]:
    """Everything is checked here, before the first cell runs."""
    cells, built, known = [], dict[str, Problem](), dict[str, None]()
    for spec, model in product(tasks, models):
        options = option_names(spec)
        for values in product(*grid.values()):
            chosen = settings | dict(zip(grid, values, strict=True))
            parameters, own = parameters_of(model, chosen), {name: chosen[name] for name in options if name in chosen}
            known |= dict.fromkeys([*options, *parameters])
            take(parameters, dict(chosen))
            if (label := repr((id(spec), own))) not in built:
                built[label] = resolve_any(spec, own)
            cells.append((built[label], model, length | {name: chosen[name] for name in parameters if name in chosen}))
    for name in [*grid, *settings]:
        checks.one_of("parameter", name, known)
    return cells


def _score(cell: Cell, workers: int) -> np.ndarray:
    """The score of the random policy, and then of each agent."""
    task, model, arguments = cell
    result, score = simulate(task, model, workers=workers, progress=False, **arguments), Score(task)
    return np.r_[score.of_policy(result.sizes["step"]), score.by_agent(result)]


def _keep(path: Path, scores: np.ndarray) -> np.ndarray:
    with replacing(path) as draft:
        np.save(draft, scores)
    return scores


def _finished(path: Path, agents: int) -> np.ndarray | None:
    with suppress(OSError, ValueError, EOFError):
        return np.load(path, allow_pickle=False).reshape(agents + 1)
    return None


def _key(cell: Cell) -> str:
    """Changes with whatever could change a cell's result. A rule that lives only in memory is never recognised."""
    task, model, arguments = cell
    digest = hashlib.sha256(repr((task.name, task.options, model, sorted(arguments.items()))).encode())
    for part in (getattr(task, field.name) for field in fields(task)) if isinstance(task, Task) else ():
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    if not isinstance(model, str):
        digest.update(os.urandom(16))
    elif ".py:" in model:
        digest.update(Path(model.rpartition(":")[0]).read_bytes())
    return digest.hexdigest()[:24]


def _code_digest() -> bytes:
    versions = " ".join(map(version, ("numpy", "numba", "brian2", "gymnasium"))).encode()
    return versions + b"".join(source.read_bytes() for source in sorted(Path(__file__).parent.rglob("*.py")))
