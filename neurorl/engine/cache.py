"""Compiled networks, kept on disk up to a size limit, and safe to share between processes."""

import hashlib
import json
import logging
import os
import shutil
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from neurorl import checks
from neurorl.engine.blueprint import Blueprint, child_environment
from neurorl.engine.compiler import call, compile_project, fingerprint
from neurorl.errors import InputError, SimulationError
from neurorl.files import check_writable

logger = logging.getLogger("neurorl")
KEPT = ("main", "manifest.json", "static_arrays")
SEAL = "checksum"
DEFAULT_LIMIT = 2000  # MB
ENTRY = "[0-9a-f]" * 24  # nothing else in the folder is ever removed


def cache_folder() -> Path:
    return Path(os.environ.get("NEURORL_CACHE") or platformdirs.user_cache_dir("neurorl")).absolute()


def size_limit() -> float:
    text = os.environ.get("NEURORL_CACHE_MB") or str(DEFAULT_LIMIT)
    return 1e6 * checks.number("NEURORL_CACHE_MB", checks.from_text(text), 0)


def compiled(blueprint: Blueprint, compiler: list[str]) -> Path:
    """The folder that holds this network's binary, built now if it is missing or damaged."""
    entry, limit = cache_folder() / _key(blueprint, compiler), size_limit()
    if not _is_whole(entry):
        check_writable(lock := entry.with_suffix(".lock"))
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            if not _is_whole(entry):
                logger.info("Compiling a network; later runs of this size reuse it.")
                _build(blueprint, compiler, entry)
                trim(limit)
    with suppress(OSError):  # a shared cache may be read-only
        os.utime(entry)
    return entry


def entries() -> dict[Path, int]:
    """The bytes in each build, whole or not, and in each unfinished sweep. The last used comes first."""
    found = []
    for entry in (path for suffix in ("", ".draft", ".sweep") for path in cache_folder().glob(ENTRY + suffix)):
        with suppress(FileNotFoundError):  # another process got there first
            found.append((entry.stat().st_mtime, entry, sum(file.stat().st_size for file in entry.rglob("*"))))
    return {entry: size for _, entry, size in sorted(found, reverse=True)}


def trim(limit: float = 0) -> None:
    """Remove the entries used longest ago until the rest fit, sparing any that a process is writing."""
    total = 0
    for entry, size in entries().items():
        total += size
        if total > limit or entry.suffix == ".draft":
            with suppress(Timeout), FileLock(entry.with_suffix(".lock"), timeout=0):
                shutil.rmtree(entry, ignore_errors=True)


def _checksum(entry: Path) -> str:
    files = [entry / KEPT[0], entry / KEPT[1], *sorted((entry / KEPT[2]).iterdir())]
    return " ".join(str(zlib.crc32(file.read_bytes())) for file in files)


def _is_whole(entry: Path) -> bool:
    with suppress(OSError):
        return (entry / SEAL).read_bytes() == _checksum(entry).encode() and os.access(entry / KEPT[0], os.X_OK)
    return False


def _build(blueprint: Blueprint, compiler: list[str], entry: Path) -> None:
    draft = entry.with_suffix(".draft")
    for leftover in (entry, draft):
        shutil.rmtree(leftover, ignore_errors=True)
    # A killed build may have left a compiler running, which must not write into this one.
    (project := draft / str(os.getpid())).mkdir(parents=True)
    try:
        _generate(blueprint, project)
        compile_project(compiler, project)
        (kept := draft / "kept").mkdir()
        for name in KEPT:
            (project / name).rename(kept / name)
        (kept / SEAL).write_text(_checksum(kept))
        kept.rename(entry)  # one step, so that no one sees half a build
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _generate(blueprint: Blueprint, project: Path) -> None:
    try:
        call(blueprint.command(), project, child_environment())
    except SimulationError as error:
        if blueprint.by_user:
            raise InputError("Brian2 cannot build the part: " + str(error).partition("\n")[2].strip()) from error
        raise


def _key(blueprint: Blueprint, compiler: list[str]) -> str:
    facts = [blueprint.builder, blueprint.spec, version("brian2"), sorted(fingerprint(compiler).splitlines())]
    digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
    for source in blueprint.sources():
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]
