"""`neurorl list`."""

import inspect
from dataclasses import fields

import click


@click.command("list")
def list_() -> None:
    """Show tasks, models and their parameters."""
    from neurorl.circuits.anatomy import Circuit
    from neurorl.parameters import Learning
    from neurorl.simulation import MODELS
    from neurorl.tasks.catalogue import TASKS, defaults
    from neurorl.tasks.grids import from_map
    from neurorl.tasks.mdps import from_npz

    builders = TASKS.copy()
    builders |= {"FILE.txt": from_map, "FILE.npz": from_npz}
    tasks = [
        (name, f"{inspect.getdoc(build)} Set: " + ", ".join(f"{k}={v}" for k, v in defaults(build).items()))
        for name, build in builders.items()
    ]
    tasks.append(("gym:ID", "FrozenLake, CliffWalking or Taxi. Set: time_limit, and its own options."))
    sections = {"Tasks": tasks, "Models": list(MODELS.items())}
    for title, kind in (("Parameters of learning", Learning), ("Parameters of the networks", Circuit)):
        sections[title] = [(f"{f.name}={f.default}", f.metadata["meaning"]) for f in fields(kind)]
    page = click.HelpFormatter(max_width=110)
    for title, rows in sections.items():
        with page.section(title):
            page.write_dl(rows)
    click.echo(page.getvalue(), nl=False)
