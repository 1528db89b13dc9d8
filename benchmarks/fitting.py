"""Rescorla-Wagner fits against cpm-toolbox with Numba and ten starts, on one core, and then at scale."""

import time
import warnings

import numpy as np
import pandas as pd
from cpm.applications.reinforcement_learning import RLRW
from cpm.optimisation import FminBound, minimise
from timing import best_seconds

import neurorl

SUBJECTS = 40
warnings.simplefilter("ignore")
rng = np.random.default_rng(0)
runs = [
    neurorl.simulate("gambling", "rescorla-wagner", agents=1, alpha=a, beta=b, q0=0.5, seed=k)
    for k, (a, b) in enumerate(rng.uniform([0.02, 0.5], [1, 12], (SUBJECTS, 2)))
]
tables = [neurorl.to_table(run).assign(agent=k) for k, run in enumerate(runs)]
theirs = [
    {"ppt": k, "arm_left": np.ones(135, int), "arm_right": np.full(135, 2), "reward_left": t.reward.values}
    | {"reward_right": t.reward.values, "response": t.action.values, "observed": t.action.values}
    for k, t in enumerate(tables)
]
nll = {}


def peer():
    model = RLRW(data=theirs[0], dimensions=2, parameters_settings=[[0.5, 0, 1], [5, 0, 100]])
    search = FminBound(
        model, theirs, number_of_starts=10, minimisation=minimise.LogLikelihood.bernoulli, ppt_identifier="ppt",
        approx_grad=True, hessian="finite_differences",
    )  # fmt: skip
    search.optimise()
    nll["cpm-toolbox"] = np.array([fit["fun"] for fit in search.fit])


def ours():
    nll["neurorl"] = neurorl.fit(table, q0=0.5, workers=1, progress=False).nll.values[0]


table = pd.concat(tables)
seconds = {"cpm-toolbox": best_seconds(peer, 2), "neurorl": best_seconds(ours)}
for name, spent in seconds.items():
    misses = (nll[name] > np.minimum(*nll.values()) + 0.001).sum()
    print(f"{name}: {1000 * spent / SUBJECTS:.1f} ms a subject; {misses} of {SUBJECTS} fits are worse than the other's")
print(f"ratio {seconds['cpm-toolbox'] / seconds['neurorl']:.1f}")

for agents in (100, 1000):
    run = neurorl.simulate("gambling", "rescorla-wagner", agents=agents, steps=1000)
    start = time.perf_counter()
    neurorl.fit(run)
    print(f"{agents:,} subjects x 1,000 trials, all cores: {time.perf_counter() - start:.1f} s")
