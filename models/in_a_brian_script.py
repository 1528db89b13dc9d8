"""The dopamine circuit and the three-factor synapse in an ordinary Brian2 script.

Two inputs take turns to drive some neurons. Reward follows the first, whose synapses grow.
"""

import brian2
from brian2 import Hz, ms, second

from neurorl.circuits.components import dopamine_circuit, three_factor_synapses

brian2.prefs.codegen.target = "numpy"
brian2.defaultclock.dt = 1 * ms
brian2.seed(0)

cues = brian2.PoissonGroup(2, "100*Hz*int(int(t/(200*ms)) % 10 == 5*i)")
cells = brian2.NeuronGroup(10, "dv/dt = -v/(20*ms) : 1", threshold="v > 1", reset="v = 0", method="exact")
value = brian2.PoissonGroup(1000, 20 * Hz)  # any group whose rate is tonic + gain * V; here V is 0

dopamine = dopamine_circuit(value, tonic=20 * Hz, gain=100 * Hz)
synapses = three_factor_synapses(cues, cells, dopamine, "v_post += w", eta=0.01, tau_eligibility=200 * ms)
synapses.w = 0.6
spikes = brian2.SpikeMonitor(dopamine.neurons)
network = brian2.Network(cues, cells, value, synapses, spikes, dopamine.objects)

for _ in range(2):
    for size, duration in ((0, 200 * ms), (1, 200 * ms), (0, 1600 * ms)):
        dopamine.world.reward = size
        network.run(duration)

rewarded = (spikes.t / second % 2 > 0.2) & (spikes.t / second % 2 < 0.4)
burst = rewarded.sum() / (len(dopamine.neurons) * 0.4)
weights = synapses.w[:].reshape(2, -1).mean(1)
print(
    f"Dopamine fires at {burst:.1f} Hz during reward. Weights went from 0.6 to {weights[0]:.2f} and {weights[1]:.2f}."
)
