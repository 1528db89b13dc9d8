"""`figures`: rebuilding the gallery from simulation, and checking its claims."""

import logging
import os
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pandas as pd

from neurorl import checks
from neurorl.experiments.claims import Claim, Effort
from neurorl.experiments.index import write_indexes
from neurorl.files import check_writable, replacing, save_figure, write_csv
from neurorl.parameters import Run
from neurorl.progress import progress_bar
from neurorl.spreading import Workers

FIGURES = (
    "overview",
    "paradigms", "dopamine-schultz", "dopamine-learning", "dopamine-probability", "dopamine-timing",
    "dopamine-delay", "dopamine-blocking", "dopamine-expectation", "interventions", "dynamic-programming", "testbed",
    "random-walk", "cliff", "planning", "two-step", "tictactoe", "volatility", "deep", "fitting",
    "recovery", "own-parts", "go-nogo", "distributional", "place-cells", "live", "limits",
)  # fmt: skip


def experiment(name: str) -> ModuleType:
    return import_module(f"neurorl.experiments.{checks.one_of('figure', name, FIGURES).replace('-', '_')}")


def _available() -> list[str]:
    missing = [name for name in FIGURES if not find_spec(getattr(experiment(name), "NEEDS", "neurorl"))]
    if missing:
        logging.getLogger("neurorl").warning("Left out, for want of an optional extra: %s", ", ".join(missing))
    return [name for name in FIGURES if name not in missing]


def figures(
    names: Sequence[str] = (),
    *,
    full: bool = False,
    out: str | os.PathLike[str] = "figures",
    seed: int = 0,
    workers: Workers = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Write each figure as PNG and PDF with its data, then claims.csv and an index. Returns these figures' claims.

    The claims and the index keep what earlier calls wrote to `out` about other figures.
    """
    chosen = {name: experiment(name) for name in ([names] if isinstance(names, str) else names) or _available()}
    Run(1, 1, None, seed, workers)
    check_writable(listing := Path(out, "claims.csv"))
    rows = []
    with progress_bar("figures", len(chosen), progress) as bar:
        for name, module in chosen.items():
            data = module.run(Effort(full, seed, workers))
            rows += [(name, *claim) for claim in module.claims(data)]
            figure = module.draw(data)
            for suffix in ("png", "pdf"):
                save_figure(figure, Path(out, f"{name}.{suffix}"), 200 if full else 130)
            for title, table in data.items():
                with replacing(Path(out, "data", f"{name}.{title}.csv")) as draft:
                    write_csv(table, draft)
            bar.update()

    every = claims = pd.DataFrame(rows, columns=["figure", *Claim._fields])
    if listing.exists() and list((earlier := pd.read_csv(listing)).columns) == list(claims.columns):
        kept = [name for name in FIGURES if name not in chosen and Path(out, f"{name}.png").exists()]
        every = pd.concat([earlier[earlier["figure"].isin(kept)], claims])
    every = every.sort_values("figure", key=lambda column: column.map(FIGURES.index), kind="stable")
    with replacing(listing) as draft:
        write_csv(every, draft)
    write_indexes(Path(out), every, {name: experiment(name).__doc__ or "" for name in every["figure"].unique()})
    return claims
