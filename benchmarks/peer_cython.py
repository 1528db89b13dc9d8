"""Plain Brian2 in runtime mode with Cython: neurorl's own network, with every synapse updated at every step."""

import brian2
import numpy as np

import neurorl
from neurorl.circuits import anatomy, blocks, network
from neurorl.engine.reporting import report_progress


def run_here(chosen, shared, *_):
    """Takes the place of the engine."""
    results = []
    for block in chosen:
        assembly = network.build(block.blueprint.spec)
        tables = {table.name: table.values for table in assembly.tables}

        def array(name, assembly=assembly, tables=tables):
            owner, variable = name.split(".")
            return tables[owner] if owner in tables else assembly.network[owner].variables[variable].get_value()

        for name, values in {**shared, **block.inputs()}.items():
            array(name).flat = np.ravel(values)
        duration = anatomy.WARM_UP + shared["world.step_limit"] * anatomy.CYCLE + anatomy.BAR
        assembly.network.run(duration * brian2.ms, namespace={})
        results.append(block.read({name: array(name) for name in assembly.outputs}))
    return results


def rewards(agents, steps):
    brian2.prefs.codegen.target = "cython"
    brian2.BrianLogger.log_level_error()
    unused = "cdef double report_progress(double done, int agent, int agents):\n    return done"
    report_progress.implementations.add_implementation("cython", unused)
    blocks.run_blocks = run_here
    run = neurorl.simulate("gridworld", "spiking", agents=agents, steps=steps, plasticity="stepwise", progress=False)
    return run.reward.values
