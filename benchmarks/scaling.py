"""Whole commands, start-up included: time, and the peak memory of the command with all of its children."""

import contextlib
import subprocess
import sys
import tempfile
import time

import psutil

LINES = [
    "--help",
    "solve gridworld",
    "solve gridworld --set size=100 --set gamma=0.99",
    "solve random-mdp --set states=10000 --set gamma=0.99 --set method=policy-iteration",
    "run gridworld",
    "run testbed --model sample-average --agents 2000",
    "run gridworld --model spiking --agents 8 --steps 1",
    "run gridworld --model spiking --agents 16 --steps 500",
    "run gridworld --model spiking --agents 16 --steps 500 --workers 1",
    "run gridworld --model spiking --agents 160 --steps 500",
    "run gridworld --model spiking --agents 16 --steps 5000",
    "run gridworld --model spiking --agents 16 --steps 500 --set size=20",
    "compare gridworld",
]


def measure(line):
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.perf_counter(), 0
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = psutil.Popen([sys.executable, "-m", "neurorl", *line.split()], cwd=folder, **quiet)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
            time.sleep(0.05)
        if process.returncode:
            raise SystemExit(f"failed: neurorl {line}")
        return time.perf_counter() - start, peak


for line in LINES:
    seconds, peak = min(measure(line) for _ in range(2))  # the first may have to compile
    print(f"{seconds:6.2f} s {peak / 1e6:5.0f} MB  neurorl {line}", flush=True)
