"""The commands that run models on tasks."""

from pathlib import Path
from typing import Any

import click

import neurorl
from neurorl.cli.options import arguments, run_options, set_option
from neurorl.errors import InputError

out_file = click.option("--out", type=Path, metavar="FILE", help=".nc for the whole result, .csv for a table.")


def check_out(out: Path | None) -> None:
    from neurorl.results import check_result_path

    if out:
        check_result_path(out)


@click.command()
@click.argument("task", default="gridworld")
@click.option("--out", type=Path, metavar="DIR", default="results", help="Folder to write to (default: results).")
@run_options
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
@click.option("--model", default="actor-critic", help="actor-critic (default), rate or spiking.")
@out_file
@run_options
@click.option("--start-from", type=Path, metavar="FILE", help="Begin with the final weights of a saved .nc.")
@click.option("--record", multiple=True, help="spikes, rates, dopamine, eligibility or weights. Repeatable.")
@click.option("--record-agent", "record_agents", type=int, multiple=True, help="Whom to record (default: 0).")
def run(task: str, out: Path | None, assignments: tuple[str, ...], **options: Any) -> None:
    """Let agents of one model learn a task."""
    check_out(out)
    if options["record"] and not (out and out.suffix.lower() == ".nc"):
        raise InputError("--record needs --out FILE.nc: a .csv cannot hold recordings")
    result = neurorl.simulate(task, **arguments(neurorl.simulate, assignments, **options))
    steps = int(result["n_steps"].sum())
    click.echo(
        f"{result.attrs['model']} on {task}: {result.sizes['agent']:,} agents, {steps:,} steps in all, "
        f"{float(result['reward'].sum()) / steps:.4g} reward per step"
    )
    if result.attrs.get("out_of_range"):
        click.echo(f"Rates left their working range on {result.attrs['out_of_range']:.2%} of steps.")
    if out:
        neurorl.save(result, out)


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
