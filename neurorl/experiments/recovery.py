"""Can parameters and models be recovered from choices?

Simulated subjects play 1,000 trials of the gambling task and are then fitted. On the right, the choices
of spiking networks are fitted with the tabular actor-critic, which returns the rate that their synapses were given.

Source: the parameters and models of the simulated subjects. An interval is a profile of the likelihood.
"""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from neurorl.behaviour.fitting import fit
from neurorl.behaviour.recovery import confusion, recover
from neurorl.experiments.claims import Claim, Data, Effort, at_least, near
from neurorl.plots.style import COLOURS, GUIDE, finish, new_figure, points
from neurorl.plots.tables import curves_of
from neurorl.results import to_table
from neurorl.simulation import simulate

MODELS = ("rescorla-wagner", "actor-critic", "win-stay-lose-shift")
ACTOR_RATES = (0.25, 0.5, 1.0)


def run(effort: Effort) -> Data:
    networks = []
    for rate in ACTOR_RATES:
        played = simulate("gambling", "spiking", steps=540, alpha_actor=rate, **effort.options(16, 128))
        fitted = fit(played, "actor-critic", arms=[1, 2], workers=effort.workers, progress=False)
        networks.append(to_table(fitted).assign(true=rate))
    return {
        "parameters": recover(**effort.options(100, 400)),
        "models": confusion(MODELS, **effort.options(20, 200)).reset_index(),
        "networks": pd.concat(networks),
    }


def claims(data: Data) -> Iterator[Claim]:
    for name, rows in curves_of(data["parameters"], "parameter"):
        yield at_least(f"Correlation of true and fitted {name}", MODELS[0], rows["true"].corr(rows["estimate"]), 0.9)
    covered = data["parameters"].eval("low <= true <= high").mean()
    yield near("Share of 95% intervals that hold the truth", MODELS[0], covered, 0.95, 0.05)
    for model, row in data["models"].set_index("simulated").iterrows():
        yield at_least("Share of subjects that their own model fits best", str(model), row[model], 0.75)
    for rate, rows in curves_of(data["networks"], "true"):
        yield near(
            f"Median fitted alpha_actor over its true {rate}", "spiking", rows["alpha_actor"].median() / rate, 1, 0.2
        )


def draw(data: Data) -> Figure:
    figure = new_figure(14, 3.8)
    *panels, matrix, networks = figure.subplots(1, 4)
    for axes, (name, rows) in zip(panels, curves_of(data["parameters"], "parameter"), strict=True):
        axes.vlines(rows["true"], rows["low"], rows["high"], color=COLOURS[MODELS[0]], linewidth=0.6)
        axes.plot(rows["true"], rows["estimate"], "k.", markersize=3)
        axes.set_ylim(0, 1.25 * rows["estimate"].max())
        finish(axes, "Rescorla-Wagner", f"True {name}", f"Fitted {name}")
    shares = data["models"].set_index("simulated")
    matrix.imshow(shares, cmap="Greys", vmin=0, vmax=2)
    for (row, column), share in shares.reset_index(drop=True).set_axis(range(len(MODELS)), axis=1).stack().items():
        matrix.text(column, row, f"{share:.2f}", ha="center", va="center")
    for axis in (matrix.xaxis, matrix.yaxis):
        axis.set_ticks(range(len(MODELS)), [model.replace("-", "\n") for model in MODELS], fontsize=8)
    finish(matrix, "Best model by BIC", "Fitted", "Simulated")
    samples = [rows["alpha_actor"].to_numpy() for _, rows in curves_of(data["networks"], "true")]
    points(networks, ACTOR_RATES, samples, COLOURS["spiking"])
    finish(networks, "Spiking networks", "True alpha_actor", "Fitted alpha_actor")
    for axes in (*panels, networks):
        axes.axline((0, 0), slope=1, **GUIDE)
    return figure
