"""Does the circuit still work with other parts?

With Izhikevich neurons as value cells it does: their response curve is measured, and their interneuron corrects
the rest. With raw reward in place of the TD error it learns far less, since only the last step is reinforced.

Source: the tabular actor-critic on the same gridworld. The neuron's constants are those of a fast-spiking cell
(recalled from Izhikevich 2003; unverified).
"""

from collections.abc import Iterator

from matplotlib.figure import Figure

from neurorl.analysis.comparison import compare
from neurorl.circuits.calibration import response_curve
from neurorl.circuits.parts import Neuron, Part, Teaching
from neurorl.experiments.claims import Claim, Data, Effort, at_most
from neurorl.experiments.comparing import agrees, draw_curves, tables_of
from neurorl.plots.style import COLOURS, finish, new_figure
from neurorl.plots.tables import selected

IZHIKEVICH = Neuron(
    "value",
    """
    dv/dt = (0.04*v**2 + 5*v + 140 - recovery + 10*drive)/ms : 1
    drecovery/dt = 0.1*(0.2*clip(v, -100, 30) - recovery)/ms : 1
    """,
    threshold="v > 30",
    reset="v = -65; recovery += 2",
    initial={"v": "-70 + 15*rand()", "recovery": "-14 + 2*rand()"},
)
PARTS: dict[str, Part] = {"Izhikevich value cells": IZHIKEVICH, "Raw reward": Teaching("signal = outcome : 1")}


def run(effort: Effort) -> Data:
    comparisons = {case: compare("gridworld", parts=[part], **effort.options(32)) for case, part in PARTS.items()}
    return tables_of(comparisons) | {"response": response_curve(IZHIKEVICH).to_dataframe().reset_index()}


def claims(data: Data) -> Iterator[Claim]:
    yield from agrees(data, "Izhikevich value cells")
    for row in selected(data["agreement"], case="Raw reward").dropna(subset="share").itertuples():
        yield at_most("Raw reward: share of the algorithm's gain over chance", row.model, row.share, 0.3)


def draw(data: Data) -> Figure:
    figure = new_figure(12, 3.8)
    response, *panels = figure.subplots(1, 3)
    curve = data["response"].query("rate.cummax() < 150")
    response.plot(curve["drive"], curve["rate"], color=COLOURS["spiking"])
    finish(response, "An Izhikevich neuron's response", "Drive", "Rate (Hz)")
    for axes, case in zip(panels, PARTS, strict=True):
        draw_curves(axes, data, case)
        finish(axes, case, "Step", "Reward per step", legend=True)
    return figure
