"""Is the shortest path found, and how much does planning help?

Sarsa crosses a grid with an upward wind in its middle columns. In a maze, Dyna-Q replays remembered steps
after each real one, and needs far fewer episodes the more it replays. Not every agent ends on the shortest
path: Sarsa's values stay noisy at alpha 0.5, and Dyna-Q may keep to the first good route that it found.

Source: Sutton and Barto's windy gridworld (alpha 0.5) and Dyna maze (alpha 0.1, gamma 0.95). Their
shortest paths have 15 and 14 steps.
"""

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most
from neurorl.experiments.paths import draw_path, learn_paths
from neurorl.plots.grids import floor_plan
from neurorl.plots.style import COLOURS, GUIDE, band, finish, new_figure
from neurorl.plots.tables import selected
from neurorl.tasks.textbook import dyna_maze, windy

WINDY: dict[str, dict[str, Any]] = {
    model: {"model": model, "alpha": 0.5, "gamma": 1} for model in ("sarsa", "q-learning")
}
MAZE: dict[str, dict[str, Any]] = {
    **{f"{n} planning steps": {"model": "dyna-q", "planning": n, "alpha": 0.1, "gamma": 0.95} for n in (0, 5, 50)},
    "learned model": {"model": "model-based", "gamma": 0.95, "q0": 1},
}
SHORTEST = {"windy": 15, "maze": 14}


def run(effort: Effort) -> Data:
    runs = {"windy": learn_paths(windy(), WINDY, 500, effort), "maze": learn_paths(dyna_maze(), MAZE, 50, effort)}
    return {f"{task}_{title}": table for task, data in runs.items() for title, table in data.items()}


def claims(data: Data) -> Iterator[Claim]:
    for task, learner, model, share in (
        ("windy", "sarsa", "sarsa", 0.1),
        ("windy", "q-learning", "q-learning", 0.95),
        ("maze", "50 planning steps", "dyna-q", 0.3),
        ("maze", "learned model", "model-based", 0.95),
    ):
        found = (selected(data[f"{task}_greedy"], learner=learner)["length"] == SHORTEST[task]).mean()
        yield at_least(f"Share of agents whose greedy path is the shortest: {task}", model, found, share)
    needed = data["maze_steps"].query("mean < 25").groupby("learner")["episode"].min() + 1
    for n, share in ((5, 0.33), (50, 0.2)):
        ratio = needed[f"{n} planning steps"] / needed["0 planning steps"]
        yield at_most(f"Episodes until one takes under 25 steps: {n} planning steps against 0", "dyna-q", ratio, share)


def draw(data: Data) -> Figure:
    figure = new_figure(11, 7)
    rows = (("windy", windy(), WINDY, "Windy gridworld"), ("maze", dyna_maze(), MAZE, "Dyna maze"))
    for (curves, plan), (name, task, learners, title) in zip(figure.subplots(2, 2), rows, strict=True):
        floor_plan(plan, task)
        for k, (learner, settings) in enumerate(learners.items()):
            colour, style = COLOURS[settings["model"]], {0: ":", 5: "--"}.get(settings.get("planning", -1), "-")
            band(curves, selected(data[f"{name}_steps"], learner=learner), "episode", colour, learner, linestyle=style)
            if style == "-":
                draw_path(plan, selected(data[f"{name}_path"], learner=learner), colour, learner, 0.12 * (k % 2))
        curves.axhline(SHORTEST[name], label="shortest", **GUIDE)
        curves.set_yscale("log")
        finish(curves, title, "Episode", "Steps", legend=True)
        finish(plan, "A typical greedy path; dark cells cannot be reached", "Column", "Row")
        plan.legend(loc="upper left", fontsize=8)
    return figure
