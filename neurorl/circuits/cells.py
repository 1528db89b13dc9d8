"""The spiking cell of a population: leaky integrate-and-fire, or a user's own."""

from typing import Any

import brian2
from brian2 import NeuronGroup, ms, second

from neurorl.circuits.calibration import COUNTING, DRIVES, SETTLING
from neurorl.circuits.parts import Neuron, parts_by_place
from neurorl.engine.blueprint import Assembly
from neurorl.engine.reporting import report_progress

# Rest is 0 and threshold is 1, so its drive is simply its input in Hz.
LEAKY = Neuron(
    "value",
    "dv/dt = -v/tau_membrane + drive : 1",
    threshold="v > 1",
    reset="v -= 1 + reset_jitter*(2*rand() - 1)",
    initial={"v": "i % cells / cells"},
)
# The drive stays near the working range; the interneuron remembers any deficit.
CALIBRATED = """
drive = clip(drive_offset + drive_slope*{}, 0, highest_drive) : 1 (constant over dt)
highest_drive : 1 (shared)
drive_offset : 1 (shared)
drive_slope : second (shared)
"""


def cell_options(neuron: Neuron) -> dict[str, Any]:
    refractory = neuron.refractory * ms if neuron.refractory else False
    return {"threshold": neuron.threshold, "reset": neuron.reset, "refractory": refractory, "method": neuron.method}


def clamped(spec: dict[str, Any]) -> Assembly:
    """Unconnected cells, each with a constant drive, that count their spikes."""
    (neuron,) = parts_by_place(spec["parts"]).values()
    assert isinstance(neuron, Neuron)
    constants = {
        "settled": SETTLING * second,
        "end": (SETTLING + COUNTING) * second,
        "report_progress": report_progress,
    }
    options = cell_options(neuron) | {"reset": f"{neuron.reset}\ncounted += int(t >= settled and t < end)"}
    equations = f"{neuron.equations}\ndrive : 1\ncounted : 1\ndone : 1"
    cells = NeuronGroup(len(DRIVES), equations, dt=spec["dt"] * ms, namespace=constants, name="cells", **options)
    cells.set_states(dict(neuron.initial))
    cells.run_regularly("done = report_progress(int(t >= end), i, N)", dt=128 * ms, name="ending")
    return Assembly(brian2.Network(cells, name="network"), [], ["cells.counted"])
