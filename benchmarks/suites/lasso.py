"""Ten-fold lasso paths against cv.glmnet, the mixed lasso against glmmLasso, and the refit against glmer."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.inputs import given_input
from benchmarks.peers import run_r
from benchmarks.rows import Race, Theirs
from benchmarks.timing import timed
from moodcourse.lasso.path import cross_validate
from moodcourse.lasso.problem import Binomial, Cox, Outcome, Poisson, Problem
from moodcourse.lasso.refit import fit_mixed_logistic

SCRIPT = Path(__file__).with_suffix(".R")
PEERS = ["glmnet", "glmmLasso", "lme4"]
FOLDS = 10
# glmer needs over a minute for 46 terms.
GLMER_SECONDS = 10
# glmnet's own tolerance leaves its objective about this far from the least.
SAME_OBJECTIVE = 1e-6


def table(x: pd.DataFrame | np.ndarray, **columns: object) -> pd.DataFrame:
    """The layout that both sides read: terms x0, x1, ..., the folds, and the outcome's columns."""
    return pd.DataFrame(np.asarray(x, dtype=float)).add_prefix("x").assign(fold=np.arange(len(x)) % FOLDS, **columns)


def simulated(patients: int, items: int, seed: int) -> pd.DataFrame:
    """Correlated yes/no items and all their products, in 31 trials."""
    rng = np.random.default_rng(seed)
    main = rng.normal(size=(patients, items)) + 0.6 * rng.normal(size=(patients, 1)) > rng.uniform(-0.3, 1, items)
    x = np.column_stack([main, *(main[:, a] & main[:, b] for a, b in combinations(range(items), 2))])
    trial = rng.integers(31, size=patients)
    logit = main[:, :6] @ np.linspace(0.7, 0.2, 6) - 1 + rng.normal(0, 0.3, 31)[trial]
    return table(x, y=rng.binomial(1, expit(logit)), trial=trial)


def problem_of(data: pd.DataFrame, family: str = "binomial", mixed: bool = False) -> Problem:
    outcomes: dict[str, Outcome] = {"binomial": Binomial(data["y"]), "poisson": Poisson(data["y"])}
    outcome = Cox(data["time"], data["y"]) if family == "cox" else outcomes[family]
    x = data.filter(regex="^x").to_numpy()
    return Problem(x, outcome, data.get("weight"), data.get("offset"), groups=data["trial"] if mixed else None)


def against_glmnet(name: str, data: pd.DataFrame, family: str) -> Race:
    problem = problem_of(data, family)
    seconds, ours = timed(partial(cross_validate, problem, data["fold"]))
    peer, theirs = run_r(SCRIPT, data, family), None
    if peer:
        weights = np.asarray(data.get("weight", np.ones(len(data))))
        scale = np.sqrt(np.cov(np.asarray(problem.x).T, aweights=weights, bias=True).diagonal())
        shared = min(len(ours.deviance), len(peer["penalties"]))
        # Deviances are taken from each side's null model, so that constants cancel.
        deviance = np.array([fit.deviance - ours.path.fits[0].deviance for fit in ours.path.fits])[:shared]
        gap = deviance - (np.array(peer["deviance"]) - peer["deviance"][0])[:shared]
        sizes = (np.abs(ours.path.coefficients[:shared]) - np.abs(peer["coefficients"][:shared])) @ scale
        gap = gap / (2 * weights.sum()) + ours.path.penalties[:shared] * sizes
        agreement = (
            f"best penalty {ours.best + 1} of {len(ours.deviance)}, theirs {peer['best'] + 1} of "
            f"{len(peer['penalties'])}; objective {gap.mean():+.0e} on average, {gap.max():+.0e} at worst"
        )
        theirs = Theirs(peer["seconds"], agreement, gap.max() < SAME_OBJECTIVE)
    return Race(f"10-fold lasso path, {family}", name, seconds, "cv.glmnet", 4, theirs)


def against_glmmlasso(name: str, data: pd.DataFrame) -> Race:
    """Our whole cross-validation over its number of fits, against their one fit at the penalty that it chose."""
    seconds, ours = timed(partial(cross_validate, problem_of(data, mixed=True), data["fold"]))
    peer, theirs = run_r(SCRIPT, data, "glmmLasso", str(ours.fit.penalty)), None
    if peer:
        both = np.array(peer["selected"])[ours.fit.selected].sum()
        agreement = f"{len(ours.fit.selected)} terms, theirs {sum(peer['selected'])}, {both} in common"
        theirs = Theirs(peer["seconds"], agreement, both >= 0.9 * len(ours.fit.selected))
    each = seconds / (len(ours.deviance) * (FOLDS + 1))
    return Race("Mixed lasso, per penalty and fold", name, each, "glmmLasso", 500, theirs)


def against_glmer(name: str, data: pd.DataFrame, terms: int) -> Race:
    data = data[[*data.columns[:terms], "y", "trial"]]
    seconds, ours = timed(partial(fit_mixed_logistic, data.iloc[:, :terms], data["y"], data["trial"]))
    theirs = Theirs.of(run_r(SCRIPT, data, "glmer", patience=GLMER_SECONDS), ours.loglik)
    return Race(f"Mixed logistic refit, {terms} terms", name, seconds, "glmer", 100, theirs)


def measure() -> Iterator[Race]:
    if (items := given_input("items.csv")) is not None:
        items = table(items.drop(columns=["trial", "y"]), y=items["y"], trial=items["trial"])
        yield against_glmnet("items.csv", items, "binomial")
        yield against_glmmlasso("items.csv", items)
        yield against_glmer("items.csv", items, 46)
    if (survey := given_input("survey.csv")) is not None:
        weighted = partial(table, survey.loc[:, :"count_ge16"], weight=survey["weight"])
        yield against_glmnet(
            "survey.csv", weighted(y=survey["episode_years"], offset=np.log(survey["years"])), "poisson"
        )
        yield against_glmnet("survey.csv", weighted(y=survey["hospitalised"], time=survey["time"]), "cox")
        yield against_glmnet("survey.csv", weighted(y=survey["disabled"]), "binomial")
    small, large = simulated(400, 8, 31), simulated(5000, 24, 32)
    yield against_glmnet("400 patients, 36 terms", small, "binomial")
    yield against_glmmlasso("400 patients, 36 terms", small)
    yield against_glmer("400 patients", small, 8)
    yield against_glmer("5,000 patients", large, 8)
    yield against_glmnet("5,000 patients, 300 terms", large, "binomial")
