"""Writing files so that a failure loses nothing."""

import os
import runpy
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurorl.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def check_writable(path: Path) -> None:
    """Refuse a path before the work is done. Missing folders are fine: they are made on writing."""
    try:
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` once it is whole."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".neurorl-") as folder:
        yield (draft := Path(folder, path.name))
        draft.replace(path)


def write_csv(table: "pd.DataFrame", path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = table.select_dtypes(include=["object", "string"]).columns
    table.replace({column: r"^(?=[=+\-@\t\r])" for column in text}, "'", regex=True).to_csv(path, index=False)


def save_figure(figure: "Figure", path: Path, dpi: int = 150) -> None:
    with replacing(path) as draft:
        figure.savefig(draft, dpi=dpi)


def named_in_file(reference: str, kind: Any, what: str) -> Any:
    """Run the Python file in "FILE.py:NAME", and return what it calls NAME."""
    from neurorl import checks  # which needs NumPy, and --help does not

    file, _, name = reference.rpartition(":")
    if not Path(file).is_file():
        raise InputError(f"there is no file {file or name}; a {what} is given as FILE.py:NAME")
    found = {key: value for key, value in runpy.run_path(file).items() if isinstance(value, kind)}
    return found[checks.one_of(f"{what} in {file}", name, found)]
