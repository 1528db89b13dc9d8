"""The process that imports Brian2, whose devices, clocks and signal handlers are global.

It either writes a C++ project into the working folder, or runs one block on the NumPy target. Both
take and give arrays as raw files, the way Brian2's own binaries do.
"""

import gc
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import brian2
import numpy as np

from neurorl.engine.blueprint import SEED_VARIABLE, Assembly
from neurorl.engine.tuning import hints, use_own_templates

FOREVER = 1e9 * brian2.second


def generate(build: Callable[[], Assembly]) -> None:
    gc.disable()  # generating code is brief, and makes a great many objects
    brian2.set_device("cpp_standalone", build_on_run=False)
    use_own_templates()
    seed = f'brian::_random_generators[0].seed(std::stoul(getenv("{SEED_VARIABLE}")));'
    brian2.device.insert_code("after_start", seed)
    assembly = build()
    assembly.network.run(FOREVER, namespace={})
    brian2.device.build(directory=".", compile=False, run=False)
    Path("hints.json").write_text(json.dumps(hints(assembly)))
    _write_manifest(assembly, Path(), lambda name, variable: brian2.device.get_array_filename(variable))


def interpret(build: Callable[[], Assembly], results: Path, assignments: list[str]) -> None:
    brian2.prefs.codegen.target = "numpy"
    brian2.seed(int(os.environ[SEED_VARIABLE]))
    assembly = build()
    arrays = {f"{table.name}.values": table.values for table in assembly.tables}
    for name, _, path in (assignment.partition("=") for assignment in assignments):
        array = arrays[name] if name in arrays else assembly.variable(name).get_value()
        array[...] = np.fromfile(path).reshape(array.shape)
    assembly.network.run(FOREVER, namespace={})

    def dump(name: str, variable: Any) -> str:
        np.asarray(variable.get_value()).tofile(results / name)
        return name

    _write_manifest(assembly, results, dump)


def _write_manifest(assembly: Assembly, folder: Path, file_of: Callable[[str, Any], str]) -> None:
    """List the outputs, and every neuron's state so that the parent can check that it stayed finite."""
    groups = [group for group in assembly.network.objects if isinstance(group, brian2.NeuronGroup)]
    state = [f"{group.name}.{name}" for group in groups for name in group.equations.diff_eq_names]
    variables = {name: assembly.variable(name) for name in [*assembly.outputs, *state]}
    manifest = {name: (file_of(name, v), np.dtype(v.dtype).str) for name, v in variables.items()}
    (folder / "manifest.json").write_text(json.dumps(manifest))


def main(builder: str, spec: str, *arguments: str) -> None:
    brian2.prefs.reset_to_defaults()  # a user's preference files must not change the model
    brian2.prefs.core.stop_on_keyboard_interrupt = False  # or Ctrl-C would look like a finished run
    sys.excepthook = sys.__excepthook__  # Brian2's own asks for a bug report
    sys.tracebacklimit = 0
    brian2.BrianLogger.log_level_error()

    def build() -> Assembly:
        return resolve_name(builder)(json.loads(spec))

    if arguments:
        interpret(build, Path(arguments[1]), list(arguments[2:]))
    else:
        generate(build)


if __name__ == "__main__":
    main(*sys.argv[1:])
