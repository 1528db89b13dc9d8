"""`fit`: maximum-likelihood parameters of any models for every subject, as one labelled result."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr
from scipy.special import chdtri

from neurorl import checks
from neurorl.behaviour.choices import Choices
from neurorl.behaviour.estimation import Estimate, best_positions, estimate
from neurorl.behaviour.likelihood import SIGNALS, Likelihood, likelihood
from neurorl.behaviour.models import ModelLike, parse_models
from neurorl.behaviour.reading import Data, read_choices
from neurorl.behaviour.roles import Columns
from neurorl.errors import InputError
from neurorl.labelling import provenance
from neurorl.progress import progress_bar
from neurorl.spreading import Workers, checked_workers

FEWEST_FOR_PRIORS = 5
SURFACE_POINTS = 61


def fit(
    data: Data,
    model: ModelLike | Sequence[ModelLike] = "rescorla-wagner",
    *,
    columns: Columns | None = None,
    arms: Sequence[Any] | None = None,
    folds: int | None = None,
    priors: bool = False,
    workers: Workers = None,
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Fit one model or several to each subject. `settings` fix parameters.

    A model is a name with options, such as "rescorla-wagner+forgetting" or "hybrid+w=0", or a `neurorl.rule`.
    `folds` is for cross-validation: 5 by default if there are several models. `priors` shrinks each subject's
    estimate toward the group's. For `data`, `columns` and `arms`, see `read_choices`.
    """
    models, workers = parse_models(model, settings), checked_workers(workers)
    folds = 5 * (len(models) > 1) if folds is None else checks.integer("folds", folds, 0, 100)
    if folds == 1:
        raise InputError("folds must be 0, for no cross-validation, or at least 2")
    choices = read_choices(data, columns, arms)
    if priors and len(choices.subjects) < FEWEST_FOR_PRIORS:
        raise InputError(f"group-level priors need at least {FEWEST_FOR_PRIORS} subjects, not {len(choices.subjects)}")
    likelihoods = [likelihood(model, choices, folds) for model in models]
    if priors:  # a position must mean the same for everyone
        likelihoods = [replace(f, unit=np.full_like(f.unit, np.median(f.unit))) for f in likelihoods]
    with progress_bar("fit", len(models), progress) as bar:
        parts = [_of_model(f, estimate(f, folds, priors, workers, bar.update), choices, folds) for f in likelihoods]
    fits = xr.concat(parts, "model", join="outer").reindex(
        parameter=list({name: None for p in parts for name in p["parameter"].values})
    )
    described = {model.name: {k: v for k, v in model.settings.items() if k not in model.free} for model in models}
    attributes = provenance("fit", "choices", {}, folds=folds, priors=priors, reading=repr(choices))
    attributes |= {"fixed": json.dumps(described), "refused": json.dumps(choices.refused)}
    return fits.assign(_of_data(choices) | {"free": fits["free"] == 1}).assign_attrs(attributes)


def _of_data(choices: Choices) -> dict[str, Any]:
    steps = choices.steps
    kept = ["block", "trial", "state", "action", "reward", "next_state", "terminal", "probability"]
    return {
        "n_trials": ("subject", np.bincount(steps["subject"][steps["terminal"]])),
        "group": ("subject", np.array(choices.groups, str)),
        "arm": ("arm", np.array(choices.arms, str)),
        "chooser": ("choice", steps["subject"].to_numpy()),
        **{name: ("choice", steps[name].to_numpy()) for name in kept},
    }


def _of_model(f: Likelihood, found: Estimate, choices: Choices, folds: int) -> xr.Dataset:
    model, steps, everyone = f.model, choices.steps, np.arange(len(choices.subjects))
    values, signals = model.values(found.position, f.unit), np.empty((len(steps), len(SIGNALS)))
    nll, k = f.at(everyone, values, signals=signals), len(model.free)
    chance = np.bincount(steps["subject"], np.log(choices.offers.sum(1))[steps["offer"]])
    flags = {
        **{f"{name} at a bound": abs(x - 0.5) > 0.5 - 1e-6 for name, x in zip(values, found.position.T, strict=True)},
        "no better than chance": 2 * (chance - nll) <= (chdtri(k, 0.05) if k else 0),  # a likelihood-ratio test
        "duplicate": np.isin(choices.subjects, list(choices.duplicates)),
    }
    names = [
        *model.free,
        *(name for name, value in model.settings.items() if name not in values and not isinstance(value, str | bool)),
    ]

    def table(known: dict[str, Any]) -> tuple[tuple[str, str], np.ndarray]:
        return ("subject", "parameter"), np.transpose([known.get(name, np.nan) + 0.0 * everyone for name in names])

    variables: dict[str, Any] = {
        "estimate": table(model.settings | values),
        **{end: table(model.values(x, f.unit)) for end, x in zip(("low", "high"), found.bounds, strict=True)},
        "free": ("parameter", 1.0 * np.isin(names, list(values))),
        "nll": ("subject", nll),
        "aic": ("subject", 2 * nll + 2 * k),
        "bic": ("subject", 2 * nll + k * np.log(np.bincount(steps["subject"]))),
        "flags": ("subject", np.array(["; ".join(text for text, up in flags.items() if up[i]) for i in everyone], str)),
        **{name: ("choice", signal) for name, signal in zip(SIGNALS, signals.T, strict=True)},
    }
    if folds:
        variables["cv_nll"] = ("subject", found.held_out)
    if found.prior:
        for name, z in (("group_centre", 0), ("group_low", -1.96), ("group_high", 1.96)):
            position = (found.prior.mean + z * found.prior.sd).clip(0, 1)[None]
            variables[name] = ("parameter", table(model.values(position, f.unit[:1]))[1][0])
    coordinates = {"subject": np.array(choices.subjects, str), "parameter": names}
    return xr.Dataset(variables, coordinates).expand_dims(model=[model.name])


def likelihood_surface(
    data: Data, model: ModelLike = "rescorla-wagner", subject: str | None = None, **settings: Any
) -> xr.DataArray:
    """The negative log likelihood on a grid of the first two free parameters. The others keep their best values."""
    choices, (parsed,) = read_choices(data), parse_models(model, settings)
    who = choices.subjects.index(checks.one_of("subject", subject or choices.subjects[0], choices.subjects))
    if len(parsed.free) < 2:
        raise InputError(f"a surface needs two free parameters, and {parsed.name} has {len(parsed.free)}")
    f, grid = likelihood(parsed, choices), np.linspace(0, 1, SURFACE_POINTS)
    positions = best_positions(f, np.array([who])).repeat(len(grid) ** 2, 0)
    positions[:, 0], positions[:, 1] = grid.repeat(len(grid)), np.tile(grid, len(grid))
    axes = {name: span.at(grid, f.unit[who]) for name, span in list(parsed.free.items())[:2]}
    return xr.DataArray(f(np.full(len(positions), who), positions).reshape(len(grid), -1), axes, name="nll")
