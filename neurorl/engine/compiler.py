"""Compiling Brian2's generated project.

Brian2 writes about a hundred small files, and compiling them one by one mostly parses the standard
headers again. We join them into two units: the simulation loop and the making of plastic synapses,
fully optimised, and the rest of the set-up.
"""

import json
import math
import os
import re
import shlex
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from neurorl.errors import SimulationError
from neurorl.spreading import checked_workers

FLAGS = ["-std=c++17", "-w", "-I.", "-march=native", "-ffast-math"]
NEURON_LOOP = "for(int _idx=0; _idx<_N; _idx++)"
# Brian2 asks the system for the time after every step, for a report that we never request.
NO_TIMING = "#include <ctime>\n#define clock() clock_t()\n"
INCLUDE = re.compile(r"^\s*#include\s*([<\"].+[>\"])", re.MULTILINE)
_CORES = threading.Semaphore(checked_workers(None))  # more compilers than cores would only take memory


def find_compiler() -> list[str] | None:
    command = shlex.split(os.environ.get("CXX") or "c++")
    return command if shutil.which(command[0]) else None


def fingerprint(compiler: list[str]) -> str:
    """The compiler's predefined macros name its version and every CPU feature that it will use."""
    return call([*compiler, *FLAGS, "-E", "-dM", "-x", "c++", os.devnull], Path())


def compile_project(compiler: list[str], project: Path) -> Path:
    scheduled = set(re.findall(r"\.add\(&\w+, _run_(\w+)\)", (project / "main.cpp").read_text()))
    code_objects = sorted((project / "code_objects").glob("*.cpp"))
    loop = [file for file in code_objects if file.stem in scheduled or "synapses_synapses_create" in file.stem]
    set_up = [file for file in code_objects if file not in loop]
    library = sorted([*project.glob("*.cpp"), *project.glob("brianlib/*.cpp")])
    plain = [file.relative_to(project).as_posix() for file in library if file.name != "network.cpp"]
    hints = json.loads((project / "hints.json").read_text())
    (project / "loop.cc").write_text(NO_TIMING + _unit(loop, ["network.cpp"], **hints))
    (project / "set_up.cc").write_text(_unit(set_up, plain, {}, {}))
    commands = [[*compiler, *FLAGS, "-O3", "-c", "loop.cc"], [*compiler, *FLAGS, "-O0", "-c", "set_up.cc"]]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda command: call(command, project), commands))
    call([*compiler, *FLAGS, "loop.o", "set_up.o", "-o", "main"], project)
    return project / "main"


def _unit(code_objects: list[Path], plain: list[str], gates: dict[str, str], runs: dict[str, int]) -> str:
    """Code objects repeat their helper functions, so each gets a namespace, with headers kept outside."""
    headers = dict.fromkeys(name for file in code_objects for name in INCLUDE.findall(file.read_text()))
    lines = [f"#include {header}" for header in headers]
    for file in code_objects:
        lines.append(f"namespace in_{file.stem} {{\n{_vectorisable(file.read_text(), runs)}\n}}")
        guard = f"if ({gates[file.stem]}) " if file.stem in gates else ""
        for function in re.findall(r"^void (\w+)\(\);", file.with_suffix(".h").read_text(), re.MULTILINE):
            lines.append(f"void {function}() {{ {guard}in_{file.stem}::{function}(); }}")
    return "\n".join([*lines, *(f'#include "{name}"' for name in plain), ""])


def _vectorisable(source: str, runs: dict[str, int]) -> str:
    """Tell the compiler what it cannot see through linked variables.

    Neurons update independently, and a run of them with the same index reads the same value, which needs no gather.
    """
    if "rand" in source or NEURON_LOOP not in source:  # draws must keep their order
        return source
    used = {name: length for name, length in runs.items() if f"_ptr{name}[_idx]" in source}
    for name in used:
        source = source.replace(f"_ptr{name}[_idx]", f"_ptr{name}[_run]")
    length = math.gcd(*used.values()) or "_N"
    loops = (
        f"for(int _run=0; _run<_N; _run+={length})\n#pragma GCC ivdep\nfor(int _idx=_run; _idx<_run+{length}; _idx++)"
    )
    return source.replace(NEURON_LOOP, loops)


def call(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> str:
    with _CORES:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, errors="replace")
    if done.returncode:
        raise SimulationError(
            f"building the network failed: {command[0]} ended with status {done.returncode}\n{done.stderr[-3000:]}"
        )
    return done.stdout
