"""Time per start of nine latent classes against StepMix."""

import time
import warnings
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
import pandas as pd

from benchmarks.inputs import given_input
from benchmarks.rows import Race, Theirs
from benchmarks.suites.growth_mixture import per_start, small_trial
from moodcourse.analyses.growth_mixture.families import Family

PEERS = ["stepmix"]
CLASSES, PEER_STARTS = 9, 5


def stepmix(visits: pd.DataFrame, sd: float) -> dict[str, float]:
    """Seconds per start and the best log-likelihood.

    With missed visits StepMix has no variance common to all classes but a fixed one, so it is given ours.
    """
    from stepmix.stepmix import StepMix

    scores = visits.pivot(index="subject", columns="week", values="score").to_numpy() / sd
    model = StepMix(CLASSES, measurement="gaussian_unit_nan", n_init=PEER_STARTS, random_state=1, progress_bar=0)
    started = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        model.fit(scores)
    seconds = (time.process_time() - started) / PEER_STARTS
    return {"seconds": seconds, "loglik": model.score(scores) * len(scores) - len(visits) * np.log(sd)}


def measure() -> Iterator[Race]:
    for name, visits in {"gmm.csv": given_input("gmm.csv"), "300 patients": small_trial()}.items():
        if visits is not None:
            seconds, fit = per_start(visits, Family(None), CLASSES, [])
            sd = float(np.sqrt(fit.fitted.mixture.parameters.residuals[0]))
            answer = stepmix(visits, sd) if find_spec("stepmix") else None
            yield Race("9 latent classes, per start", name, seconds, "StepMix", 10, Theirs.of(answer, fit.loglik))
