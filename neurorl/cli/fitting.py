"""The commands that fit people's choices."""

import re
from pathlib import Path
from typing import Any

import click

import neurorl
from neurorl.cli.options import (
    agents_option,
    arguments,
    check_out,
    out_file,
    record_options,
    seed_and_workers,
    set_option,
    split_assignment,
    workers_option,
)
from neurorl.files import check_writable, replacing, save_figure, write_csv

models_option = click.option(
    "--model", "models", multiple=True, default=["rescorla-wagner"],
    help="Such as rescorla-wagner (default), rescorla-wagner+forgetting, hybrid+w=0 or FILE.py:RULE. Repeatable.",
)  # fmt: skip


@click.command()
@click.argument("data", nargs=-1, required=True, type=Path)
@models_option
@click.option("--column", "columns", multiple=True, metavar="ROLE=NAME", help="Such as choice=key. Repeatable.")
@click.option("--arms", metavar="A,B", help="The real choices; any other marks a missed trial.")
@click.option("--folds", type=int, help="Folds of cross-validation (default: 5 with several models, else 0).")
@click.option("--priors", is_flag=True, help="Shrink estimates toward group-level priors.")
@out_file
@click.option("--regressors", type=Path, metavar="FILE", help="A .csv for each trial's value and prediction error.")
@click.option("--plots", type=Path, metavar="DIR", help="A folder for figures of the first model's fits.")
@workers_option
@set_option
def fit(
    data: tuple[Path, ...], models: tuple[str, ...], columns: tuple[str, ...], arms: str | None, out: Path | None,
    regressors: Path | None, plots: Path | None, assignments: tuple[str, ...], **options: Any,
) -> None:  # fmt: skip
    """Fit models to choices in MATLAB, text or Excel files, or in folders of them."""
    check_out(out)
    choices = neurorl.read_choices(data, dict(map(split_assignment, columns)), arms.split(",") if arms else None)
    for path in filter(None, (out, regressors, plots and plots / "parameters.png")):
        check_writable(path)
        if path.exists() and any(source.is_file() and path.samefile(source) for source in [*data, *choices.files]):
            raise neurorl.InputError(f"{path} is one of the data files")
    click.echo(choices)
    result = neurorl.fit(choices, models, **arguments(neurorl.fit, assignments, **options))
    free = result["parameter"].values[result["free"].any("model")]
    shown = neurorl.to_table(result).query("n_trials > 0")[["subject", "model", *free, "nll", "bic", "flags"]]
    click.echo("\n" + shown.to_string(index=False, max_rows=60, float_format="{:.4g}".format, na_rep=""))
    if len(models) > 1:
        click.echo("\n" + neurorl.compare_models(result).reset_index().round(1).to_string(index=False))
    if out:
        neurorl.save(result, out)
    if regressors:
        with replacing(regressors) as draft:
            write_csv(neurorl.regressors(result), draft)
    if plots:
        _plot(result, choices, models[0], plots)


def _plot(result: Any, choices: Any, model: str, folder: Path) -> None:
    import json

    from neurorl.plots.fits import plot_groups, plot_subject

    save_figure(plot_groups(result), folder / "parameters.png")
    fixed = {name: x for name, x in json.loads(result.attrs["fixed"])[model].items() if x == x}  # NaN is "not set"
    for k, subject in enumerate(choices.subjects, 1):
        surface = neurorl.likelihood_surface(choices, model, subject, **fixed) if result["free"][0].sum() > 1 else None
        name = re.sub(r"\W", "_", subject)[:60]
        save_figure(plot_subject(result, subject, surface=surface), folder / f"{k}_{name}.png")


@click.command()
@click.argument("task", default="gambling")
@models_option
@agents_option
@click.option("--steps", type=int, help="Steps for each simulated subject (default: 1000).")
@seed_and_workers
@set_option
def recover(task: str, models: tuple[str, ...], assignments: tuple[str, ...], **options: Any) -> None:
    """Recover a model's parameters, or tell several models apart, on simulated subjects."""
    settings = arguments(neurorl.recover, assignments, **options)
    if len(models) > 1:
        click.echo(neurorl.confusion(models, task, **settings).round(2).to_string())
        return
    for name, rows in neurorl.recover(models[0], task, **settings).groupby("parameter", sort=False):
        covered = rows["true"].between(rows["low"], rows["high"]).mean()
        click.echo(f"{name}: r = {rows['true'].corr(rows['estimate']):.3f}; {covered:.0%} of intervals hold the truth")


@click.command()
@click.argument("fitted", type=Path)
@click.argument("subject")
@click.option("--play", is_flag=True, help="Let the networks choose for themselves, on the subject's schedule.")
@click.option("--model", default="spiking", help="spiking (default) or rate.")
@out_file
@agents_option
@seed_and_workers
@set_option
@record_options
def neurons(
    fitted: Path, subject: str, play: bool, out: Path | None, assignments: tuple[str, ...], **options: Any
) -> None:
    """Predict a subject's dopamine on each trial, from an actor-critic fit saved as .nc."""
    check_out(out, options["record"])
    function: Any = neurorl.play_as if play else neurorl.predict_dopamine
    result = function(neurorl.load(fitted), subject, **arguments(function, assignments, **options))
    means = result[["reward", "value", "delta"]].mean("agent").to_dataframe().reset_index()
    click.echo(means.to_string(index=False, max_rows=20, float_format="{:.3f}".format))
    if out:
        neurorl.save(result, out)
