"""A teaching signal of your own: dopamine that reports reward, not the TD error.

Only the last step before the goal is then reinforced, so the networks learn far less than the algorithm.
Values grow without bound, as nothing subtracts them, and the table reports them out of range.

neurorl compare gridworld --part models/raw_reward.py:raw_reward
"""

import neurorl

raw_reward = neurorl.Teaching("signal = outcome : 1")

if __name__ == "__main__":
    print(neurorl.compare("gridworld", parts=[raw_reward], agents=16))
