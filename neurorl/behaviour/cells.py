"""What cells mean: labels, numbers and blanks, however they were typed."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from neurorl.tasks.task import MAX_REWARD

BLANKS = {"", "nan", "na", "n/a", "#n/a", "<na>", "none", "null", "-", ".", "[]"}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def each(column: pd.Series, meaning: Callable[[Any], Any], dtype: type = object) -> np.ndarray:
    """Apply `meaning` once to each distinct cell."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    return np.array([meaning(cell) for cell in distinct], dtype)[codes]


def name(cell: Any) -> str:
    """Text as it stands; a whole number from a spreadsheet has no ".0"."""
    return "" if pd.isna(cell) else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def label(cell: Any) -> str:
    """One spelling for all the ways to write a value. It is empty for a blank."""
    text = unicodedata.normalize("NFKC", name(cell)).casefold().replace("\N{MINUS SIGN}", "-")
    text = {"true": "1", "false": "0"}.get(text, text)
    if NUMBER.fullmatch(text):
        return repr(float(text.replace(",", ".")) + 0).removesuffix(".0")
    return "" if text in BLANKS else text


def number(cell: Any) -> float:
    """NaN for a blank, and infinity for what is not a number."""
    text = label(cell)
    return np.nan if not text else float(text) if NUMBER.fullmatch(text) and abs(float(text)) <= MAX_REWARD else np.inf


def unclear_comma(column: pd.Series) -> str | None:
    """A cell such as 1,250, if no other cell shows that commas are decimal."""
    commas = [cell for cell in map(name, column.unique()) if "," in cell]
    return commas[0] if commas and all(map(THOUSANDS.fullmatch, commas)) else None
