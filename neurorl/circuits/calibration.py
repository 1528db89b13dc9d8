"""Measuring a user's neuron, so that its population's input can be given in hertz."""

from typing import Any

import numpy as np
import xarray as xr

from neurorl.circuits.anatomy import DOPAMINE_RATE, LOWEST_RATE, RATE_SPAN
from neurorl.circuits.parts import Neuron, parts_by_place, parts_text
from neurorl.engine.blueprint import Blueprint
from neurorl.engine.runner import Block, run_blocks
from neurorl.errors import InputError

DRIVES = np.geomspace(0.003, 100, 400)
SETTLING, COUNTING = 0.5, 2.0  # s
STRIATAL = LOWEST_RATE, LOWEST_RATE + RATE_SPAN
WORKING_RATES = {"value": STRIATAL, "pallidum": STRIATAL, "dopamine": (DOPAMINE_RATE / 2, 5 * DOPAMINE_RATE)}


def response_curve(neuron: Neuron, dt: float = 1.0) -> xr.DataArray:
    """A cell's steady firing rate at each constant drive."""
    blueprint = Blueprint("neurorl.circuits.cells:clamped", {"parts": parts_text([neuron]), "dt": float(dt)}, True)
    (arrays,) = run_blocks([Block(blueprint, 0, lambda: {"cells.drive": DRIVES}, dict)], {}, 1, "calibration", False)
    return xr.DataArray(arrays["cells.counted"] / COUNTING, {"drive": DRIVES}, name="rate", attrs={"units": "Hz"})


def calibration_inputs(parts: str, dt: float) -> dict[str, Any]:
    """A line through each curve's working range. The population's interneuron corrects what a line misses."""
    inputs: dict[str, Any] = {}
    for neuron in (part for part in parts_by_place(parts).values() if isinstance(part, Neuron)):
        rates, (low, high) = response_curve(neuron, dt).values, WORKING_RATES[neuron.population]
        working = (rates >= low) & (np.maximum.accumulate(rates) <= high)
        if rates.max() < high or len(set(rates[working])) < 3:
            raise InputError(
                f"{neuron.population} neurons must fire gradually from {low:g} to {high:g} Hz; at drives from "
                f"{DRIVES[0]:g} to {DRIVES[-1]:g} this one fires at {rates.min():g} to {rates.max():g} Hz"
            )
        slope, offset = np.polyfit(rates[working], DRIVES[working], 1)
        line = {
            "drive_slope": slope,
            "drive_offset": offset,
            "highest_drive": DRIVES[np.minimum(rates, 2 * high).argmax()],
        }
        inputs |= {f"{neuron.population}.{name}": number for name, number in line.items()}
    return inputs
