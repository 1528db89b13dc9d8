"""`compare`: the tabular, rate and spiking models side by side."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr

import neurorl
from neurorl import checks
from neurorl.analysis.agreement import agreement
from neurorl.analysis.performance import Score, mean_and_margin, share_of_gain
from neurorl.analysis.replay import replay
from neurorl.circuits.blocks import blueprint_of
from neurorl.circuits.interventions import Intervention
from neurorl.circuits.parts import Part, needs_spikes
from neurorl.circuits.runner import TWINS, Setup
from neurorl.engine.runner import prepare
from neurorl.errors import InputError
from neurorl.files import check_writable, replacing, save_figure
from neurorl.parameters import MAX_AGENTS
from neurorl.recipes import takes_recipes
from neurorl.results import save
from neurorl.simulation import NETWORKS, simulate
from neurorl.spreading import Workers, checked_workers
from neurorl.tasks.catalogue import Problem, TaskLike
from neurorl.tasks.designs import looks_like_design
from neurorl.tasks.task import Task

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Tabular agents cost next to nothing, and more of them make a sharper reference.
TABULAR_PER_NETWORK_AGENT = 8
FILES = ("agreement.csv", "comparison.png", "comparison.pdf")


@dataclass(frozen=True, repr=False)
class Comparison:
    task: Problem
    results: dict[str, xr.Dataset]
    replays: dict[str, xr.Dataset]
    chance: float
    optimum: float
    table: pd.DataFrame

    def plot(self) -> "Figure":
        """Learning curves, dopamine against the TD error, and learned values."""
        return neurorl.plot(self)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the table, the figure and each model's result."""
        check_folder(folder := Path(folder))
        for model, result in self.results.items():
            save(result, folder / f"{model}.nc")
        with replacing(folder / FILES[0]) as draft:
            self.table.to_csv(draft)
        figure = self.plot()
        for name in FILES[1:]:
            save_figure(figure, folder / name)

    def __repr__(self) -> str:
        def with_margin(name: str, digits: str) -> list[str]:
            pairs = zip(self.table[name], self.table[f"{name}_margin"], strict=True)
            return ["-" if pd.isna(x) else f"{x:{digits}} +/- {margin:.2g}" for x, margin in pairs]

        shown = pd.DataFrame(
            {
                "agents": self.table["agents"],
                Score(self.task).name: with_margin("score", ".4g"),
                "share of gain": with_margin("share", ".2f"),
                "dopamine r": self.table["dopamine_r"],
                "slope": self.table["dopamine_slope"],
                "value RMS": self.table["value_rms"],
                "out of range": self.table["out_of_range"],
            }
        ).rename_axis(None)
        heading = f"{self.task.name}: chance {self.chance:.4g}, optimum {self.optimum:.4g}; +/- is a 95% interval"
        return f"{heading}\n{shown.to_string(na_rep='-', float_format='{:.3f}'.format)}"


def check_folder(folder: Path) -> None:
    for name in [*FILES, *(f"{model}.nc" for model in [*NETWORKS, *dict(TWINS.values())])]:
        check_writable(folder / name)


@takes_recipes(lambda task, name: name not in ("model", "record", "record_agents", "start_from"))
def compare(
    task: TaskLike = "gridworld",
    *,
    agents: int = 32,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: Workers = None,
    interventions: Sequence[Intervention] = (),
    parts: Sequence[Part] = (),
    progress: bool | None = None,
    **settings: Any,
) -> Comparison:
    """Run all three models on a task, and replay each network's experience through the algorithm.

    Interventions and parts change only the networks, and the rate network does without parts that need spikes.
    """
    if isinstance(task, str) and looks_like_design(task):
        raise InputError(f"{task} is a conditioning design, with no choices to compare; use condition or run")
    setup = Setup.of(task, settings)
    checks.integer("agents", agents, 1, MAX_AGENTS // TABULAR_PER_NETWORK_AGENT)
    own = {"rate": [part for part in parts if not needs_spikes(part)], "spiking": parts}
    blueprints = [blueprint_of(setup.sizes(model, own[model])) for model in NETWORKS]
    run: dict[str, Any] = {"steps": steps, "episodes": episodes, "seed": seed, "workers": checked_workers(workers)}
    run |= {"progress": progress, **setup.learning}
    task, cheap = setup.task, TABULAR_PER_NETWORK_AGENT if isinstance(setup.task, Task) else 2
    results = {setup.twin: simulate(task, setup.twin, agents=agents * cheap, **run)}
    if isinstance(run["workers"], int):
        prepare(blueprints, run["workers"])
    run |= {"agents": agents, "interventions": interventions, **setup.circuit._asdict()}
    results |= {model: simulate(task, model, parts=own[model], **run) for model in NETWORKS}
    replays = {model: replay(results[model]) for model in NETWORKS}

    score, horizon = Score(task), results[setup.twin].sizes["step"]
    chance, reference = score.of_policy(horizon), score.by_agent(results[setup.twin])
    rows: dict[str, dict[str, Any]] = {}
    for model, result in results.items():
        scores = score.by_agent(result)
        mean, margin = mean_and_margin(scores)
        rows[model] = {"agents": len(scores), "score": float(mean), "score_margin": float(margin)}
        if model in replays:
            share, share_margin = share_of_gain(scores, reference, chance)
            rows[model] |= {
                "share": share,
                "share_margin": share_margin,
                **agreement(result, replays[model], task),
            }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
    return Comparison(task, results, replays, chance, score.of_policy(horizon, setup.learning["gamma"]), table)
