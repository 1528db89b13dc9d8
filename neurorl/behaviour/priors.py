"""Group-level priors, estimated from the data by expectation-maximisation with Laplace's approximation."""

from typing import NamedTuple

import numpy as np

from neurorl.behaviour.search import Objective, derivatives, descend

NARROWEST, MAX_ROUNDS = 0.005, 100


class Prior(NamedTuple):
    """Independent Gaussians on the positions of the search, which are nearly logarithmic for rates and gains."""

    mean: np.ndarray
    sd: np.ndarray

    def added_to(self, f: Objective) -> Objective:
        return lambda subjects, x: f(subjects, x) + 0.5 * (((x - self.mean) / self.sd) ** 2).sum(1)


def group_prior(f: Objective, subjects: np.ndarray, x: np.ndarray) -> Prior:
    """`x` holds each subject's maximum-likelihood position."""
    prior = Prior(np.median(x, 0), np.maximum(x.std(0), 0.1))
    for _ in range(MAX_ROUNDS):
        x = descend(prior.added_to(f), subjects, x, 1e-4)[0]
        curvature, axes = np.linalg.eigh(derivatives(f, subjects, x)[1])
        precision = np.einsum("nik,nk,njk->nij", axes, curvature.clip(0), axes) + np.diag(prior.sd**-2.0)
        spread = x.var(0) + np.linalg.inv(precision).diagonal(axis1=1, axis2=2).mean(0)
        before, prior = prior, Prior(x.mean(0), np.maximum(np.sqrt(spread), NARROWEST))
        if np.allclose(before, prior, rtol=0, atol=2e-4):
            break
    return prior
