"""Writes equations.md from the circuit's own source and wiring: python docs/make_equations.py"""

from dataclasses import asdict
from pathlib import Path
from textwrap import dedent

import brian2

from neurorl.circuits import actor, cells, cortex, critic, dopamine, network, pathways, plasticity, population
from neurorl.circuits.parts import Teaching
from neurorl.circuits.runner import Setup

NODES = {
    "world": "task", "cortex": "cortex", "value": "value neurons", "critic": "value neurons", "pallidum": "pallidum",
    "delay": "delay line", "dopamine": "dopamine neurons", "actor": "action populations",
}  # fmt: skip
SIGNALS = {"shown", "reward", "output", "vote"}
SECTIONS = {
    "Cortex": [cortex.EQUATIONS, "# on a spike", cortex.STATE_SPIKE],
    "A spiking cell": [
        cells.LEAKY.equations,
        f"drive = {population.RECEIVED}",
        f"# when {cells.LEAKY.threshold}",
        cells.LEAKY.reset,
    ],
    "A rate unit": [population.RATE_CELL],
    "Each population's interneuron": [
        population.INTERNEURON,
        population.RESCALING,
        "# on a spike",
        population.ON_SPIKE,
    ],
    "Value neurons": [critic.VALUE, "# on a cortical spike", critic.FEEDFORWARD, critic.TRANSMIT],
    "Pallidum": [critic.PALLIDUM],
    "Dopamine neurons": [dopamine.INPUTS, Teaching().equations],
    "Action cells": [actor.CELL, actor.SPIKING_CELL, "# when reserve < 0", f"reserve += {actor.EXPONENTIAL}"],
    "Each action's interneuron": [actor.CHANNEL, actor.INHIBIT, actor.SHARE],
    "Plasticity": [plasticity.SITE.format(stored=""), plasticity.THREE_FACTORS.format(x="x_pre", changed="change")],
    "Go and NoGo pathways": [pathways.OUTPUT, "# as each cycle closes", pathways.PROPORTIONAL],
}


def edges():
    """Synapses, and the signals that one part reads from another, in a network that is really built."""
    brian2.prefs.codegen.target = "numpy"
    found = {}
    for part in network.build(asdict(Setup.of("bandit", {}).sizes("spiking", []))).network.objects:
        if isinstance(part, brian2.Synapses):
            found[part.source.name, part.target.name] = "plastic" if "w" in part.variables else "winner"
        elif isinstance(part, brian2.NeuronGroup):
            read = (part.variables[name] for name in part.equations.parameter_names)
            found |= {
                (v.owner.name, part.name): "teaches" if "sites" in part.name else "" for v in read if v.name in SIGNALS
            }
    pairs = {}
    for (source, target), label in sorted(found.items()):
        ends = tuple(NODES.get(name.split("_")[0]) for name in (source, target))
        if all(ends) and ends[0] != ends[1]:
            pairs.setdefault(ends, label)
    return pairs


def page():
    lines = [
        "# Equations",
        "",
        "Made from the source by `docs/make_equations.py`. [The circuit](circuit.md) explains them.",
    ]
    lines += ["", "```mermaid", "flowchart LR"]
    for (source, target), label in sorted(edges().items()):
        lines.append(f"  {source.split()[0]}[{source}] -->{f'|{label}|' * bool(label)} {target.split()[0]}[{target}]")
    lines += ["```", "", "The notation is Brian2's. Declarations of variables are left out."]
    for title, blocks in SECTIONS.items():
        text = "\n".join(map(dedent, blocks)).replace("{", "").replace("}", "")
        kept = [line.rstrip() for line in text.splitlines() if "=" in line.split("#")[0] or line.startswith("#")]
        lines += ["", f"## {title}", "", "```text", *kept, "```"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("equations.md").write_text(page())
