"""`neurorl list`."""

import inspect
from collections.abc import Mapping
from typing import Any

import click


@click.command("list")
def list_() -> None:
    """Show tasks, models, figures and their parameters."""
    from neurorl import conditioning
    from neurorl.circuits.anatomy import CIRCUIT
    from neurorl.deep.settings import DEEP
    from neurorl.experiments.gallery import FIGURES, experiment
    from neurorl.parameters import LEARNING
    from neurorl.simulation import DEEP_MODEL, NETWORKS
    from neurorl.tabular.catalogue import LEARNERS
    from neurorl.tasks.catalogue import TASKS, defaults
    from neurorl.tasks.grids import from_map
    from neurorl.tasks.mdps import from_npz

    def described(summary: str | None, values: Mapping[str, Any]) -> str:
        settings = ", ".join(f"{name}={value}" for name, value in values.items())
        return f"{(summary or '').rstrip('.')}. {'Set: ' * bool(settings)}{settings}".lstrip(". ")

    def free(parameters: Mapping[str, Any]) -> dict[str, Any]:
        return {name: p.default for name, p in parameters.items() if not p.pinned}

    builders = TASKS.copy()
    builders |= {"FILE.txt": from_map, "FILE.npz": from_npz}
    models = {
        **{name: (summary, LEARNING | CIRCUIT) for name, summary in NETWORKS.items()},
        **{name: (learner.summary, dict(learner.parameters)) for name, learner in LEARNERS.items()},
        DEEP_MODEL: ("a policy network and a value network", DEEP),
    }
    meanings = {"salience_A": [conditioning.SALIENCE.meaning]}
    for parameters in [*(parameters for _, parameters in models.values()), *conditioning.MODELS.values()]:
        for name, parameter in parameters.items():
            meanings.setdefault(name, []).append(parameter.meaning)
    sections = {
        "Tasks": [(name, described(inspect.getdoc(build), defaults(build))) for name, build in builders.items()]
        + [("gym:ID", "Any environment with discrete actions. Set: time_limit, place_cells, and its own options.")]
        + [("FILE.toml", "An experiment file.")],
        "Models": [(name, described(summary, free(parameters))) for name, (summary, parameters) in models.items()],
        "Models for conditioning designs": [(name, described("", free(p))) for name, p in conditioning.MODELS.items()],
        "Parameters": [(name, ". Or: ".join(dict.fromkeys(texts))) for name, texts in sorted(meanings.items())],
        "Figures": [(name, (experiment(name).__doc__ or "").split("\n")[0]) for name in FIGURES],
    }
    page = click.HelpFormatter(max_width=120)
    for title, rows in sections.items():
        with page.section(title):
            page.write_dl(rows)
    click.echo(page.getvalue(), nl=False)
