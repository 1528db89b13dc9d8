"""Conditioning designs such as "60 A+; 60 AB+", and their notation."""

import re
from dataclasses import dataclass
from typing import NoReturn

from neurorl.errors import InputError

MAX_TRIALS = 1_000_000
MAX_TIME = 1000
MAX_TEXT = 100_000
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# Word processors turn a minus into any of these.
DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"))


@dataclass(frozen=True)
class TrialType:
    label: str
    phase: int  # counted from 1
    count: int
    cues: dict[str, tuple[int, int]]  # each is present from its first time up to, but not at, its second
    reward: float
    chance: float
    reward_time: int
    probe: bool  # nothing is learned

    @property
    def duration(self) -> int:
        return max([self.reward_time, *(offset for _, offset in self.cues.values())])


@dataclass(frozen=True)
class Design:
    text: str
    types: tuple[TrialType, ...]

    @property
    def cues(self) -> list[str]:
        return sorted({cue for kind in self.types for cue in kind.cues})

    @property
    def timed(self) -> bool:
        return any(kind.duration > 1 for kind in self.types)


def looks_like_design(text: str) -> bool:
    return bool(re.match(r"\s*(\d+\s+\S*|\d*[A-Z>]*)[-+?]\s*($|[(,;])", text.translate(DASHES)))


def parse_design(text: str) -> Design:
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise InputError(f"a design must be text of at most {MAX_TEXT:,} characters, such as '60 A+; 60 AB+'")
    reader, types, phase = _Reader(text), [], 1
    while True:
        types.append(_trial_type(reader, phase))
        separator = reader.take(r"[,;]")
        if reader.take(r"\Z") is not None:
            break
        if separator is None:
            reader.fail("expected ',' before another trial type or ';' before another phase")
        phase += separator == ";"
    if (total := sum(kind.count for kind in types)) > MAX_TRIALS:
        raise InputError(f"the design has {total:,} trials; the limit is {MAX_TRIALS:,}")
    return Design(text, tuple(types))


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.last = re.sub(r"\s", " ", text.translate(DASHES)), 0, 0

    def take(self, pattern: str) -> str | None:
        while self.text.startswith(" ", self.at):
            self.at += 1
        self.last = self.at
        if match := re.compile(pattern).match(self.text, self.at):
            self.at = match.end()
            return match[0]
        return None

    def need(self, pattern: str, what: str) -> str:
        return self.take(pattern) or self.fail(f"expected {what}")

    def number(self, what: str, low: float, high: float, whole: bool = False) -> float:
        value = float(self.need(NUMBER, f"a number for {what}"))
        if not low <= value <= high or (whole and not value.is_integer()):
            self.fail(f"{what} must be a {'whole ' * whole}number from {low:,.15g} to {high:,.15g}")
        return value

    def fail(self, problem: str) -> NoReturn:
        start = max(0, self.last - 60)
        shown = self.text[start : self.last + 20]
        raise InputError(f"in the design, {problem}:\n  {shown}\n  {' ' * (self.last - start)}^")


def _trial_type(reader: _Reader, phase: int) -> TrialType:
    count = int(reader.number("the count", 1, MAX_TRIALS, True)) if reader.take(r"(?=[\d.])") is not None else 1
    start, onsets, time = reader.at, {}, 0
    while token := reader.take(r"[A-Z>]"):
        if token in onsets:
            reader.fail(f"cue {token} is named twice")
        if token == ">":
            time += 1
        else:
            onsets[token] = time
    outcome = reader.need(r"[-+?]", "a capital letter for a cue, or + (reward), - (none) or ? (probe)")
    options = _options(reader, list(onsets), outcome) if reader.take(r"\(") else {}
    spans = {cue: (int(options[cue][0]), int(options[cue][1])) for cue in onsets if cue in options}
    latest = max([time + 1, *(offset for _, offset in spans.values())])
    at = int(options["at"][0]) if "at" in options else latest
    # Cues in sequence last one step each; the last ones stay until the reward.
    cues = {cue: (onset, max(at, onset + 1) if onset == time else onset + 1) for cue, onset in onsets.items()}
    label = reader.text[start : reader.at].replace(" ", "")
    reward, chance = options.get("r", [float(outcome == "+")])[0], options.get("p", [1.0])[0]
    return TrialType(label, phase, count, cues | spans, reward, chance, at, outcome == "?" or "probe" in options)


def _options(reader: _Reader, cues: list[str], outcome: str) -> dict[str, list[float]]:
    options: dict[str, list[float]] = {}
    while True:
        name = reader.take(r"[A-Za-z]+") or ""
        name = name if name in cues else name.lower()
        if name not in ("p", "r", "at", "probe", *cues):
            reader.fail("expected p=, r=, at=, probe, or one of this trial's cues with times, as in A=0:4")
        if name in options:
            reader.fail(f"{name} is given twice")
        if name in ("p", "r") and outcome != "+":
            reader.fail(f"{name} needs a rewarded trial (+)")
        options[name] = [] if name == "probe" else _option_values(reader, name)
        if reader.need(r"[,)]", "',' or ')'") == ")":
            return options


def _option_values(reader: _Reader, name: str) -> list[float]:
    reader.need("=", "'='")
    if name in (bounds := {"p": (0, 1), "r": (-1e12, 1e12), "at": (1, MAX_TIME)}):
        return [reader.number(name, *bounds[name], whole=name == "at")]
    onset = reader.number("the onset", 0, MAX_TIME - 1, True)
    reader.need(":", "':' between the cue's onset and offset")
    return [onset, reader.number("the offset", onset + 1, MAX_TIME, True)]
