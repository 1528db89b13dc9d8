"""Opening files as tables with named columns. A fault in one table leaves the others readable."""

import csv
import io
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr

from neurorl.behaviour.roles import USUAL_NAMES, Columns, plain, required_among
from neurorl.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | xr.Dataset
Tables = Iterator[tuple[str, Callable[[], pd.DataFrame]]]
TEXT, EXCEL = (".csv", ".tsv", ".txt", ".dat"), (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = "\t;,| "
MAX_BYTES = 1_000_000_000
TITLE_ROWS = 100


def listed(sources: Sequence[Source]) -> dict[str, Path | pd.DataFrame | xr.Dataset]:
    """Every file or table by a short name, with folders opened."""
    files: list[Path] = []
    for path in (Path(source) for source in sources if isinstance(source, str | os.PathLike)):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on overlong names)
            raise InputError(f"there is no file or folder {path}")
        inside = sorted(
            file for file in path.rglob("[!.~]*") if file.suffix.lower() in (*TEXT, *EXCEL, ".mat") and file.is_file()
        )
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no MATLAB, text or Excel file")
        files += inside or [path]
    files = list(dict.fromkeys(file.absolute() for file in files))
    root = os.path.commonpath([file.parent for file in files] or [Path()])
    tables = [source for source in sources if isinstance(source, pd.DataFrame | xr.Dataset)]
    return {str(file.relative_to(root)): file for file in files} | {f"table {k}": t for k, t in enumerate(tables, 1)}


def tables_in(name: str, source: Path | pd.DataFrame | xr.Dataset, columns: Columns) -> Tables:
    if isinstance(source, pd.DataFrame):
        yield name, partial(source.reset_index, drop=not any(source.index.names))
    elif isinstance(source, xr.Dataset):
        yield name, partial(table_of_run, source)
    elif source.stat().st_size > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES:,} bytes")
    elif source.suffix.lower() == ".mat":
        yield from _matlab(name, source, columns)
    elif source.suffix.lower() in EXCEL:
        yield from _excel(name, source, columns)
    else:
        yield name, partial(_text, source, columns)


def _header(rows: Sequence[Sequence[Any]], columns: Columns) -> int:
    """The row that names most of the required columns, or else the first of the widest."""
    return max(range(len(rows)), key=lambda k: (required_among(rows[k], columns), sum(map(bool, rows[k]))))


def _text(path: Path, columns: Columns) -> pd.DataFrame:
    import charset_normalizer

    text = str(charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best() or "")
    lines = text.splitlines()
    if not text.strip():
        raise InputError("it is empty, or not text")
    heads = [(k, separator) for k in range(min(len(lines), TITLE_ROWS)) for separator in SEPARATORS]
    rows = [next(csv.reader([lines[k][:100_000].strip(" ")], delimiter=s, skipinitialspace=True), []) for k, s in heads]
    first, separator = heads[best := _header(rows, columns)]
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        try:
            table = pd.read_csv(
                io.StringIO("\n".join(lines[first:])), sep=r"\s+" if separator == " " else separator, dtype=object,
                na_filter=False, skipinitialspace=True, index_col=False,
            )  # fmt: skip
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            raise InputError(f"a row does not match the header: {error}".strip()) from error
    names = [name for name in rows[best] if name or separator != " "]  # pandas would rename a repeated name
    return table.set_axis(names, axis=1)


def _excel(name: str, path: Path, columns: Columns) -> Tables:
    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine")
    except Exception as error:  # a damaged file can fail in any way
        raise InputError(f"it cannot be read as a spreadsheet: {error}") from error
    found = {}
    for title, cells in sheets.items():
        if len(cells):
            first = _header(cells.head(TITLE_ROWS).to_numpy().tolist(), columns)
            found[title] = cells[first + 1 :].set_axis(list(cells.iloc[first]), axis=1)
    if not found:
        raise InputError("it is empty")
    found = {title: table for title, table in found.items() if required_among(table, columns)} or found
    for title, table in found.items():
        yield f"{name}, {title}" if len(found) > 1 else name, table.copy


def _matlab(name: str, path: Path, columns: Columns) -> Tables:
    from pymatreader import read_mat

    try:
        with warnings.catch_warnings(action="ignore"):
            content = read_mat(str(path))
    except Exception as error:  # a damaged file can fail in any way
        raise InputError(f"it cannot be read as a MATLAB file: {error}") from error
    structs = list(_structs(content, columns))
    if not structs:
        raise InputError("no struct in it has choices and rewards; name them with --column choice=FIELD")
    for k, struct in enumerate(structs, 1):
        yield f"{name}, entry {k}" if len(structs) > 1 else name, partial(_from_struct, struct, columns)


def _structs(value: Any, columns: Columns) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and required_among(value, columns) == 2:
        choice = next(field for name, field in value.items() if required_among([name], columns))
        if isinstance(choice, list) and all(np.ndim(entry) for entry in choice):  # an array of structs
            yield from (
                {name: field[k] for name, field in value.items() if isinstance(field, list)} for k in range(len(choice))
            )
        else:
            yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _structs(inner, columns)


def _from_struct(struct: dict[str, Any], columns: Columns) -> pd.DataFrame:
    prepared = struct["prep"] if isinstance(struct.get("prep"), dict) else {}
    known = {
        plain(name) for names in [*USUAL_NAMES.values(), *columns.values()] for name in names.replace(",", " ").split()
    }
    fields = {name: value for name, value in struct.items() if plain(name) in known and not isinstance(value, dict)}
    lengths = {name: np.size(value) for name, value in fields.items() if required_among([name], columns)}
    if len(set(lengths.values())) > 1 or any(np.ndim(fields[name]) != 1 for name in lengths):
        sizes = " and ".join(f"{' x '.join(map(str, np.shape(fields[name]))) or 1} in {name}" for name in lengths)
        raise InputError(f"it has {sizes}; each needs one value for every trial")
    shapes = ((), (max(lengths.values()),))
    if np.shape(prepared.get("feedbackprob", 0)) == shapes[1]:
        fields["feedbackprob"] = prepared["feedbackprob"]
    return pd.DataFrame({name: value for name, value in fields.items() if np.shape(value) in shapes})


def table_of_run(run: xr.Dataset) -> pd.DataFrame:
    steps = run[["state", "action", "reward", "terminal"]].to_dataframe(("agent", "step")).reset_index()
    steps = steps[steps["state"] >= 0].assign(action=steps["action"] + 1)
    if steps.pop("terminal").all():
        if "allowed" not in run:
            return steps
        offers = np.array([" ".join(map(str, np.flatnonzero(row) + 1)) for row in run["allowed"].values])
        return steps.assign(offer=offers[steps["state"]])
    if run.attrs["task"] != "two-step":
        raise InputError("only runs of bandits and of the two-step task can be fitted")
    second = steps.shift(-1)[(steps["state"] == 0) & (steps["state"].shift(-1) > 0)]
    first = steps.loc[second.index, ["agent", "step", "action"]]
    return first.assign(second_state=second["state"], second_choice=second["action"], reward=second["reward"])
