"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from neurorl.errors import InputError
from neurorl.files import named_in_file


def split_assignment(text: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name or not value:
        raise InputError(f"expected NAME=VALUE, not {text!r}")
    return name, value


def parse_assignment(text: str) -> tuple[str, Any]:
    from neurorl.checks import from_text

    name, value = split_assignment(text)
    return name, value if name == "trial" else from_text(value)


def parse_interventions(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> tuple[Any, ...]:
    if not texts:
        return ()
    from neurorl.circuits.interventions import intervention

    parsed = []
    for words in map(str.split, texts):
        if len(words) < 2:
            raise InputError("--intervene needs a kind and a population, as in 'stimulate dopamine at=reward'")
        parsed.append(intervention(words[0], words[1], dict(map(parse_assignment, words[2:]))))
    return tuple(parsed)


def parse_parts(context: click.Context, option: click.Parameter, references: tuple[str, ...]) -> tuple[Any, ...]:
    if not references:
        return ()
    from neurorl.circuits.parts import Part

    return tuple(named_in_file(reference, Part, "part") for reference in references)


def parse_workers(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text


def arguments(function: Callable[..., Any], assignments: tuple[str, ...], **options: Any) -> dict[str, Any]:
    """The keyword arguments that --set and the options given make for `function`."""
    settings: dict[str, Any] = {}
    for name, value in map(parse_assignment, assignments):
        if name in options or name in inspect.signature(function).parameters.keys() - {
            "gamma",
            "step",
            "method",
            "asymmetry",
        }:
            raise InputError(f"{name} is not a parameter for --set; see this command's --help")
        settings[name] = value
    return settings | {name: value for name, value in options.items() if value not in (None, ())}


def together(*options: Callable[..., Any]) -> Callable[..., Any]:
    return lambda command: reduce(lambda result, option: option(result), reversed(options), command)


set_option = click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="A parameter from `neurorl list`. Repeatable."
)
out_file = click.option(
    "--out", type=Path, metavar="FILE", help=".nc for the whole result, .csv for a table, .nwb for spikes."
)
agents_option = click.option("--agents", type=int, help="Number of independent agents.")
length_options = together(
    click.option("--steps", type=int, help="Steps for each agent (default: the task's own)."),
    click.option("--episodes", type=int, help="Episodes for each agent, in place of --steps."),
)
workers_option = click.option(
    "--workers",
    type=parse_workers,
    metavar="N",
    help="Cores (default: all), or a Dask scheduler's address. Never changes a result.",
)
seed_and_workers = together(click.option("--seed", type=int, help="Random seed (default: 0)."), workers_option)
record_options = together(
    click.option("--record", multiple=True, help="spikes, rates, dopamine, eligibility or weights. Repeatable."),
    click.option("--record-agent", "record_agents", type=int, multiple=True, help="Whom to record (default: 0)."),
)
circuit_options = together(
    click.option("--part", "parts", multiple=True, callback=parse_parts, metavar="FILE.py:NAME", help="Repeatable."),
    click.option(
        "--intervene",
        "interventions",
        multiple=True,
        callback=parse_interventions,
        help="Such as 'stimulate dopamine at=reward phase=2' or 'lesion pallidum'. Repeatable.",
    ),
)
network_options = together(record_options, circuit_options)


def check_out(out: Path | None, record: tuple[str, ...] = ()) -> None:
    from neurorl.results import check_result_path

    if out:
        check_result_path(out)
    suffix = out.suffix.lower() if out else ""
    if record and suffix not in (".nc", ".nwb"):
        raise InputError("--record needs --out FILE.nc: a .csv cannot hold recordings")
    if suffix == ".nwb" and set(record) != {"spikes"}:
        raise InputError("an .nwb file holds a run's spikes and no other recording: give --record spikes")
