"""Compiling a loop together with one learner's functions."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

from numba import njit

from neurorl.tabular.learner import Learner

Function = TypeVar("Function", bound=Callable[..., Any])
# Without Numba's runtime nothing can be allocated, and no reference is counted: that doubles the speed.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "nogil": True}


def compiled(function: Function) -> Function:
    """For a function that rules call. It also still runs from Python."""
    return njit(forceinline=True, **OPTIONS)(function)


@cache
def specialised(loop: Callable[..., Any], learner: Learner) -> Callable[..., Any]:
    """A copy of `loop` in which START, POLICY, VALUE, LEARN and LOOKS_AHEAD are the learner's.

    Numba cannot cache a function that takes functions as arguments, but it can cache this copy, under
    a name that changes with the source. Users' rules may depend on anything and may allocate, so they
    are not cached and keep Numba's runtime.
    """
    functions = {name.upper(): getattr(learner, name) for name in ("start", "policy", "value", "learn")}
    options: dict[str, Any] = OPTIONS | {"_nrt": not learner.built_in}
    parts = {name: njit(forceinline=True, **options)(function) for name, function in functions.items()}
    copy = FunctionType(loop.__code__, loop.__globals__ | parts | {"LOOKS_AHEAD": learner.looks_ahead}, loop.__name__)
    copy.__qualname__ = f"{loop.__name__}_{learner.policy.__name__}_{learner.learn.__name__}_{_source_digest()}"
    return njit(cache=learner.built_in, **options)(copy)


@cache
def _source_digest() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:8]
