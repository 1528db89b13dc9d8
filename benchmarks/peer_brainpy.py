"""The spiking circuit on the gridworld in BrainPy, with all agents as one batch, at the default parameters.

As users write it, every plastic synapse transmits and learns at every time step. With `shortcuts` it has
neurorl's: silent cortical cells are skipped, weights change once a cycle, and the actor rests outside its race.
Times are in ms, and rates in spikes per ms.
"""

import brainpy as bp
import brainpy.math as bm
import jax.numpy as jnp
import numpy as np

import neurorl
from neurorl.circuits import anatomy as c

TASK = neurorl.make_task("gridworld")
ALPHA, ALPHA_ACTOR, GAMMA, ACTIONS, ACTOR_CELLS = 0.2, 1.0, 0.9, 4, 8
GAIN, TONIC, BASELINE = c.RATE_SPAN / 1000, c.LOWEST_RATE / 1000, c.DOPAMINE_RATE / 1000
ERROR_SPIKES = BASELINE * c.LONGEST_PAUSE
CORTEX = TASK.n_states * c.CORTICAL_CELLS


def variables(owner, **values):
    for name, value in values.items():
        setattr(owner, name, bm.Variable(jnp.asarray(value)))


class Population(bp.DynamicalSystem):
    def __init__(self, agents, cells, noise, tau):
        super().__init__()
        self.noise, self.tau = noise, tau
        each, one = np.zeros((agents, cells)), np.zeros(agents)
        variables(self, v=each + np.arange(cells) / cells, background=each, jitter=each, balance=one, output=one)

    def redraw(self):
        """Once a bar, which saves BrainPy a draw for every cell at every step."""
        self.background.value, self.jitter.value = bm.as_jax(bm.random.uniform(-1, 1, (2, *self.v.shape)))

    def update(self, target, own=0.0):
        leak = (self.noise * self.background.value - self.v.value) / c.TAU_MEMBRANE
        v = self.v.value + leak + (target + self.balance.value)[:, None] + own
        self.v.value = v - (v > 1) * (1 + c.RESET_JITTER * self.jitter.value)
        rate = (v > 1).mean(1)
        self.balance.value += (target - rate) / c.TAU_BALANCE
        self.output.value += (rate - self.output.value) / self.tau


class Circuit(bp.DynamicalSystem):
    def __init__(self, agents, shortcuts):
        super().__init__()
        self.shortcuts, self.agents = shortcuts, jnp.arange(agents)
        self.value, self.pallidum = (Population(agents, 32, c.STRIATAL_NOISE, c.TAU_SYNAPSE) for _ in range(2))
        self.dopamine = Population(agents, 64, c.DOPAMINE_NOISE, c.TAU_DOPAMINE)
        one, cells = np.zeros(agents), np.zeros((agents, ACTIONS, ACTOR_CELLS))
        weights = np.zeros((agents, CORTEX, 32 + ACTIONS * ACTOR_CELLS))  # onto value cells, then actor cells
        variables(self, w=weights, cortical=weights[:, 0], line=np.zeros((c.CHOICE, agents)), reward=one, u=cells)
        variables(self, reserve=cells + 1, activity=cells[..., 0], share=cells[..., 0], taught=one)
        variables(self, state=one.astype(int), shown=one.astype(int), age=one.astype(int), ended=one == 0)
        if not shortcuts:
            variables(self, eligibility=weights, change=weights, x=weights[..., 0])

    def rates(self):
        """Each target cell's learning rate times its postsynaptic factor."""
        actor = ALPHA_ACTOR * self.share.value.repeat(ACTOR_CELLS, 1)
        return jnp.concatenate([jnp.full((len(actor), 32), ALPHA), actor], 1)

    def race(self, phase):
        self.u.value += (self.cortical.value[:, 32:].reshape(self.u.shape) - self.u.value) / c.TAU_DENDRITE
        rivals = self.activity.value.sum(1, keepdims=True) - self.activity.value
        potential = self.u.value - c.LATERAL_INHIBITION * rivals[..., None]
        intensity = jnp.exp(potential - potential.max((1, 2), keepdims=True))
        intensity /= intensity.sum((1, 2), keepdims=True)
        urgency = c.URGENCY / 1000 * jnp.clip((phase - c.RACE) / (c.VOLLEY - c.RACE), 0, 1)
        reserve = self.reserve.value - urgency * intensity
        self.reserve.value = jnp.where(reserve < 0, 1.0, reserve)  # the race itself starts from fresh draws
        self.activity.value += (reserve < 0).sum(2) - self.activity.value / c.TAU_LATERAL
        self.share.value = intensity.sum(2)

    def tick(self, phase, choosing):
        since, shown = phase - (0 if choosing else c.CHOICE), self.shown.value
        firing = (since < c.VOLLEY) & (phase % c.BEAT == 0) & (shown >= 0)
        cell = shown * c.CORTICAL_CELLS + phase // c.BEAT % c.CORTICAL_CELLS
        if self.shortcuts:
            received = self.w.value[self.agents, cell] * firing[:, None]
        else:
            spikes = (jnp.arange(CORTEX) == cell[:, None]) * firing[:, None] * 1.0
            received = jnp.einsum("ai,aij->aj", spikes, self.w.value)
        self.cortical.value += (received * c.BEAT - self.cortical.value) / c.TAU_SYNAPSE
        own = GAIN * self.cortical.value[:, :32]
        self.value(TONIC + own.mean(1), own - own.mean(1, keepdims=True))
        rest, now = TONIC + GAMMA * GAIN, self.value.output.value - TONIC
        self.pallidum(rest - GAMMA * now)
        delayed, signal = self.line.value[since % c.CHOICE], jnp.zeros(len(shown))
        if choosing:
            self.line.value = self.line.value.at[since].set(now)
        else:
            compared = (since < c.CHOICE) * (rest - self.pallidum.output.value - delayed) / GAIN
            signal = (since < c.VOLLEY) * self.reward.value + compared
        self.dopamine(BASELINE + ERROR_SPIKES / c.VOLLEY * signal)
        teaching = (self.dopamine.output.value - BASELINE) / ERROR_SPIKES
        if choosing:
            self.race(phase)
        if self.shortcuts:
            self.taught.value += teaching * (not choosing)
            return
        self.x.value += choosing * spikes * c.CORTICAL_CELLS / c.BEATS
        tag = choosing * (phase >= c.TAG) / (c.CHOICE - c.TAG) * self.x.value[..., None] * self.rates()[:, None]
        self.eligibility.value += tag - (phase < c.TAG) * self.eligibility.value / c.TAU_FORGET
        self.change.value += teaching[:, None, None] * self.eligibility.value

    def run_phase(self, start, stop):
        def bar(first):
            for population in (self.value, self.pallidum, self.dopamine):
                population.redraw()
            bm.for_loop(lambda k: self.tick(first + k, start == 0), jnp.arange(c.BAR))

        bm.for_loop(bar, jnp.arange(start, stop, c.BAR))

    def update(self, _):
        starts = bm.as_jax(bm.random.randint(0, TASK.n_states - 1, self.state.shape))
        self.state.value = self.shown.value = state = jnp.where(self.ended.value, starts, self.shown.value)
        self.age.value = (self.age.value + 1) * ~self.ended.value
        self.reserve.value = bm.as_jax(bm.random.exponential(size=self.reserve.shape))
        self.activity.value *= 0
        self.run_phase(0, c.CHOICE)
        after = jnp.asarray(TASK.next_state[0, ..., 0])[state, self.share.value.argmax(1)]
        goal = after == TASK.n_states - 1
        self.reward.value, self.shown.value = 1.0 * goal, jnp.where(goal, -1, after)
        self.ended.value = goal | (self.age.value + 1 == TASK.time_limit)
        self.run_phase(c.CHOICE, c.CYCLE)
        if self.shortcuts:
            cells = state[:, None] * c.CORTICAL_CELLS + jnp.arange(c.CORTICAL_CELLS)
            change = (self.taught.value[:, None] * self.rates())[:, None]
            self.w.value = self.w.value.at[self.agents[:, None], cells].add(change)
            self.taught.value *= 0
        else:
            self.w.value += self.change.value
            self.change.value *= 0
            self.x.value *= 0
        return self.reward.value


def rewards(agents, steps, shortcuts):
    """An array [agent, step]."""
    bm.random.seed(0)
    return np.asarray(bm.for_loop(Circuit(agents, shortcuts).update, jnp.arange(steps))).T
