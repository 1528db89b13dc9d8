"""People's trials as the steps of a task."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from natsort import natsorted
from scipy.sparse.csgraph import connected_components

from neurorl.behaviour.coding import chosen_options, find_arms
from neurorl.errors import InputError


@dataclass(frozen=True, repr=False)
class Choices:
    """`steps` has a row for each choice made, in order. A trial of the two-step task has two.

    Its `subject`, `action` and `offer` index `subjects`, `arms` and the rows of `offers`. `fresh` marks the start
    of a block. A `reward` of NaN means that no feedback was given.
    """

    steps: pd.DataFrame
    subjects: list[str]
    groups: list[str]
    arms: list[str]
    offers: np.ndarray  # [offer, arm]
    notes: list[str]
    refused: dict[str, str]
    duplicates: dict[str, str]
    files: Sequence[Path] = ()  # that held trials

    @property
    def n_states(self) -> int:
        return 4 if self.two_step else int(self.steps["next_state"].max()) + 1

    @property
    def two_step(self) -> bool:
        return not self.steps["terminal"].all()

    def __repr__(self) -> str:
        duplicates = [
            f"Duplicate: {name} has the same choices and rewards as {first}." for name, first in self.duplicates.items()
        ]
        return "\n".join(
            [*self.notes, *duplicates, *(f"Not fitted: {name}: {why}." for name, why in self.refused.items())]
        )


def code_choices(
    trials: pd.DataFrame, given: Sequence[Any] | None, notes: list[str], refused: dict[str, str]
) -> Choices:
    if "offer" in trials:
        chosen, how = chosen_options(trials, given)
        offer, written = pd.factorize(trials["offer"].fillna(""), sort=True)
        arms = natsorted({option for text in written for option in text.split()})
        offers = np.array([np.isin(arms, text.split()) for text in written])
        # Options that ever meet share a state.
        state = connected_components(offers @ offers.T)[1][offer]
        notes = [*notes, f"Offers: {', '.join(written[:15])}. Choices: {how}."]
    else:
        chosen, arms = trials["choice"].to_numpy(), find_arms(trials, given=given)
        offers, offer, state = np.ones((1, len(arms)), bool), 0, 0
    if len(arms) < 2:
        raise InputError(f"the choices hold only the arm {', '.join(arms) or 'none'}; list all of them with --arms")
    if "state" in trials:
        state = trials.assign(meeting=state).groupby(["state", "meeting"]).ngroup()
    trials = trials.assign(action=pd.Index(arms).get_indexer(chosen), offer=offer, state=state)
    if "second_choice" in trials:
        trials = _second_stage(trials, arms)
    block = trials[["subject", "block"]]
    trials["block"] = (block != block.shift()).any(axis=1).groupby(trials["subject"]).cumsum()

    made = trials[trials["action"] >= 0]
    made = made[made["reward"].notna().groupby(made["subject"]).transform("any")]
    lost = trials["subject"][~trials["subject"].isin(made["subject"].unique())].unique()
    refused = refused | dict.fromkeys(lost, "no trial has both a choice and a reward")
    if made.empty:
        raise InputError("no trial has both a choice and a reward")
    number, subjects = pd.factorize(made["subject"])
    steps = _steps(made.assign(subject=number))
    notes = [_summary(made, arms), *notes, *_absences(trials, made)]
    return Choices(steps, list(subjects), _groups(made), arms, offers, notes, refused, _duplicates(steps, subjects))


def _second_stage(trials: pd.DataFrame, arms: list[str]) -> pd.DataFrame:
    options = find_arms(trials, "second_choice")
    second = pd.Index(options).get_indexer(trials["second_choice"])
    places = find_arms(trials, "second_state") if "second_state" in trials else ["", ""]
    if (len(arms), len(places)) != (2, 2) or len(options) not in ((2, 4) if places[0] else (4,)):
        raise InputError("the two-step task needs 2 first choices, and 4 second choices or 2 with 2 second states")
    place = pd.Index(places).get_indexer(trials["second_state"]) if places[0] else second // 2
    action = trials["action"].where((second >= 0) & (place >= 0), -1)
    # Number each subject's second states so that action a commonly leads to 1 + a.
    swapped = (action != place).where(action >= 0).astype(float).groupby(trials["subject"]).transform("mean") > 0.5
    return trials.assign(action=action, second_state=1 + (place ^ swapped), second_choice=second % 2)


def _steps(trials: pd.DataFrame) -> pd.DataFrame:
    kept = ["subject", "block", "trial", "state", "offer", "action", "reward", "probability"]
    steps = trials.reindex(columns=kept).reset_index(drop=True)
    steps = steps.assign(next_state=steps["state"].max() + 1, next_action=0, terminal=True)
    if "second_choice" in trials:
        state, action = trials["second_state"].to_numpy(), trials["second_choice"].to_numpy()
        first = steps.assign(state=0, reward=0.0, next_state=state, next_action=action, terminal=False)
        second = steps.assign(state=state, action=action, next_state=3)
        steps = pd.concat([first, second]).sort_index(kind="stable", ignore_index=True)
    return steps.assign(fresh=~steps.duplicated(["subject", "block"]))


def _summary(trials: pd.DataFrame, arms: list[str]) -> str:
    counts, rewards = trials.groupby("subject").size(), np.unique(trials["reward"].dropna())
    each = f"{counts.min():,}" + f" to {counts.max():,}" * int(counts.min() < counts.max())
    paid = ", ".join(f"{x:g}" for x in rewards) if len(rewards) < 6 else f"{rewards[0]:g} to {rewards[-1]:g}"
    return (
        f"Subjects: {len(counts):,}, with {each} trials. Blocks: {trials['block'].max()}. "
        f"Arms: {len(arms)} ({', '.join(arms[:20])}). Rewards: {paid}."
    )


def _absences(trials: pd.DataFrame, made: pd.DataFrame) -> list[str]:
    missed = trials["choice"][trials["action"] < 0].replace("", "empty").value_counts().sort_index()
    codes = ", ".join(f"{count:,} with choice {code}" for code, count in missed.head(10).items())
    unseen = made["reward"].isna().sum()
    return [
        f"Missed trials: {codes or 'none'}.",
        *[f"Scored, with no reward to learn from: {unseen:,}."] * bool(unseen),
    ]


def _groups(trials: pd.DataFrame) -> list[str]:
    """A schedule says how volatile a game was more reliably than a label does."""
    people = trials.groupby("subject", sort=False)
    if "probability" in trials and trials["probability"].notna().all():
        swaps = (people["probability"].diff().abs() > 0.1).groupby(trials["subject"], sort=False).sum()
        return [f"{count} swaps" for count in swaps]
    return list(people["group"].first().fillna("")) if "group" in trials else [""] * len(people)


def _duplicates(steps: pd.DataFrame, subjects: Sequence[str]) -> dict[str, str]:
    rows, seen, found = steps[["action", "reward"]].to_numpy(), {}, {}  # type: ignore[var-annotated]
    for name, own in zip(subjects, np.split(rows, np.flatnonzero(np.diff(steps["subject"])) + 1), strict=True):
        if seen.setdefault(own.tobytes(), name) != name:
            found[name] = seen[own.tobytes()]
    return found
