"""Train in the algorithm, hand the weights to the spiking network, and look at its spikes."""

from matplotlib.figure import Figure

import neurorl

trained = neurorl.simulate("gridworld", agents=1)
run = neurorl.simulate("gridworld", "spiking", steps=8, agents=1, start_from=trained, record=["spikes"])

figure = Figure(figsize=(9, 7), layout="constrained")
for number, axes in enumerate(figure.subplots(run.sizes["population"], sharex=True)):
    own = run.spike_population == number
    axes.plot(run.spike_time[own], run.spike_neuron[own], "k.", markersize=1)
    axes.set_ylabel(f"{run.population.values[number]} cell")
axes.set_xlabel("Time (s)")
figure.savefig("spikes.png", dpi=150)
