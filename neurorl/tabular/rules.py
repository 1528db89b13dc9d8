"""Learning rules as small pure functions."""

from neurorl.tabular.compiling import compiled


@compiled
def td_error(value: float, reward: float, next_value: float, gamma: float, terminal: bool) -> float:
    """delta = r + gamma V(s') - V(s). Only termination stops bootstrapping; a time-out does not."""
    return reward + (0.0 if terminal else gamma * next_value) - value


@compiled
def rescaled(delta: float, burst_gain: float, dip_gain: float) -> float:
    """With gains of 2 tau and 2 (1 - tau), a value settles at the expectile tau of its targets."""
    return delta * (burst_gain if delta > 0 else dip_gain)


@compiled
def actor_share(chosen: bool, pi: float, rule: float) -> float:
    """An action's share of the update: chosen (plain), chosen (1 - pi) (credit) or chosen - pi (gradient)."""
    return chosen - pi * (rule == 2 or (rule == 1 and chosen))


@compiled
def kalman_gain(covariance: float, variance: float, noise: float) -> float:
    """The learning rate of a quantity with this covariance with a prediction of this variance."""
    return covariance / (variance + noise)
