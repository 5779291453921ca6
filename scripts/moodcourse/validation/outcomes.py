"""One simulated study of relapse, and one of prediction. Each function says which of its verdicts came out yes."""

from functools import lru_cache

import numpy as np
import pandas as pd

from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome, population
from moodcourse.analyses.early_improvement.model import Fit
from moodcourse.analyses.early_improvement.patients import prepare_patients
from moodcourse.analyses.early_improvement.performance import measures
from moodcourse.analyses.early_improvement.plan import draw_plan
from moodcourse.analyses.principal_points.model import classify, place_points
from moodcourse.analyses.principal_points.points import points_table
from moodcourse.analyses.principal_points.population import fit_population
from moodcourse.analyses.principal_points.relapse import compare_relapse
from moodcourse.analyses.principal_points.windows import Window
from moodcourse.config.early_improvement import EarlyImprovementConfig
from moodcourse.seeds import stream
from moodcourse.simulation.fluoxetine import PLACEBO_HAZARD_RATIO
from moodcourse.simulation.reading import read_cohort
from moodcourse.validation.scenarios import rejects

POOL = "antidepressant_trials"
SAMPLES_PER_POOL = 5


def relapse(seed: int, replicate: int) -> dict[str, float]:
    """The paper's six groups and its first window. The drug has the same hazard ratio in every group."""
    study = read_cohort("fluoxetine_study_a", int(stream(seed, "relapse", replicate).integers(2**31)))
    partitions = place_points(fit_population(study, "cubic")[0], study, [6])
    window = Window(study.description.name, 0, 14)
    groups, overall, _ = compare_relapse([(study, classify(partitions, study))], points_table(partitions), [window])
    return {
        "arm by group": rejects(overall["interaction_p"].iloc[0]),
        "common hazard ratio": _share_covered(overall),
        "hazard ratios in groups": _share_covered(groups),
    }


def prediction(seed: int, replicate: int) -> dict[str, bool]:
    """A pool's held-out patients are the population, so each model's true AUC is known. A sample is drawn from them."""
    verdicts = {}
    for fit, held_out, truth in _fitted_pool(seed, replicate // SAMPLES_PER_POOL):
        drawn = stream(seed, "prediction", replicate).integers(len(held_out), size=len(held_out))
        found = measures(fit, held_out.iloc[drawn])
        verdicts[f"AUC of {fit.model}"] = found["auc_low"] <= truth <= found["auc_high"]
    return verdicts


def _share_covered(ratios: pd.DataFrame) -> float:
    low, high = ratios[["hazard_ratio_low", "hazard_ratio_high"]].dropna().to_numpy().T
    return float(np.mean((low <= 1 / PLACEBO_HAZARD_RATIO) & (high >= 1 / PLACEBO_HAZARD_RATIO)))


@lru_cache(maxsize=1)
def _fitted_pool(seed: int, number: int) -> list[tuple[Fit, pd.DataFrame, float]]:
    dataset = read_cohort(POOL, int(stream(seed, "pool", number).integers(2**31)))
    config = EarlyImprovementConfig(method="early_improvement", dataset=POOL, demographics=["AGE", "GENDER"], age="AGE")
    plan, split = draw_plan(dataset, config, seed)
    patients = prepare_patients(plan, dataset, split)
    fitted = fit_outcome(Procedure(plan, seed), patients[~patients["held_out"]], "response", 6, ["total", "items"])
    held_out = population(patients[patients["held_out"]], "response", 6, "items")
    return [(each.fit, held_out, measures(each.fit, held_out)["auc"]) for each in fitted]
