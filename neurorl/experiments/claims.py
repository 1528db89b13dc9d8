"""What every experiment is given, and the claims that it makes."""

from typing import Any, NamedTuple

import pandas as pd

from neurorl.spreading import Workers

Data = dict[str, pd.DataFrame]


class Effort(NamedTuple):
    full: bool = False
    seed: int = 0
    workers: Workers = None

    def options(self, quick: int = 16, full: int = 128) -> dict[str, Any]:
        """The keyword arguments of a run with so many agents."""
        return {"agents": full if self.full else quick, "seed": self.seed, "workers": self.workers, "progress": False}


class Claim(NamedTuple):
    claim: str
    model: str
    measured: float
    expected: str
    holds: bool


def near(claim: str, model: str, measured: Any, target: float, margin: float) -> Claim:
    return Claim(
        claim, model, float(measured), f"within {margin:g} of {target:.7g}", bool(abs(measured - target) <= margin)
    )


def at_least(claim: str, model: str, measured: Any, bound: float) -> Claim:
    return Claim(claim, model, float(measured), f"at least {bound:.4g}", bool(measured >= bound))


def at_most(claim: str, model: str, measured: Any, bound: float) -> Claim:
    return Claim(claim, model, float(measured), f"at most {bound:.4g}", bool(measured <= bound))
