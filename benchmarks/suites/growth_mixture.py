"""Time per start of a growth mixture against lcmm and flexmix, and of latent classes against StepMix."""

import time
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Row, given_input, run_r, timed
from moodcourse.analyses.growth_mixture.fits import Family, Fit, fit_family, fit_model
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.data.dataset import Dataset, Description
from moodcourse.data.scales import SCALES
from moodcourse.simulation.escitalopram import simulate_trials

STARTS = 20


def per_start(visits: pd.DataFrame, family: Family, classes: int, membership: list[str]) -> tuple[float, Fit]:
    """The whole fit, from the patients to the ordered classes, over the starts that were asked for."""
    keyed = visits.assign(trial="study")
    subjects = keyed[["trial", "subject", "arm"]].drop_duplicates().reset_index(drop=True)
    sample = Sample.learn(Dataset(Description("benchmark", SCALES["madrs"]), keyed, subjects), membership, 1)
    *_, smaller = fit_family(sample, family, classes - 1, starts=4)
    seconds, fit = timed(lambda: fit_model(sample, family, smaller, STARTS, seed=1), repeats=3)
    return seconds / (len(fit.starts) - 1), fit


def stepmix(visits: pd.DataFrame, starts: int = 5) -> dict[str, float] | None:
    if not find_spec("stepmix"):
        return None
    from stepmix.stepmix import StepMix

    scores = visits.pivot(index="subject", columns="week", values="score").to_numpy()
    started = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        model = StepMix(9, measurement="gaussian_diag_nan", n_init=starts, random_state=1, progress_bar=0).fit(scores)
    return {"seconds": (time.process_time() - started) / starts, "loglik": model.score(scores) * len(scores)}


def measure() -> Iterator[Row]:
    tables = simulate_trials("escitalopram_trials", seed=15, patients=300)
    fresh = tables["visits"].merge(tables["subjects"]).rename(columns=str.lower).rename(columns={"madrs": "score"})
    fresh = fresh[["arm", "week", "score"]].assign(subject=fresh["patient"].factorize()[0] + 1)
    regular = given_input("gmm.csv")
    cases = [
        ("gmm.csv", regular, ["lcmm"]),
        ("gmm_irregular.csv", given_input("gmm_irregular.csv"), ["lcmm"]),
        ("300 patients", fresh, ["lcmm", "flexmix"]),
    ]
    for name, visits, peers in cases:
        if visits is not None:
            seconds, fit = per_start(visits, Family({"piecewise": [2, 4]}), 3, ["arm"])
            for peer in peers:
                theirs = run_r(Path(__file__).with_suffix(".R"), visits, peer, "2" if peer == "lcmm" else "1")
                gap = f"log-likelihood {fit.loglik - theirs['loglik']:+z.3f}" if theirs else ""
                yield Row("3-class mixture, per start", name, seconds, peer, theirs and theirs["seconds"], gap)
    for name, visits in {"gmm.csv": regular, "300 patients": fresh}.items():
        if visits is not None:
            seconds, fit = per_start(visits, Family(None, "shared", "visit"), 9, [])
            other = stepmix(visits)
            gap = f"log-likelihood {np.subtract(fit.loglik or 0, other['loglik']):+z.1f}" if other else ""
            yield Row("9 latent classes, per start", name, seconds, "StepMix", other["seconds"] if other else None, gap)
