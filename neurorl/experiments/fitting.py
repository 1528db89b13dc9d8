"""What does a fit to the gambling task show?

These subjects are simulated, not real: each plays 135 trials with the learning rate that earns most at its
volatility, 0.3 or 0.2. The panels follow the lecture's exercise. The same figures of real people come from
the command neurorl fit with the option --plots.

Source: the lecture's gambling exercise, and the parameters that the subjects were given.
"""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from neurorl.behaviour.fitting import fit, likelihood_surface
from neurorl.behaviour.reading import read_choices
from neurorl.behaviour.summaries import one_fit
from neurorl.experiments.claims import Claim, Data, Effort, at_least, near
from neurorl.plots.fits import draw_choices, draw_groups, draw_signals, draw_surface, subject_trials
from neurorl.plots.style import new_figure
from neurorl.results import to_table
from neurorl.simulation import simulate
from neurorl.tasks.bandits import gambling

ALPHAS = {"high": 0.3, "low": 0.2}


def run(effort: Effort) -> Data:
    games = []
    for volatility, alpha in ALPHAS.items():
        task = gambling(volatility)
        steps = to_table(simulate(task, "rescorla-wagner", alpha=alpha, beta=6, q0=0.5, **effort.options(100, 400)))
        chance = task.probability[task.schedule[steps["step"]], 0, 0, 1]
        games.append(
            steps.assign(
                agent=f"{volatility} " + steps["agent"].astype(str), action=steps["action"] + 1, feedbackprob=chance
            )
        )
    choices = read_choices(pd.concat(games))
    fitted = fit(choices, q0=0.5, workers=effort.workers, progress=False)
    return {
        "fits": to_table(fitted).assign(group=fitted["group"].values),
        "trials": subject_trials(one_fit(fitted)),
        "surface": likelihood_surface(choices, q0=0.5).to_dataframe().reset_index(),
    }


def claims(data: Data) -> Iterator[Claim]:
    medians = data["fits"].groupby(data["fits"]["subject"].str.split().str[0])["alpha"].median()
    for volatility, alpha in ALPHAS.items():
        yield near(
            f"Median learning rate at {volatility} volatility", "rescorla-wagner", medians[volatility], alpha, 0.04
        )
    gain = data["surface"]["nll"].min() - data["fits"]["nll"].iloc[0]
    yield at_least("Log likelihood of the fit, above the best point of the grid", "rescorla-wagner", gain, 0)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 6.5)
    panels = figure.subplot_mosaic("aac;bbd")
    draw_choices(panels["a"], data["trials"], "A simulated subject", "1")
    draw_signals(panels["b"], data["trials"])
    draw_surface(panels["c"], data["surface"].pivot(index="alpha", columns="beta", values="nll"))
    draw_groups(panels["d"], data["fits"]["group"].to_numpy(), data["fits"]["alpha"].to_numpy(), "alpha")
    return figure
