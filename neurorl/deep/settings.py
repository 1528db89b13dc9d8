"""The deep actor-critic's parameters, which can be listed without JAX."""

from neurorl.parameters import LEARNING, Parameter

DEFAULT_STEPS = 50_000
DEEP = {
    "alpha": Parameter(0.01, "Adam step size of the value network", 0, 1),
    "alpha_actor": Parameter(0.002, "Adam step size of the policy network", 0, 1),
    "gamma": LEARNING["gamma"]._replace(default=0.99),
    "lam": LEARNING["lam"]._replace(default=0.95),
    "hidden": Parameter(32, "units in each of two hidden layers", 1, 4096),
    "batch": Parameter(500, "steps between updates", 1, 100_000),
}
