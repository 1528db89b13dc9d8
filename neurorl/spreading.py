"""Spreading independent pieces of work over local cores, or over a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from numbers import Real
from typing import Any, TypeAlias, TypeVar

from neurorl import checks
from neurorl.errors import InputError

Workers: TypeAlias = Any  # a number of cores, None for all, a Dask client, or the address of its scheduler
Item = TypeVar("Item")
Answer = TypeVar("Answer")


def checked_workers(workers: Workers) -> Workers:
    """A number of cores, or a cluster."""
    if workers is None:
        return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    if isinstance(workers, Real):
        return checks.integer("workers", workers, 1, 4096)
    if not (hasattr(workers, "scheduler_info") or (isinstance(workers, str) and ":" in workers)):
        raise InputError(
            f"workers must be a number, a Dask client or an address as in tcp://host:8786, not {workers!r}"
        )
    checks.installed("a cluster", "distributed", "cluster")
    return workers


def spread(work: Callable[[Item], Answer], items: Sequence[Item], workers: Workers) -> Iterator[Answer]:
    """The answers, in order. On a cluster, Dask repeats whatever a lost worker was doing."""
    with ExitStack() as stack:
        if isinstance(workers, int):
            yield from stack.enter_context(ThreadPoolExecutor(workers)).map(work, items)
            return
        client = stack.enter_context(_connect(workers)) if isinstance(workers, str) else workers
        # Wrapped, so that Dask sends the work once, and does not look for tasks of its own inside.
        shared = client.submit(partial(partial, work), pure=False)
        futures = [client.submit(partial(_apply, item), shared, pure=False) for item in items][::-1]
        stack.callback(lambda: client.cancel(futures))
        while futures:
            yield futures.pop().result()


def _apply(item: Any, work: Callable[[Any], Any]) -> Any:
    return work(item)


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        return Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
