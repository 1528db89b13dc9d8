"""Checks on what users pass in. Each raises an InputError that names the cause."""

import difflib
import math
from collections.abc import Collection
from contextlib import suppress
from importlib.util import find_spec
from numbers import Integral
from typing import Any

import numpy as np
import psutil

from neurorl.errors import InputError


def from_text(text: str) -> Any:
    """A number, true or false, a comma-separated list of those, or else the text itself."""
    text = text.strip()
    if "," in text:
        return [from_text(item) for item in text.strip("[]()").split(",") if item.strip()]
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def number(name: str, value: Any, low: float = -1e12, high: float = 1e12) -> float:
    finite = isinstance(value, int | float | np.integer | np.floating) and -math.inf < value < math.inf
    if isinstance(value, bool) or not finite:
        raise InputError(f"{name} must be a finite number, not {value!r}")
    if not low <= value <= high:
        raise InputError(f"{name} must be between {low:g} and {high:g}, not {value}")
    return float(value)


def integer(name: str, value: Any, low: int, high: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise InputError(f"{name} must be between {low} and {high:,}, not {value}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def one_of(kind: str, value: Any, known: Collection[Any]) -> Any:
    if isinstance(value, str | int | float) and not isinstance(value, bool) and value in known:
        return value
    known = [str(option) for option in known]
    close = difflib.get_close_matches(str(value).lower(), list(known), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise InputError(f"unknown {kind} {value!r}.{hint} Choose from: {', '.join(known)}")


def installed(what: str, module: str, extra: str) -> None:
    if not find_spec(module):
        raise InputError(f"{what} needs an optional extra: pip install 'neurorl[{extra}]'")


def free_memory() -> int:
    return int(psutil.virtual_memory().available)


def fits_in_memory(what: str, size: float, remedy: str) -> None:
    if size > (free := free_memory()):
        raise InputError(f"{what} would need {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free; {remedy}")
