"""A rule of your own: the learning rate grows with the size of the error.

neurorl run gambling --model models/own_rule.py:surprise
"""

import neurorl


@neurorl.rule(alpha=(0.2, 0, 1), boost=(0.5, 0, 5))
def surprise(q, p, t):
    delta = t.reward - q[t.state, t.action]
    q[t.state, t.action] += min(1, p.alpha + p.boost * abs(delta)) * delta
    return delta


if __name__ == "__main__":
    result = neurorl.simulate("gambling", surprise, agents=1000)
    print(f"Reward per trial: {float(result.reward.mean()):.3f}")
