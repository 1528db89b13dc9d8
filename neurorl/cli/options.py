"""Options that several commands share."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from neurorl.errors import InputError


def parse_value(text: str) -> Any:
    """A number, true or false, a comma-separated list of those, or else the text itself."""
    text = text.strip()
    if "," in text:
        return [parse_value(item) for item in text.strip("[]()").split(",") if item.strip()]
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def arguments(function: Callable[..., Any], assignments: tuple[str, ...], **options: Any) -> dict[str, Any]:
    """The keyword arguments that --set and the options given make for `function`."""
    settings: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals or not name or not value:
            raise InputError(f"--set needs NAME=VALUE, not {assignment!r}")
        if name in options or name in inspect.signature(function).parameters.keys() - {"gamma", "step"}:
            raise InputError(f"{name} is not a parameter for --set; see this command's --help")
        settings[name] = parse_value(value)
    return settings | {name: value for name, value in options.items() if value not in (None, ())}


set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="A parameter from `neurorl list`. Repeatable.",
)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        set_option,
        click.option("--workers", type=int, help="Cores to use (default: all). Never changes a result."),
        click.option("--seed", type=int, help="Random seed (default: 0)."),
        click.option("--episodes", type=int, help="Episodes for each agent, in place of --steps."),
        click.option("--steps", type=int, help="Steps for each agent (default: the task's own)."),
        click.option("--agents", type=int, help="Number of independent agents."),
    ):
        command = option(command)
    return command
