"""`read_choices`: from files as people have them to one table of trials."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from natsort import natsorted

from neurorl.behaviour import cells
from neurorl.behaviour.choices import Choices, code_choices
from neurorl.behaviour.coding import MISSED, find_arms, options_of, strangers
from neurorl.behaviour.roles import Columns, assign_roles, checked_columns, plain
from neurorl.behaviour.sources import EXCEL, TEXT, Source, listed, tables_in
from neurorl.errors import InputError

Data: TypeAlias = Source | Sequence[Source] | Choices
NUMERIC = ("reward", "trial", "probability")
LAYOUT = ("state", "offer", "second_choice", "second_state")


def read_choices(data: Data, columns: Columns | None = None, arms: Sequence[Any] | None = None) -> Choices:
    """Read files, folders, DataFrames or simulated runs. Print the answer to see how they were read.

    `columns` maps roles to column names. `arms` lists the real choices, so that any other is a missed trial.
    What cannot be read is set aside with its reason, unless that leaves nothing.
    """
    if isinstance(data, Choices):
        return data
    columns, tables, refused, notes = checked_columns(columns), {}, {}, []
    sources, used = listed(data if isinstance(data, list | tuple) else [data]), set()
    for file, source in sources.items():
        try:
            for name, load in tables_in(file, source, columns):
                try:
                    tables[name], how = _by_role(name, load(), columns)
                    notes.append(how)
                    used.add(file)
                except InputError as error:
                    refused[name] = str(error)
        except (InputError, OSError) as error:
            refused[file] = str(error)
    _require_any(tables, refused)
    layouts = {tuple(role for role in LAYOUT if role in table): name for name, table in tables.items()}
    if len(layouts) > 1:
        raise InputError(f"{' and '.join(layouts.values())} hold different kinds of task; fit them separately")

    trials, renamed = _joined(tables)
    trials = _in_order(trials)
    trials = _without(trials, refused, _faults(trials))
    if arms is None and "offer" not in trials:
        trials = _without(trials, refused, strangers(trials, find_arms(trials)))
    files = [source for file, source in sources.items() if file in used and isinstance(source, Path)]
    return replace(code_choices(trials, arms, [*dict.fromkeys(notes), *renamed], refused), files=files)


def _require_any(kept: Any, refused: dict[str, str]) -> None:
    if not len(kept):
        reasons = [f"{name}: {reason}" for name, reason in refused.items()] or ["there is no data"]
        raise InputError("\n".join(reasons[:5]) + f"\nand {len(reasons) - 5} more" * (len(reasons) > 5))


def _without(trials: pd.DataFrame, refused: dict[str, str], faults: dict[str, str]) -> pd.DataFrame:
    refused |= faults
    kept = trials[~trials["subject"].isin(faults)]
    _require_any(kept, refused)
    return kept


def _by_role(name: str, table: pd.DataFrame, columns: Columns) -> tuple[pd.DataFrame, str]:
    table = table.set_axis([cells.name(column) for column in table], axis=1).reset_index(drop=True)
    roles = assign_roles([column for column in table if column], columns)
    if "offer" not in columns and plain(roles.get("offer")) == "type":  # which may be any type of trial
        types = set(cells.each(table[roles["offer"][0]], cells.name)) - {"", roles["offer"][0]}
        if not all(re.fullmatch(r"(\d|[A-Z])\W?(?!\1)(\d|[A-Z])", kind) for kind in types):
            del roles["offer"]

    def column(role: str) -> np.ndarray:
        if role in NUMERIC and (cell := cells.unclear_comma(table[roles[role][0]])):
            raise InputError(f"the {role} {cell} could have a decimal comma or a thousands separator")
        if role in NUMERIC:
            return cells.each(table[roles[role][0]], cells.number, float)
        meaning = cells.name if role in ("subject", "group") else _offer if role == "offer" else cells.label
        first, *rest = (cells.each(table[name], meaning) for name in roles[role])
        return sum((" " + part for part in rest), first)

    trials = pd.DataFrame({role: column(role) for role in roles}, dtype=object).astype(
        {r: float for r in roles if r in NUMERIC}
    )
    blank = (trials.isna() | (trials == "")).all(axis=1)
    trials = trials[~blank & (trials["choice"] != cells.label(roles["choice"][0]))]  # or a repeated header
    if trials.empty:
        raise InputError("it has no trials")
    if "subject" not in trials:
        trials["subject"] = re.sub(
            "|".join(rf"\{suffix}\b" for suffix in (*TEXT, *EXCEL, ".mat")), "", name, flags=re.I
        )
    elif (nameless := (trials["subject"] == "") & ~trials["choice"].isin(MISSED)).any():
        raise InputError(f"{nameless.sum()} rows have a choice but no subject")
    how = ", ".join(f"{role} = {' and '.join(names)}" for role, names in roles.items())
    return trials[trials["subject"] != ""], f"Columns: {how}."


def _offer(cell: Any) -> str:
    return " ".join(options_of(cells.name(cell).casefold())) if cells.label(cell) else ""


def _joined(tables: dict[str, pd.DataFrame]) -> tuple[pd.DataFrame, list[str]]:
    """One name in several files is one person only if the files hold different blocks."""
    trials = pd.concat([table.assign(source=name) for name, table in tables.items()], ignore_index=True)
    trials["block"] = trials["block"].fillna("") if "block" in trials else ""
    seen = trials[["subject", "block", "source"]].drop_duplicates()
    repeated = seen["subject"][seen.duplicated(["subject", "block"])].unique()
    shared = trials["subject"].isin(repeated)
    trials.loc[shared, "subject"] = trials["subject"][shared] + " (" + trials["source"][shared] + ")"
    return trials, [f"Duplicate name, fitted once for each file: {name}." for name in repeated]


def _in_order(trials: pd.DataFrame) -> pd.DataFrame:
    """Trials may be numbered within blocks or across them. Without numbers, the order of rows counts."""

    def rank(role: str) -> np.ndarray:
        return pd.Index(natsorted(trials[role].unique())).get_indexer(trials[role])

    counted = trials.groupby("subject").cumcount() + 1.0
    numbered = trials["trial"].notna().groupby(trials["subject"]).transform("any") if "trial" in trials else None
    trials["trial"] = counted if numbered is None else trials["trial"].where(numbered, counted)
    restarts = trials.duplicated(["subject", "trial"]).groupby(trials["subject"]).transform("any")
    return trials.iloc[np.lexsort((trials["trial"], rank("block") * restarts, rank("subject")))]


def _faults(trials: pd.DataFrame) -> dict[str, str]:
    answered = ~trials["choice"].isin(MISSED)
    faults = {
        "the reward of trial {trial:g} is not a number": answered & np.isinf(trials["reward"]),
        "a choice has no trial number": answered & ~np.isfinite(trials["trial"]),
        "trial {trial:g} appears twice: a duplicate subject, or blocks that need --column block=NAME": (
            trials.duplicated(["subject", "block", "trial"]) & np.isfinite(trials["trial"])
        ),
    }
    found = {}
    for reason, rows in faults.items():
        for subject, trial in trials[rows].groupby("subject")["trial"].first().items():
            found[str(subject)] = reason.format(trial=trial)
    return found
