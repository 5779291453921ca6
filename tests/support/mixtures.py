"""The likelihood of a mixture, written out one patient at a time."""

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def naive_loglik(mixture, sample):
    total = 0.0
    for patient, priors in enumerate(mixture.priors(sample.columns)):
        one = sample.courses.take(np.array([patient]))
        classes = zip(mixture.curves(one.weeks, sample.columns[[patient]]), mixture.covariances(one.weeks), strict=True)
        total += logsumexp([multivariate_normal.logpdf(one.scores, *each) for each in classes], b=priors)
    return total
