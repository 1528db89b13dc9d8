"""Why does Sarsa keep away from the cliff?

Q-learning learns the shortest path along the edge, and falls when it explores. Sarsa learns the value of
the exploring policy itself, and takes a longer and safer way. So does expected Sarsa, with less noise.

Source: Sutton and Barto's cliff walking at alpha 0.5 and epsilon 0.1, where episodes 401 to 500 return
about -27 for Sarsa and -50 for Q-learning, whose greedy path is worth -13.
"""

from collections.abc import Iterator

from matplotlib.figure import Figure

from neurorl.experiments.claims import Claim, Data, Effort, at_least, at_most, near
from neurorl.experiments.paths import draw_path, learn_paths
from neurorl.plots.grids import floor_plan
from neurorl.plots.style import COLOURS, band, finish, new_figure
from neurorl.plots.tables import selected
from neurorl.tasks.grids import cliff
from neurorl.tasks.textbook import PATIENCE

MODELS = ("q-learning", "expected-sarsa", "sarsa")


def run(effort: Effort) -> Data:
    learners = {model: {"model": model, "alpha": 0.5, "gamma": 1} for model in MODELS}
    return learn_paths(cliff(time_limit=PATIENCE), learners, 500, effort)


def claims(data: Data) -> Iterator[Claim]:
    late = data["return"].query("episode >= 400").groupby("learner")["mean"].mean()
    yield near("Return in episodes 401 to 500", "sarsa", late["sarsa"], -27, 3)
    yield near("Return in episodes 401 to 500", "q-learning", late["q-learning"], -50, 4)
    yield at_least("Gain over Sarsa", "expected-sarsa", late["expected-sarsa"] - late["sarsa"], 2)
    lengths = selected(data["greedy"], learner="q-learning")["length"]
    yield near("Worth of the greedy path, worst agent", "q-learning", -lengths.max(), -13, 0)
    near_edge = selected(data["path"], learner="sarsa", row=2)["column"].between(1, 10).sum()
    yield at_most("Cells along the edge on a typical greedy path, of 10", "sarsa", near_edge, 2)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 4)
    curves, plan = figure.subplots(1, 2)
    floor_plan(plan, cliff())
    for k, model in enumerate(MODELS):
        band(curves, selected(data["return"], learner=model), "episode", COLOURS[model], model, linewidth=0.8)
        draw_path(plan, selected(data["path"], learner=model), COLOURS[model], model, 0.1 * (1 - k))
    curves.set_ylim(-110, -10)
    finish(curves, "While exploring", "Episode", "Return (reward units)", legend=True)
    finish(plan, "A typical greedy path; the cliff is dark", "Column", "Row")
    plan.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), frameon=False)
    return figure
