"""An agent moving over its value map, with its dopamine neurons beneath."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.animation import FuncAnimation

from neurorl import checks
from neurorl.analysis.maps import learned_map, places
from neurorl.errors import InputError
from neurorl.files import check_writable, replacing
from neurorl.plots.grids import draw_learned
from neurorl.plots.style import COLOURS, finish, new_figure

WINDOW = 10  # steps of raster in view


def animate(result: xr.Dataset, path: str | os.PathLike[str], steps: int = 40) -> None:
    """Write the last `steps` of the first recorded agent as a GIF. The run must have recorded spikes."""
    if "spike_time" not in result or Path(path).suffix.lower() != ".gif":
        raise InputError("an animation needs a spiking run with recorded spikes, and a path that ends in .gif")
    check_writable(Path(path))
    where, who, duration = places(result), int(result["recorded_agent"][0]), result.attrs["step_duration"]
    agent, end = result.sel(agent=who), int(result["n_steps"].sel(agent=who))
    frames = range(max(0, end - checks.integer("steps", steps, 1, 2000)), end)
    own = (result["population"].values == "dopamine")[result["spike_population"]] & (result["spike_agent"] == who)
    spikes = result[["spike_time", "spike_neuron"]].isel(
        spike=own & (result["spike_time"] > (frames[0] - WINDOW) * duration)
    )

    figure = new_figure(5.5, 7)
    plan, raster = figure.subplots(2, 1, height_ratios=[3, 1])
    image = draw_learned(plan, learned_map(result.sel(agent=[who])))
    figure.colorbar(image, label="Final value (reward units)", shrink=0.7)
    (trail,) = plan.plot([], [], color="#FF7744", marker="o", markevery=[-1])
    raster.scatter(spikes["spike_time"], spikes["spike_neuron"], s=2, color=COLOURS["spiking"], linewidths=0)
    finish(plan, f"{result.attrs['task']}: agent {who}", "Column", "Row")
    finish(raster, "", "Time (s)", "Dopamine neuron")

    raster.locator_params("x", nbins=4)

    def show(step: int) -> list[Any]:
        episode = np.flatnonzero(agent["episode"].values[: step + 1] == agent["episode"].values[step])
        trail.set_data(*where[np.r_[agent["state"].values[episode[0]], agent["next_state"].values[episode]]].T[::-1])
        raster.set_xlim((step + 1 - WINDOW) * duration, (step + 1) * duration)
        return [trail]

    show(frames[0])
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # or the panels would shift as tick labels come and go
    with replacing(Path(path)) as draft:
        FuncAnimation(figure, show, frames).save(draft, "pillow", fps=4, dpi=80)
