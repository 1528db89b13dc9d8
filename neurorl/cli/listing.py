"""`neurorl list`."""

import inspect

import click


@click.command("list")
def list_() -> None:
    """Show tasks, models and their parameters."""
    from neurorl.circuits.anatomy import CIRCUIT
    from neurorl.parameters import LEARNING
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
    for title, kind in (("Parameters of learning", LEARNING), ("Parameters of the networks", CIRCUIT)):
        sections[title] = [(f"{name}={p.default}", p.meaning) for name, p in kind.items()]
    page = click.HelpFormatter(max_width=110)
    for title, rows in sections.items():
        with page.section(title):
            page.write_dl(rows)
    click.echo(page.getvalue(), nl=False)
