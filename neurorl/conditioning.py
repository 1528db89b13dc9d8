"""`condition`: any model of prediction on any conditioning design."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from neurorl import checks
from neurorl.circuits.anatomy import CRITIC, Circuit
from neurorl.circuits.follower import follow_script
from neurorl.circuits.interventions import Intervention, interventions_text, lasting_inputs, pulse_columns
from neurorl.circuits.parts import Part
from neurorl.circuits.recording import Recording
from neurorl.errors import InputError
from neurorl.labelling import labelled, provenance, require_finite
from neurorl.parameters import DEFAULT_AGENTS, KALMAN, LEARNING, Learning, Parameter, Run, take
from neurorl.recipes import takes_recipes
from neurorl.spreading import Workers
from neurorl.tabular.linear import Learned, kalman, linear_td
from neurorl.tasks.codes import CODES
from neurorl.tasks.designs import Design, parse_design
from neurorl.tasks.script import Session, draw_session, untimed

TIMED = {
    **{name: LEARNING[name] for name in ("alpha", "gamma", "lam", "q0")},
    "code": Parameter("serial", "features of a timed cue: serial, presence or microstimulus", options=CODES),
    "iti": Parameter(1, "blank steps before each trial (default 0 if no trial is timed)", 0, 1000),
}
# A volley of twenty spikes is too coarse for graded features.
NETWORK = TIMED | {"code": TIMED["code"]._replace(options=("serial", "presence"))} | CRITIC
MODELS = {
    "rescorla-wagner": {name: LEARNING[name] for name in ("alpha", "q0")},
    "td": TIMED,
    "kalman": KALMAN,
    "rate": NETWORK,
    "spiking": NETWORK,
}
SALIENCE = Parameter(1.0, "scales the learning rate of one cue, as salience_A", 0, 100)


@takes_recipes()
def condition(
    design: str,
    model: str = "rescorla-wagner",
    *,
    agents: int = DEFAULT_AGENTS,
    seed: int = 0,
    workers: Workers = None,
    asymmetry: float | Sequence[float] | None = None,
    interventions: Sequence[Intervention] = (),
    parts: Sequence[Part] = (),
    record: Sequence[str] = (),
    record_agents: Sequence[int] = (0,),
    progress: bool | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Take agents through a design such as "60 A+; 60 AB+", and return every cue's strength after every trial.

    For one seed, an agent meets the same trials and rewards whatever the model. With `asymmetry`, each agent
    becomes a row for each channel, which scales positive errors by 2 asymmetry and negative ones by the rest of 2.
    """
    parsed, network = parse_design(design), checks.one_of("model for a design", model, MODELS) in ("rate", "spiking")
    if not network and (interventions or parts or np.size(record)):
        raise InputError(f"interventions, parts and recordings apply to the rate and spiking models, not to {model}")
    used = _settings(parsed, model, settings)
    Run(agents, 1, None, seed, workers)
    if asymmetry is not None and model == "kalman":
        raise InputError("kalman takes no asymmetry")
    taus = np.array(
        [checks.number("asymmetry", x, 0, 1) for x in np.ravel(0.5 if asymmetry is None else asymmetry).tolist()]
    )
    salience = {cue: used[f"salience_{cue}"] for cue in parsed.cues}
    shown = parsed if "code" in used else untimed(parsed)
    session = draw_session(
        shown, agents, seed, used.get("code", "presence"), used.get("iti", 0), salience, 2 * taus - 1
    )
    script, readout, agents = session.script, session.cue_features, agents * len(taus)
    initial = np.full((agents, len(session.feature_names)), used["q0"], float)
    size = 16.0 * agents * (session.trial_type.shape[1] * len(readout) + readout.shape[1])
    checks.fits_in_memory("the strengths", size, "use fewer agents or trials")
    learning = Learning.of(used)
    attributes = provenance("conditioning", design, {}, model=model, seed=seed, **used)

    variables: dict[str, Any] = {}
    if network:
        learned, variables, facts = follow_script(
            model, script, initial, readout, learning, Circuit.of(used),
            Run(agents, script.state.shape[1], None, seed, workers, progress),
            Recording.checked(record, record_agents, model, agents),
            lasting_inputs(interventions, scripted=True), pulse_columns(interventions, session), parts,
        )  # fmt: skip
        attributes |= facts | {"interventions": interventions_text(interventions)}
    elif model == "kalman":
        learned = kalman(script, initial, readout, used["prior_variance"], used["diffusion"], used["noise_variance"])
    else:
        learned = linear_td(script, initial, readout, learning.alpha, learning.gamma, learning.lam)
    require_finite(learned.weights)
    if asymmetry is not None:
        variables["asymmetry"] = ("agent", np.resize(taus, agents))
        attributes["channels"] = str(taus.tolist())
    return labelled(_variables(session, learned) | variables, attributes)


def _settings(design: Design, model: str, settings: dict[str, Any]) -> dict[str, Any]:
    parameters = MODELS[model] | {f"salience_{cue}": SALIENCE for cue in design.cues}
    for name in settings:
        checks.one_of(f"parameter of {model}", name, parameters)
    return take(parameters, {"iti": int(design.timed)} | settings)


def _variables(session: Session, learned: Learned) -> dict[str, Any]:
    script, types = session.script, session.design.types
    steps = {
        "episode": session.trial,
        "moment": session.moment,
        "state": script.state,
        "action": np.zeros_like(script.state),
        "reward": script.reward,
        "next_state": script.next_state,
        "terminal": script.terminal,
        "value": learned.value,
        "delta": learned.delta,
    }
    return {
        "strength": (("agent", "trial", "cue"), learned.readings),
        "trial_type": (("agent", "trial"), session.trial_type),
        "phase": ("trial", np.array([kind.phase for kind in types])[session.trial_type[0]]),
        "label": ("type", [kind.label for kind in types]),
        **{name: (("agent", "step"), array) for name, array in steps.items()},
        "features": (("s", "feature"), script.features),
        "critic_weights": (("agent", "feature"), learned.weights),
        "trial": ("trial", 1 + np.arange(session.trial_type.shape[1])),
        "cue": ("cue", np.array(session.design.cues, str)),
        "feature": ("feature", np.array(session.feature_names, str)),
    }
