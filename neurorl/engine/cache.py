"""Compiled networks, kept on disk and safe to share between processes."""

import hashlib
import json
import logging
import os
import shutil
from importlib.metadata import version
from pathlib import Path

import platformdirs
from filelock import FileLock

from neurorl.engine.blueprint import Blueprint, child_environment
from neurorl.engine.compiler import call, compile_project, fingerprint
from neurorl.files import check_writable

logger = logging.getLogger("neurorl")
KEPT = ("main", "manifest.json", "static_arrays")


def cache_folder() -> Path:
    return Path(os.environ.get("NEURORL_CACHE") or platformdirs.user_cache_dir("neurorl")).absolute()


def compiled(blueprint: Blueprint, compiler: list[str]) -> Path:
    """The folder that holds this network's binary, built now if no one has built it before."""
    entry = cache_folder() / _key(blueprint, compiler)
    if _is_whole(entry):
        return entry
    check_writable(lock := entry.with_suffix(".lock"))
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        if not _is_whole(entry):
            logger.info("Compiling a network; later runs of this size reuse it.")
            _build(blueprint, compiler, entry)
    return entry


def _is_whole(entry: Path) -> bool:
    return all((entry / name).exists() for name in KEPT)


def _build(blueprint: Blueprint, compiler: list[str], entry: Path) -> None:
    draft = entry.with_suffix(".draft")
    for leftover in (entry, draft):
        shutil.rmtree(leftover, ignore_errors=True)
    (project := draft / "project").mkdir(parents=True)
    try:
        call(blueprint.command(), project, child_environment())
        compile_project(compiler, project)
        (kept := draft / "kept").mkdir()
        for name in KEPT:
            (project / name).rename(kept / name)
        kept.rename(entry)  # one step, so that no one sees half a build
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _key(blueprint: Blueprint, compiler: list[str]) -> str:
    facts = [blueprint.builder, blueprint.spec, version("brian2"), sorted(fingerprint(compiler).splitlines())]
    digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
    for source in [*blueprint.sources, *sorted(Path(__file__).parent.glob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]
