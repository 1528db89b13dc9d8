"""The `neurorl` command. Each subcommand imports what it needs, so that --help is instant."""

import logging
import signal
import sys

import click

from neurorl import __version__
from neurorl.cli.fitting import fit, neurons, recover
from neurorl.cli.game import tictactoe
from neurorl.cli.keeping import cache, plot
from neurorl.cli.listing import list_
from neurorl.cli.running import compare, condition, figures, run, solve, sweep
from neurorl.errors import InputError, SimulationError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="neurorl")
def commands() -> None:
    """A dopamine actor-critic as a table, a rate network and a spiking network."""


for command in (compare, run, condition, solve, sweep, fit, recover, neurons, figures, plot, tictactoe, cache, list_):
    commands.add_command(command)


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("neurorl").setLevel(logging.INFO)
    logging.captureWarnings(True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a scheduler's kill also cleans up
    try:
        commands()
    except (InputError, SimulationError, OSError, MemoryError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
