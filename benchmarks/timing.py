"""Shared by the benchmarks."""

import contextlib
import subprocess
import sys
import tempfile
import time

import psutil


def best_seconds(work, repeats=3):
    """The fastest of a few runs, after one that fills the caches."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(arguments, **options):
    """Run Python in an empty folder. Returns seconds, the peak MB of it and its children, and what it printed."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=output, stderr=output, **options)
        while True:
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(process.pid)
                peak = max(peak, sum(p.memory_info().rss for p in [root, *root.children(recursive=True)]))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
                break
        seconds = time.perf_counter() - start
        output.seek(0)
        if process.returncode:
            raise SystemExit(f"failed: {' '.join(arguments)}\n{output.read()}")
        return seconds, peak / 1e6, output.read()
