"""Telling arms from the codes for a missed trial, and offered pairs from their positions."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from natsort import realsorted

from neurorl.behaviour.cells import NUMBER, each, label
from neurorl.errors import InputError
from neurorl.tasks.bandits import MAX_ARMS

MISSED = {"", "miss", "missed", "missing", "timeout", "no response", "noresponse", "no_response", "too slow", "late"}
NINES = (9, 99, 999, 9999)
# Beside 1 and 2, a 0 that is rarer than this may be a miss, and one that is commoner than that may be an arm.
RARE, COMMON = 0.1, 0.4


def find_arms(trials: pd.DataFrame, column: str = "choice", given: Sequence[Any] | None = None) -> list[str]:
    """The labels that are arms. Every other label marks a missed trial."""
    used = set(trials[column].unique())
    if given is not None:
        arms = list(dict.fromkeys(map(label, given)))
        if not used & set(arms):
            raise InputError(f"no choice is one of the arms {', '.join(arms)}")
        return arms
    used -= MISSED
    if len(used) > MAX_ARMS:
        raise InputError(f"the {column} column has {len(used):,} different values; the limit is {MAX_ARMS:,} arms")
    numbers = {float(text) for text in used if NUMBER.fullmatch(text)}
    codes = {x for x in numbers if x < 0 or (x in NINES and not any(0 < abs(x - other) < 4 for other in numbers))}
    if len(numbers) < len(used):  # beside words, 0 is a code too
        codes |= numbers & {0}
    elif numbers == {-1, 1} or (numbers == {-1, 0, 1} and _unpaid(trials, column, "0") > _unpaid(trials, column, "-1")):
        codes = numbers & {0}
    elif 0 in numbers and len(numbers - codes) > 2 and _zero_is_missed(trials, column, numbers - codes):
        codes.add(0)
    return realsorted(used - set(map(label, codes)))


def _unpaid(trials: pd.DataFrame, column: str, code: str) -> bool:
    rewards = trials["reward"][trials[column] == code].dropna()
    return rewards.nunique() <= 1 and not (rewards > 0).any()


def _zero_is_missed(trials: pd.DataFrame, column: str, numbers: set[float]) -> bool:
    zero, top = trials[column] == "0", trials[column] == label(max(numbers))
    share, unpaid = zero.mean(), _unpaid(trials, column, "0")
    apart = not set(trials["subject"][zero]) & set(trials["subject"][top])  # as if some count from 0 and some from 1
    if (share > COMMON if unpaid else share < RARE and len(numbers) == 3) or (apart and len(numbers) == 3):
        others = ",".join(map(label, sorted(numbers - {0})))
        raise InputError(
            f"choice 0 ({share:.0%} of trials) could be an arm or a missed trial, or subjects differ in their coding; "
            f"list the arms, as in --arms {others} or --arms 0,{others}"
        )
    return unpaid


def strangers(trials: pd.DataFrame, arms: list[str]) -> dict[str, str]:
    """Subjects who alone use some label, when all the others share the rest. It must not become everyone's arm."""
    users = trials[trials["choice"].isin(arms)].groupby("choice")["subject"].unique()
    count, shared = users.map(len), users.map(len) > max(1, trials["subject"].nunique() / 2)
    if shared.sum() < 2 or not (shared | (count == 1)).all():
        return {}
    return {
        subjects[0]: f"it alone has the choice {arm!r}; if that is an arm or a miss, list the arms with --arms"
        for arm, subjects in users[count == 1].items()
    }


def options_of(offer: str) -> list[str]:
    """The options in an offer written as 12, AB, "A-B" or "cat dog"."""
    return list(offer) if re.fullmatch(r"\d\d|[a-z][a-z]", offer) else list(map(label, re.findall(r"\w+", offer)))


def chosen_options(trials: pd.DataFrame, given: Sequence[Any] | None) -> tuple[np.ndarray, str]:
    """The option that each choice picked from its offer, or "", and how choices were read."""
    options = {offer: options_of(offer) for offer in trials["offer"].unique()}
    pairs = pd.Series(list(zip(trials["offer"], trials["choice"], strict=True)))
    answers = set(trials["choice"]) - MISSED - {"-1"}
    if all(choice in options[offer] or choice not in answers - {"0"} for offer, choice in set(pairs)) and answers - {
        "0",
        "1",
    }:
        return each(pairs, lambda pair: pair[1] * (pair[1] in options[pair[0]])), "each names its option"
    arms = find_arms(trials, given=given)
    order = ["1", "0"] if set(arms) <= {"0", "1"} else arms
    if any(len(offered) != len(order) for offer, offered in options.items() if offer):
        raise InputError(f"the choices {', '.join(arms)} are neither the offered options nor positions among them")
    chosen = each(pairs, lambda pair: dict(zip(order, options[pair[0]], strict=False)).get(pair[1], ""))
    return chosen, f"{', '.join(order)} pick the options in the order written"
