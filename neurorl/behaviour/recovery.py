"""Checking a design before trusting its fits: do simulated subjects give back their parameters and their model?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from neurorl import checks
from neurorl.behaviour.choices import Choices
from neurorl.behaviour.fitting import fit
from neurorl.behaviour.models import Model, ModelLike, parse_models
from neurorl.behaviour.reading import read_choices
from neurorl.behaviour.sources import table_of_run
from neurorl.parameters import Run
from neurorl.simulation import simulate
from neurorl.spreading import Workers
from neurorl.tasks.catalogue import TaskLike, resolve


def recover(
    model: ModelLike = "rescorla-wagner",
    task: TaskLike = "gambling",
    *,
    agents: int = 100,
    steps: int = 1000,
    seed: int = 0,
    workers: Workers = None,
    progress: bool | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Fit subjects simulated with typical parameters. A row has one parameter's true value, estimate and interval."""
    (parsed,) = parse_models(model, settings)
    choices, truth = _simulated(parsed, task, Run(agents, steps, seed=seed))
    fitted = fit(choices, model, workers=workers, progress=progress, **settings).isel(model=0, drop=True)
    table = fitted[["estimate", "low", "high"]].sel(parameter=list(truth)).to_dataframe(("subject", "parameter"))
    return table.assign(true=truth.to_numpy().ravel()).reset_index()


def confusion(
    models: Sequence[ModelLike],
    task: TaskLike = "gambling",
    *,
    agents: int = 50,
    steps: int = 1000,
    seed: int = 0,
    workers: Workers = None,
    progress: bool | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """The share of each model's simulated subjects (rows) that each model (columns) fits best by BIC."""
    parsed, rows = parse_models(models, settings), {}
    for model in parsed:
        choices = _simulated(model, task, Run(agents, steps, seed=seed))[0]
        best = fit(choices, models, folds=0, workers=workers, progress=progress, **settings)["bic"].argmin("model")
        rows[model.name] = np.bincount(best, minlength=len(parsed)) / agents
    table = pd.DataFrame.from_dict(rows, orient="index", columns=list(rows))
    return table.rename_axis(index="simulated", columns="fitted")


def _simulated(model: Model, spec: TaskLike, run: Run) -> tuple[Choices, pd.DataFrame]:
    task, rng = resolve(spec, {}), np.random.default_rng(run.seed)
    checks.fits_in_memory("the simulated trials", 1000.0 * run.agents * run.steps, "use fewer agents or steps")
    unit = max(np.ptp(task.reward) / 2, task.reward_sd) or 1.0
    truth = pd.DataFrame({name: rng.uniform(*s.typical, run.agents) * unit**s.power for name, s in model.free.items()})
    fixed = {name: value for name, value in model.settings.items() if value == value}  # NaN stands for "not set"
    tables = []
    for agent, seed in enumerate(rng.integers(2**63, size=run.agents)):
        own = fixed | {name: column[agent] for name, column in truth.items()}
        result = simulate(task, model.learner, agents=1, steps=run.steps, seed=seed, progress=False, **own)
        tables.append(table_of_run(result).assign(agent=agent))
    return read_choices(pd.concat(tables), arms=range(1, task.n_actions + 1)), truth
