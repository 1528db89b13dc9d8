"""Shared by the benchmarks."""

import time


def best_seconds(work, repeats=3):
    """The fastest of a few runs, after one that fills the caches."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
