"""The commands that run models on tasks."""

from pathlib import Path
from typing import Any

import click

import neurorl
from neurorl.cli.options import (
    agents_option,
    arguments,
    check_out,
    circuit_options,
    length_options,
    network_options,
    out_file,
    parse_assignment,
    seed_and_workers,
    set_option,
)
from neurorl.files import check_writable, save_figure


def report_range(result: Any) -> None:
    if result.attrs.get("out_of_range"):
        click.echo(f"Rates left their working range on {result.attrs['out_of_range']:.2%} of steps.")


@click.command()
@click.argument("task", default="gridworld")
@click.option("--out", type=Path, metavar="DIR", default="results", help="Folder to write to (default: results).")
@agents_option
@length_options
@seed_and_workers
@set_option
@circuit_options
def compare(task: str, out: Path, assignments: tuple[str, ...], **options: Any) -> None:
    """Run tabular, rate and spiking agents side by side."""
    from neurorl.analysis.comparison import check_folder

    check_folder(out)
    comparison = neurorl.compare(task, **arguments(neurorl.compare, assignments, **options))
    click.echo(comparison)
    comparison.save(out)
    click.echo(f"Wrote the table, comparison.png and each model's result to {out}")


@click.command()
@click.argument("task")
@click.option("--model", help="A model from `neurorl list` (default: actor-critic), or FILE.py:RULE.")
@out_file
@agents_option
@length_options
@seed_and_workers
@set_option
@click.option("--start-from", type=Path, metavar="FILE", help="Begin with the final weights of a saved .nc.")
@network_options
def run(task: str, out: Path | None, assignments: tuple[str, ...], **options: Any) -> None:
    """Let agents of one model learn a task. TASK may be a .toml experiment, or a saved .nc to run again."""
    check_out(out, options["record"])
    result = neurorl.simulate(task, **arguments(neurorl.simulate, assignments, **options))
    steps = int(result["reward"].count())
    click.echo(
        f"{result.attrs['model']} on {task}: {result.sizes['agent']:,} agents, {steps:,} steps in all, "
        f"{float(result['reward'].sum()) / steps:.4g} reward per step"
    )
    report_range(result)
    if out:
        neurorl.save(result, out)


@click.command()
@click.argument("design")
@click.option("--model", help="rescorla-wagner (default), td, kalman, rate or spiking.")
@out_file
@agents_option
@seed_and_workers
@set_option
@network_options
def condition(design: str, out: Path | None, assignments: tuple[str, ...], **options: Any) -> None:
    """Run a conditioning design, such as '60 A+; 60 AB+'."""
    check_out(out, options["record"])
    result = neurorl.condition(design, **arguments(neurorl.condition, assignments, **options))
    means = result["strength"].mean("agent").to_pandas().groupby(result["phase"].to_pandas()).last()
    click.echo("Mean strength at the end of each phase:")
    click.echo(means.rename_axis(columns=None).reset_index().to_string(index=False, float_format="{:.3f}".format))
    report_range(result)
    if out:
        neurorl.save(result, out)


@click.command()
@click.argument("tasks", nargs=-1, required=True)
@click.option("--model", "models", multiple=True, default=["actor-critic"], help="Repeatable (default: actor-critic).")
@click.option("--vary", multiple=True, metavar="NAME=A,B,C", help="A parameter and its values. Repeatable.")
@click.option("--out", type=Path, metavar="FILE", default="sweep.nc", help=".nc or .csv, with a .png beside it.")
@agents_option
@length_options
@seed_and_workers
@set_option
def sweep(
    tasks: tuple[str, ...], models: tuple[str, ...], vary: tuple[str, ...], out: Path, assignments: tuple[str, ...],
    **options: Any,
) -> None:  # fmt: skip
    """Run a grid of tasks, models and parameters. If it is stopped, the same command completes it."""
    check_out(out)
    check_writable(picture := out.with_suffix(".png"))
    grid = {name: values if isinstance(values, list) else [values] for name, values in map(parse_assignment, vary)}
    result = neurorl.sweep(tasks, models, grid, **arguments(neurorl.sweep, assignments, **options))
    neurorl.save(result, out)
    click.echo(result["score"].mean("agent").to_dataframe().reset_index().to_string(index=False, max_rows=60))
    click.echo(f"Wrote {out}")
    try:
        save_figure(neurorl.plot(result), picture)
    except neurorl.InputError as error:
        click.echo(f"No heat map: {error}")


@click.command()
@click.argument("names", nargs=-1)
@click.option("--full", is_flag=True, help="Enough agents to publish.")
@click.option("--out", type=Path, metavar="DIR", default="figures", help="Folder to write to (default: figures).")
@seed_and_workers
def figures(names: tuple[str, ...], out: Path, **options: Any) -> None:
    """Rebuild the gallery, or the named figures. Exits 1 if a claim fails."""
    claims = neurorl.figures(names, out=out, **arguments(neurorl.figures, (), **options))
    click.echo(f"{claims['holds'].sum()} of {len(claims)} claims hold. See {out / 'index.html'}")
    if not claims["holds"].all():
        click.echo(claims[~claims["holds"]].to_string(index=False), err=True)
        raise SystemExit(1)


@click.command()
@click.argument("task")
@out_file
@set_option
def solve(task: str, out: Path | None, assignments: tuple[str, ...]) -> None:
    """Find a task's optimal values and actions exactly."""
    check_out(out)
    solution = neurorl.solve(task, **arguments(neurorl.solve, assignments))
    click.echo(neurorl.to_table(solution).to_string(index=False, max_rows=64))
    click.echo(f"Optimal value at the start: {float(solution['value'] @ solution['start']):.6f}")
    if out:
        neurorl.save(solution, out)
