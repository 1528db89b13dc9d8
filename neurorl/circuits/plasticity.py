"""The three-factor rule of every synapse from cortex to striatum.

    de/dt = -fade(t) e + tagging(t) x post / tag_time
    dchange/dt = eta e (dopamine - baseline)

x is the presynaptic tag and post the postsynaptic factor. Eligibility fades early in each cycle and
then holds while the error arrives. The change joins the weight when the cycle closes.

STEPWISE is those equations as they stand. CYCLEWISE gives the same numbers with one visit a cycle to
the synapses of recently active cells. The equations are linear, x is constant during tagging, and all
else is shared by the synapses onto one population (a site). So within a cycle

    e(t) = e(0) kept(t) + x tagged(t)        change(t) = e(0) old_change(t) + x new_change(t)

where the four functions of time are integrated once for each site.
"""

from typing import NamedTuple

from brian2 import NeuronGroup, Synapses

from neurorl.circuits.parts import Plasticity
from neurorl.circuits.wiring import Wiring, link, schedule

SITE = """
fade = fading*(fresh*forgetting + (1 - fresh)*discounting) : Hz {stored}
tag = tagging*post/tag_time : Hz {stored}
teaching = plastic*eta*(dopamine - baseline) : Hz {stored}
eta : 1 (shared)
discounting : Hz (shared)
forgetting : Hz (shared)
fresh : 1 (linked)
plastic : 1 (linked)  # 0 on probe trials
dopamine : Hz (linked)
baseline : Hz (linked)
"""


THREE_FACTORS = """
deligibility/dt = -fade*eligibility + tag*{x} : 1 (clock-driven)
d{changed}/dt = teaching*eligibility : 1 (clock-driven)
"""
FROM_SITE = "fade : Hz (linked)\ntag : Hz (linked)\nteaching : Hz (linked)\n"
ADDITIVE = "w += {change}"


class Evaluation(NamedTuple):
    site: str
    synapse: str
    shared: tuple[str, ...]  # what a synapse reads from its site
    change: str  # of the weight in a cycle
    restart: str


STEPWISE = Evaluation(
    site=SITE.format(stored="(constant over dt)"),
    synapse="w : 1" + THREE_FACTORS.format(x="x_pre", changed="change") + FROM_SITE,
    shared=("fade", "tag", "teaching"),
    change="change",
    restart="change = 0",
)

CYCLEWISE = Evaluation(
    site=SITE.format(stored="")
    + """
    dkept/dt = -fade*kept : 1
    dtagged/dt = -fade*tagged + tag : 1
    dold_change/dt = teaching*kept : 1
    dnew_change/dt = teaching*tagged : 1
    """,
    synapse="""
    w : 1
    eligibility : 1
    kept : 1 (linked)
    tagged : 1 (linked)
    old_change : 1 (linked)
    new_change : 1 (linked)
    """,
    shared=("kept", "tagged", "old_change", "new_change"),
    change="eligibility*old_change + x_pre*new_change",
    restart="eligibility = eligibility*kept + x_pre*tagged",
)
RESTART = """
kept += closing*(1 - kept)
tagged *= 1 - closing
old_change *= 1 - closing
new_change *= 1 - closing
"""


def add_plastic_synapses(
    net: Wiring,
    name: str,
    cells: NeuronGroup,
    populations: int,
    post: str,
    model: str,
    transmit: str,
    update: str = ADDITIVE,
) -> Synapses:
    """Connect each agent's cortex to all of its `cells`, which form `populations` sites.

    `post` defines a site's postsynaptic factor, and `transmit` what a spike does with the weight `w`.
    """
    rule, spikes = STEPWISE if net.sizes.plasticity == "stepwise" else CYCLEWISE, {}
    if isinstance(own := net.parts.get(name), Plasticity):
        rule = STEPWISE._replace(synapse=f"{own.equations}\n{FROM_SITE}", change="0", restart="")
        transmit, spikes = f"{transmit}\n{own.on_pre}", {"post": own.on_post} if own.on_post else {}
    sites = net.group(f"{name}_sites", populations, f"{rule.site}\n{post}", order=-1)
    link(sites, net["world"], "agent", fresh="fresh", plastic="plastic")
    link(sites, net["dopamine_pool"], "agent", dopamine="output")
    link(sites, net["dopamine_pool"], baseline="tonic")
    if rule is CYCLEWISE:
        sites.run_regularly(RESTART, clock=net.bar, when="consolidate", order=2, name=f"{name}_sites_restart")

    synapses = net.synapses(
        f"{name}_synapses",
        net["cortex"],
        cells,
        f"site : integer (constant)\n{rule.synapse}\n{model}",
        {"cells": len(cells) // len(sites)},
        on_pre={"transmit": transmit, "consolidate": f"{update.format(change=rule.change)}\n{rule.restart}"},
        on_post=spikes or None,
        on_event={"transmit": "spike", "consolidate": "eligible", "post": "spike"},
        parts=net.sizes.agents,
    )
    synapses.set_states({"site": "j // cells"})
    link(synapses, sites, "site", **{variable: variable for variable in rule.shared})
    schedule(synapses.consolidate, "consolidate", 1)
    net.needed_while("closing", synapses.consolidate)
    return synapses
