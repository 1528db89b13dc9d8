"""Brian2 functions through which a running network talks to the Python process that started it.

Standalone binaries have no callbacks, but they have standard streams. One group tells a number for each
of its units, on one line. Another then hears a number for each of its own, as raw doubles.
"""

import sys

import brian2
import numpy as np

from neurorl.engine.blueprint import QUESTION

TELL = f"""
inline double tell(double value, int unit, int units) {{
    std::cout << (unit ? "" : "{QUESTION}") << ' ' << value;
    if (unit == units - 1) std::cout << std::endl;
    return value;
}}
"""
HEAR = """
inline double hear(int) {
    double value;
    if (fread(&value, sizeof value, 1, stdin) != 1) exit(1);
    return value;
}
"""


@brian2.implementation("cpp", TELL)
@brian2.check_units(value=1, unit=1, units=1, result=1)
def tell(value: np.ndarray, unit: np.ndarray, units: int) -> np.ndarray:
    if np.size(unit):  # event code also runs, on no one, between events
        print(QUESTION, *value, flush=True)
    return value


@brian2.implementation("cpp", HEAR)
@brian2.check_units(unit=1, result=1)
def hear(unit: np.ndarray) -> np.ndarray:
    return np.frombuffer(sys.stdin.buffer.read(8 * np.size(unit)))
