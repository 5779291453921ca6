"""Time per start of a growth mixture against lcmm and flexmix."""

from collections.abc import Iterator
from pathlib import Path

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


def small_trial() -> pd.DataFrame:
    tables = simulate_trials("escitalopram_trials", seed=15, patients=300)
    fresh = tables["visits"].merge(tables["subjects"]).rename(columns=str.lower).rename(columns={"madrs": "score"})
    return fresh[["arm", "week", "score"]].assign(subject=fresh["patient"].factorize()[0] + 1)


def measure() -> Iterator[Row]:
    cases = [
        ("gmm.csv", given_input("gmm.csv"), ["lcmm", "flexmix"]),
        ("gmm_irregular.csv", given_input("gmm_irregular.csv"), ["lcmm"]),
        ("300 patients", small_trial(), ["lcmm", "flexmix"]),
    ]
    for name, visits, peers in cases:
        if visits is not None:
            seconds, fit = per_start(visits, Family({"piecewise": [2, 4]}), 3, ["arm"])
            for peer in peers:
                theirs = run_r(Path(__file__).with_suffix(".R"), visits, peer, "2" if peer == "lcmm" else "1")
                gap = f"log-likelihood {fit.loglik - theirs['loglik']:+z.3f}" if theirs else ""
                yield Row("3-class mixture, per start", name, seconds, peer, theirs and theirs["seconds"], gap)
