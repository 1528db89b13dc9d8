"""A plasticity rule of your own: dopamine-modulated STDP, with an eligibility trace at every synapse.

A choice leads down one of two corridors, and only one pays, 1.2 s later. Dopamine reports raw reward here,
so no critic helps: the trace alone must bridge the delay, and a short one cannot.
"""

import numpy as np

import neurorl
from neurorl.tasks import from_matrices


def stdp(trace_ms):
    return neurorl.Plasticity(
        "actor",
        f"""
        dbefore/dt = -before/(20*ms) : 1 (event-driven)
        dafter/dt = -after/(20*ms) : 1 (event-driven)
        deligibility/dt = -eligibility/({trace_ms}*ms) : 1 (clock-driven)
        dw/dt = teaching*eligibility : 1 (clock-driven)
        """,
        on_pre="before += 1; eligibility -= 0.5*after",
        on_post="after += 1; eligibility += before",
    )


# State 0 is the choice; 1, 3, 5 and 2, 4, 6 are the corridors; 7 is the end.
P = np.eye(8)[[[1, 2], [3, 3], [4, 4], [5, 5], [6, 6], [7, 7], [7, 7], [7, 7]]]
corridors = from_matrices(P, P * (np.arange(8) == 6)[:, None, None], np.arange(8) == 0, np.arange(8) == 7)


def late_success(trace_ms, **options):
    parts = [stdp(trace_ms), neurorl.Teaching("signal = outcome : 1")]
    run = neurorl.simulate(corridors, "spiking", episodes=60, alpha=0, alpha_actor=2, parts=parts, **options)
    return float(neurorl.by_episode(run)["return"][:, 40:].mean())


if __name__ == "__main__":
    for trace_ms in (1000, 50):
        print(f"With a trace of {trace_ms} ms, {late_success(trace_ms):.0%} of late choices pay; chance is 50%.")
