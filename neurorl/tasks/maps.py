"""Reading a text map into a grid of letters."""

import re

import numpy as np

from neurorl.errors import InputError

MAX_CELLS = 250_000
LEGEND = ". floor, # wall, S start, G goal, P pit, C cliff"
# F and H are FrozenLake's letters for floor and hole.
CELLS = {**{cell: cell for cell in ".#SGPC"}, "F": ".", "H": "P"}
SEPARATED = re.compile(r"[^\s,;]([\s,;]+[^\s,;])*[\s,;]*")


def parse_map(text: str) -> np.ndarray:
    """Letter case, empty rows, indentation and separators between all cells make no difference."""
    rows = {n: line.strip() for n, line in enumerate(text.upper().splitlines(), 1) if line.strip(" \t,;")}
    rows = {n: row for n, row in rows.items() if row}
    if not rows:
        raise InputError("the map is empty")
    if all(SEPARATED.fullmatch(row) for row in rows.values()):
        rows = {n: re.sub(r"[\s,;]", "", row) for n, row in rows.items()}
    if (size := sum(map(len, rows.values()))) > MAX_CELLS:
        raise InputError(f"the map has {size:,} cells; the limit is {MAX_CELLS:,}")
    for n, row in rows.items():
        if unknown := [cell for cell in row if cell not in CELLS]:
            raise InputError(f"line {n} of the map has {unknown[0]!r}, which is not a cell ({LEGEND})")
    first = next(iter(rows))
    for n, row in rows.items():
        if len(row) != len(rows[first]):
            raise InputError(
                f"the map is ragged: line {n} has {len(row)} cells and line {first} has {len(rows[first])}"
            )
    return np.array([[CELLS[cell] for cell in row] for row in rows.values()])
