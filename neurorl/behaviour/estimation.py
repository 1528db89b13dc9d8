"""Estimating one model's parameters for every subject."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurorl.behaviour.likelihood import ALL_FOLDS, Likelihood
from neurorl.behaviour.priors import Prior, group_prior
from neurorl.behaviour.search import Objective, profile_bounds, search
from neurorl.spreading import Workers, spread

STEPS_PER_BATCH = 10_000  # large enough to hide NumPy's overhead, small enough to spread over cores


class Estimate(NamedTuple):
    position: np.ndarray  # [subject, free parameter]
    bounds: np.ndarray  # [2, subject, free parameter]
    held_out: np.ndarray  # [subject]: the negative log likelihood of each fold, fitted on the others
    prior: Prior | None


def estimate(f: Likelihood, folds: int, priors: bool, workers: Workers, advance: Callable[[float], object]) -> Estimate:
    """`advance` is told each share of the work as it is done."""
    everyone, passes = np.arange(len(f.unit)), (1 + folds) * (1 + priors) + 1
    batches = np.split(everyone, np.flatnonzero(np.diff(f.observed.first[:-1] // STEPS_PER_BATCH)) + 1)

    def for_all(work: Callable[[np.ndarray], np.ndarray], axis: int = 0) -> np.ndarray:
        parts = []
        for batch, part in zip(batches, spread(work, batches, workers), strict=True):
            parts.append(part)
            advance(len(batch) / len(everyone) / passes)
        return np.concatenate(parts, axis)

    def best(left_out: int) -> tuple[np.ndarray, Objective, Prior | None]:
        x, objective = for_all(lambda batch: best_positions(f, batch, left_out)), partial(f, left_out=left_out)
        if not priors:
            return x, objective, None
        posterior = (prior := group_prior(objective, everyone, x)).added_to(objective)
        return for_all(lambda batch: search(posterior, batch, x.shape[1], [x[batch]])[0]), posterior, prior

    x, objective, prior = best(ALL_FOLDS)
    bounds = for_all(lambda batch: profile_bounds(objective, batch, x[batch], objective(batch, x[batch])), axis=1)
    held_out = np.zeros(len(everyone))
    for fold in range(folds):
        trained = best(fold)[0]
        held_out += f(everyone, trained) - f(everyone, trained, fold)
    return Estimate(x, bounds, held_out, prior)


def best_positions(
    f: Likelihood, subjects: np.ndarray, left_out: int = ALL_FOLDS, known: dict[Any, np.ndarray] | None = None
) -> np.ndarray:
    """The search also starts from the best fit of each nested model, so it can never end up worse."""
    model, unit, known = f.model, f.unit[subjects], {} if known is None else known
    key = tuple(model.free), model.settings.get("w")
    if key not in known:
        hints = []
        for simpler in model.nested():
            values = simpler.settings | simpler.values(
                best_positions(replace(f, model=simpler), subjects, left_out, known), unit
            )
            if "alpha_loss" in model.free and "alpha_loss" not in simpler.free:
                values["alpha_loss"] = values["alpha"]
            hints.append(np.transpose([span.position(values[name], unit) for name, span in model.free.items()]))
        known[key] = search(partial(f, left_out=left_out), subjects, len(model.free), hints)[0]
    return known[key]
