"""Value neurons of your own: adaptive exponential integrate-and-fire cells.

neurorl compare gridworld --part models/adaptive_neurons.py:adaptive
"""

import neurorl

adaptive = neurorl.Neuron(
    "value",
    """
    dv/dt = (10*nS*(-70*mV - v + 2*mV*exp((v + 50*mV)/(2*mV))) - adaptation + drive*nA)/(200*pF) : volt
    dadaptation/dt = (2*nS*(v + 70*mV) - adaptation)/(100*ms) : amp
    """,
    threshold="v > -45*mV",
    reset="v = -70*mV + 2*mV*rand(); adaptation += 10*pA",
    initial={"v": "-70*mV + 20*mV*rand()"},
)

if __name__ == "__main__":
    print(neurorl.compare("gridworld", parts=[adaptive], agents=16, steps=1000))
