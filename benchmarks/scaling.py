"""Whole commands, start-up included: time, and the peak memory of the command with all of its children."""

import os
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor

from timing import measure

SPIKING = "run gridworld --model spiking"
LINES = [
    "--help",
    "solve gridworld --set size=100 --set gamma=0.99",
    "solve random-mdp --set states=10000 --set gamma=0.99 --set method=policy-iteration",
    "run gridworld",
    "run testbed --model sample-average --agents 2000",
    "condition '60 A+; 60 AB+'",
    "condition '60 A+; 60 AB+' --model spiking",
    "sweep gridworld --vary alpha=0.1,0.2,0.4,0.8 --vary alpha_actor=0.5,1,2,4",
    "recover",
    f"{SPIKING} --agents 8 --steps 1",
    f"{SPIKING} --steps 2500",
    f"{SPIKING} --steps 2500 --workers 1",
    f"{SPIKING} --steps 2500 --agents 160",
    f"{SPIKING} --steps 25000",
    f"{SPIKING} --steps 2500 --set size=20",
    "compare gridworld",
]


def command(line, **options):
    return measure(["-m", "neurorl", *shlex.split(line)], **options)[:2]


def report(label, seconds, megabytes):
    print(f"{seconds:6.2f} s {megabytes:5.0f} MB  {label}", flush=True)


for line in LINES:
    report(f"neurorl {line}", *min(command(line) for _ in range(1 if "25000" in line or "160" in line else 2)))
with ThreadPoolExecutor() as pool:
    report("two independent runs of 8 agents, at once", *max(pool.map(command, [f"{SPIKING} --agents 8"] * 2)))
for line in (f"{SPIKING} --agents 8 --steps 1", "compare gridworld"):
    with tempfile.TemporaryDirectory() as empty:
        cold = os.environ | {"NEURORL_CACHE": empty, "NUMBA_CACHE_DIR": empty}
        report(f"neurorl {line}, from empty caches", *command(line, env=cold))
