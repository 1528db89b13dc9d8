"""Making Brian2's generated code faster without changing what it computes."""

from typing import Any

import brian2
import numpy as np
from brian2.devices.cpp_standalone import CPPStandaloneCodeObject
from brian2.synapses.synapses import SynapticPathway

from neurorl.engine.blueprint import Assembly

# SplitMix64, started for each piece of code from Brian2's own generator, whose draws cost more.
RAND = """
inline double _rand(const int) {
    static uint64_t state = brian::_random_generators[0].rand() * 0x1p53;
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return ((z ^ z >> 31) >> 11) * 0x1p-53;
}
"""
SHORTEST_RUN = 24  # the compiler unrolls shorter loops, and then does not vectorise them


def use_own_templates() -> None:
    CPPStandaloneCodeObject.templater = CPPStandaloneCodeObject.templater.derive("neurorl.engine")
    brian2.DEFAULT_FUNCTIONS["rand"].implementations.add_implementation(CPPStandaloneCodeObject, RAND, name="_rand")


def hints(assembly: Assembly) -> dict[str, Any]:
    """For the compiler: the condition under which each piece of code runs, and the index arrays that hold runs."""
    name_of = brian2.device.get_array_name
    gates = {
        code.name: f"brian::{name_of(assembly.variable(gate))}[0]"
        for runner, gate in assembly.gates
        for code in runner.code_objects
    }
    runs = {}
    for part in assembly.network.sorted_objects:
        if isinstance(part, SynapticPathway):  # our template needs no queue
            assert not np.any(brian2.device.array_cache.get(part.variables["delay"]))
            gates |= {code.name: "false" for code in part.code_objects if "push_spikes" in code.name}
        for name in part.equations.parameter_names if isinstance(part, brian2.NeuronGroup) else ():
            variable = part.variables[name]
            values = brian2.device.array_cache.get(variable) if variable.constant and variable.is_integer else None
            if values is not None:
                runs[name_of(variable)] = int(np.gcd.reduce([len(values), *(1 + np.flatnonzero(np.diff(values)))]))
    return {"gates": gates, "runs": {name: length for name, length in runs.items() if length >= SHORTEST_RUN}}
