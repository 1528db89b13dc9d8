"""Experience drawn in advance, for when actions change nothing. Every model can follow the same script."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurorl import checks
from neurorl.experience import check_room
from neurorl.tasks.codes import encode
from neurorl.tasks.designs import Design, TrialType


@dataclass(frozen=True)
class Script:
    features: np.ndarray  # [s, feature]; a terminal state has none
    salience: np.ndarray  # [feature]; scales its learning rate
    skew: np.ndarray  # [agent]; positive errors are scaled by 1 + skew, and negative ones by 1 - skew
    # The rest are [agent, step].
    state: np.ndarray
    reward: np.ndarray
    next_state: np.ndarray
    terminal: np.ndarray
    plastic: np.ndarray


@dataclass(frozen=True)
class Session:
    """A design, shuffled for each agent. State 0 is blank; the others are the moments of each trial type."""

    design: Design
    script: Script
    feature_names: list[str]
    cue_features: np.ndarray  # [cue, feature]: the cue alone, at its onset
    trial_type: np.ndarray  # [agent, trial]
    trial: np.ndarray  # [agent, step], from 0
    moment: np.ndarray  # [agent, step]: the time in the trial at which the step ends

    def of_steps(self, values: list) -> np.ndarray:
        """Spread a value for each trial type over [agent, step]."""
        return np.array(values)[np.take_along_axis(self.trial_type, self.trial, 1)]


def untimed(design: Design) -> Design:
    """Each trial as one compound and its outcome, for models that know no time."""
    types = (replace(kind, cues=dict.fromkeys(kind.cues, (0, 1)), reward_time=1) for kind in design.types)
    return replace(design, types=tuple(types))


def draw_session(
    design: Design, agents: int, seed: int, code: str, iti: int, salience: dict[str, float], skews: Any = (0.0,)
) -> Session:
    """An agent's order of trials and its rewards depend on the seed and its number, never on the model.

    Each agent is repeated once for each of the `skews`.
    """
    types = design.types
    counts, durations = np.array([[kind.count, kind.duration] for kind in types]).T
    check_room(agents * len(skews), int(counts @ (durations + iti)), copies=4)
    listed = np.repeat(np.arange(len(types)), counts)
    shuffle, luck = np.random.default_rng(seed).random((agents, 2, len(listed))).repeat(len(skews), 0).swapaxes(0, 1)
    trial_type = listed[np.argsort(np.array([kind.phase for kind in types])[listed] + shuffle, axis=1)]

    lengths = (durations + iti)[trial_type]
    trial = np.repeat(np.tile(np.arange(len(listed)), len(luck)), lengths.ravel()).reshape(len(luck), -1)
    time = np.arange(trial.shape[1]) - np.take_along_axis(lengths.cumsum(1) - lengths, trial, 1) - iti
    kind = np.take_along_axis(trial_type, trial, 1)
    reward, chance, due, probe = np.array([[t.reward, t.chance, t.reward_time, t.probe] for t in types]).T
    first, terminal = (1 + durations.cumsum() - durations)[kind], time + 1 == durations[kind]

    features, names, cue_features = _features(types, design.cues, code)
    script = Script(
        features,
        np.array([salience[name[0]] for name in names]),
        np.tile(skews, agents),
        state=np.where(time < 0, 0, first + time),
        reward=reward[kind] * (time + 1 == due[kind]) * (np.take_along_axis(luck, trial, 1) < chance[kind]) + 0.0,
        next_state=np.where(terminal | (time + 1 < 0), 0, first + time + 1),
        terminal=terminal,
        plastic=probe[kind] == 0,
    )
    return Session(design, script, names, cue_features, trial_type, trial, time + 1)


def _features(types: tuple[TrialType, ...], cues: list[str], code: str) -> tuple[np.ndarray, list[str], np.ndarray]:
    n_states = 1 + sum(kind.duration for kind in types)
    columns, names, at_onset = [np.zeros((n_states, 0))], [], []
    for cue in cues:
        spans = [kind.cues.get(cue, (kind.duration, kind.duration)) for kind in types]
        longest = max(offset - onset for onset, offset in spans)
        checks.fits_in_memory("the design's features", 32.0 * n_states * longest * len(cues), "use shorter trials")
        elapsed = np.concatenate([[-1], *(np.arange(t.duration) - on for t, (on, _) in zip(types, spans, strict=True))])
        lasts = np.repeat([0, *(offset - onset for onset, offset in spans)], [1, *(t.duration for t in types)])
        columns.append(encode(code, longest, elapsed, (elapsed >= 0) & (elapsed < lasts)))
        names += [f"{cue}{k}" for k in range(columns[-1].shape[1])]
        at_onset.append(columns[-1][np.argmax(elapsed == 0)])
    owner = np.array([[name[0] == cue for name in names] for cue in cues]).reshape(len(cues), len(names))
    return np.hstack(columns), names, owner * np.concatenate([[], *at_onset])
