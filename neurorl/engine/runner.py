"""Running blocks of agents, one single-threaded process each, on all cores."""

import json
import subprocess
import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from neurorl.engine.blueprint import QUESTION, SEED_VARIABLE, Blueprint, child_environment
from neurorl.engine.cache import compiled
from neurorl.engine.compiler import find_compiler
from neurorl.errors import SimulationError
from neurorl.progress import progress_bar
from neurorl.spreading import Workers, spread

Arrays = dict[str, np.ndarray]
Inputs = Mapping[str, ArrayLike]


class Partner(Protocol):
    """Answers a running network's questions, and then adds what it saw to the network's arrays."""

    def answer(self, told: np.ndarray) -> np.ndarray: ...

    def arrays(self) -> Arrays: ...


@dataclass(frozen=True)
class Block:
    """`inputs` is called as the block starts and `read` as it ends, so only running blocks hold raw arrays."""

    blueprint: Blueprint
    seed: int
    inputs: Callable[[], Inputs]
    read: Callable[[Arrays], Arrays]
    partner: Callable[[], Partner] | None = None


def backend() -> str:
    return "cpp_standalone" if find_compiler() else "numpy"


def prepare(blueprints: Sequence[Blueprint], workers: int) -> list[Path | None]:
    """Compile networks side by side. Without a compiler there is nothing to prepare."""
    if (compiler := find_compiler()) is None:
        return [None] * len(blueprints)
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(lambda blueprint: compiled(blueprint, compiler), blueprints))


def run_blocks(
    blocks: Sequence[Block], shared: Inputs, workers: Workers, label: str, progress: bool | None
) -> list[Arrays]:
    """Run every block to its end, or raise. `shared` holds the inputs that all blocks have in common."""
    if not isinstance(workers, int):
        remote = spread(lambda block: run_blocks([block], shared, 1, label, False)[0], blocks, workers)
        return list(progress_bar(label, len(blocks), progress, remote))
    if backend() == "numpy":
        warnings.warn("No C++ compiler was found: using Brian2's NumPy target, which is far slower.", stacklevel=2)
    distinct = {id(block.blueprint): block.blueprint for block in blocks}
    builds = dict(zip(distinct, prepare(list(distinct.values()), workers), strict=True))
    with (
        tempfile.TemporaryDirectory(prefix="neurorl-") as scratch,
        progress_bar(label, len(blocks), progress) as bar,
        ThreadPoolExecutor(workers) as pool,
    ):
        crew = _Crew(Path(scratch), shared, bar.update)
        try:
            futures = [pool.submit(crew.run, block, builds[id(block.blueprint)]) for block in blocks]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        finally:
            crew.dismiss()
            pool.shutdown(cancel_futures=True)


class _Crew:
    """The processes of one run. Once dismissed, none is left and none can start."""

    def __init__(self, scratch: Path, shared: Inputs, advance: Callable[[float], object]) -> None:
        self.scratch, self.advance = scratch, advance
        self.shared = _write(shared, scratch)
        self.lock = threading.Lock()
        self.processes: list[subprocess.Popen[bytes]] = []
        self.dismissed = False

    def dismiss(self) -> None:
        with self.lock:
            self.dismissed = True
            for process in self.processes:
                process.kill()

    def run(self, block: Block, build: Path | None) -> Arrays:
        if build and not build.exists():  # the cache was trimmed or cleared during this run
            (build,) = prepare([block.blueprint], 1)
        manifest = build and (build / "manifest.json").read_text()
        partner = block.partner and block.partner()
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            folder = Path(name)
            program = [str(build / "main")] if build else block.blueprint.command()
            inputs = [*self.shared, *_write(block.inputs(), folder)]
            self._execute([*program, "--results_dir", f"{folder}/", *inputs], block.seed, build, folder, partner)
            files = json.loads(manifest or (folder / "manifest.json").read_text())
            arrays = {name: np.fromfile(folder / file, dtype) for name, (file, dtype) in files.items()}
        for name, array in arrays.items():
            if not np.isfinite(array).all():
                raise SimulationError(f"the network diverged: {name} is no longer finite")
        return block.read(arrays | (partner.arrays() if partner else {}))

    def _execute(
        self, command: list[str], seed: int, build: Path | None, folder: Path, partner: Partner | None
    ) -> None:
        environment = child_environment() | {SEED_VARIABLE: str(seed)}
        with self.lock:
            if self.dismissed:
                raise SimulationError("the run was stopped")
            process = subprocess.Popen(
                command, cwd=build or folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=STDOUT
            )
            self.processes.append(process)
        done, complaints = 0.0, []
        with process:
            assert process.stdin and process.stdout
            for line in (raw.decode(errors="replace") for raw in process.stdout):
                if partner and line.startswith(QUESTION):
                    process.stdin.write(partner.answer(np.array(line.split()[1:], float)).astype(float).tobytes())
                    process.stdin.flush()
                    continue
                try:
                    before, done = done, float(line)
                    self.advance(done - before)
                except ValueError:
                    complaints.append(line)
        # Brian2's binaries print a failure to read or write an array, and then carry on regardless.
        if process.returncode or done < 1 or (build and complaints):
            raise SimulationError(
                f"a network failed at {done:.0%} of its run, with status {process.returncode}\n"
                + "".join(complaints[-80:])
            )


def _write(inputs: Inputs, folder: Path) -> list[str]:
    for name, values in inputs.items():
        np.asarray(values, np.float64).tofile(folder / name)
    return [f"{name}={folder / name}" for name in inputs]
