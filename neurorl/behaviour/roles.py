"""Which column holds what."""

import re
from collections.abc import Iterable, Mapping

from neurorl import checks
from neurorl.errors import InputError

# Names are compared without case, spaces or punctuation.
USUAL_NAMES = {
    "subject": "subject subjid subjectid subj sub subid subtag participant participantid subjectnr agent",
    "choice": "choice choices action response resp chosen level1choice choice1",
    "reward": "reward rewards outcome outcomes feedback payoff points",
    "block": "block session run blocknumber blocknr",
    "trial": "trial trialnumber trialnum trialnr trialno trialindex step",
    "state": "state context",
    "offer": "offer pair type",
    "second_choice": "level2choice choice2 secondchoice",
    "second_state": "level2state state2 secondstate",
    "probability": "feedbackprob",
    "group": "volatility group",
}
REQUIRED = ("choice", "reward")
Columns = Mapping[str, str]


def plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())


def checked_columns(columns: Columns | None) -> dict[str, str]:
    return {checks.one_of("role", role.lower(), USUAL_NAMES): str(name) for role, name in (columns or {}).items()}


def _wanted(role: str, columns: Columns) -> list[str]:
    if role in columns:
        return [plain(name) for name in columns[role].split(",")]
    taken = {plain(name) for names in columns.values() for name in names.split(",")}
    return [name for name in USUAL_NAMES[role].split() if name not in taken]


def required_among(names: Iterable[object], columns: Columns) -> int:
    """How many of the required roles these names fill."""
    present = set(map(plain, names))
    return sum(bool(present & set(_wanted(role, columns))) for role in REQUIRED)


def assign_roles(names: list[str], columns: Columns) -> dict[str, list[str]]:
    """The columns for each role. A user may join several with commas, or name none."""
    roles = {}
    for role in USUAL_NAMES:
        wanted = _wanted(role, columns)
        found = sorted((name for name in names if plain(name) in wanted), key=lambda name: wanted.index(plain(name)))
        if wanted == ["none"] and role not in REQUIRED:
            continue
        if len(found) > (len(wanted) if role in columns else 1):
            raise InputError(f"{' and '.join(found)} could each be the {role}; say which with --column {role}=NAME")
        if len(found) < (len(wanted) if role in columns else role in REQUIRED):
            lacking = f"no column {columns[role]}" if role in columns else f"no {role} column"
            raise InputError(f"there is {lacking} among {', '.join(names)}; name it with --column {role}=NAME")
        if found:
            roles[role] = found
    return roles
