"""What the engine is asked to build, and what a builder hands back."""

import json
import os
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

SEED_VARIABLE = "NEURORL_BLOCK_SEED"
QUESTION = "?"  # begins a line that a network waits to have answered


@dataclass(frozen=True)
class Blueprint:
    """`builder` is "module:function". It is called with `spec`, which holds all that is compiled in."""

    builder: str
    spec: dict[str, Any]
    by_user: bool = False  # it holds a user's equations, so a failure to build it is bad input

    def sources(self) -> list[Path]:
        """The files whose change makes a build stale: the builder's package and the engine."""
        builder, engine = find_spec(self.builder.partition(":")[0]), Path(__file__).parent
        assert builder and builder.origin
        return sorted([*Path(builder.origin).parent.glob("*.py"), *engine.glob("*.py"), *engine.glob("templates/*")])

    def command(self, *arguments: str) -> list[str]:
        return [sys.executable, "-m", "neurorl.engine.child", self.builder, json.dumps(self.spec), *arguments]


@dataclass(frozen=True)
class Assembly:
    """A Brian2 network that runs until it reports a progress of 1 for every agent.

    Inputs and outputs are named "object.variable", and a TimedArray in `tables` is "name.values".
    `gates` pairs Brian2 objects with a variable: while that is 0, the object has no effect and may be skipped.
    """

    network: Any
    tables: list[Any]
    outputs: list[str]
    gates: list[tuple[Any, str]] = field(default_factory=list)

    def variable(self, name: str) -> Any:
        owner, variable = name.split(".")
        return self.network[owner].variables[variable]


def child_environment() -> dict[str, str]:
    """Children run in other folders, and must import the same code as this process."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)}
