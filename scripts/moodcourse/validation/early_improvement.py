"""Check early improvement on simulated pools: is the truth recovered, and do permuted outcomes give no signal?

python -m moodcourse.validation.early_improvement
"""

import numpy as np
import pandas as pd

from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome, population
from moodcourse.analyses.early_improvement.model import Fit
from moodcourse.analyses.early_improvement.names import item_label
from moodcourse.analyses.early_improvement.patients import covariate_column, prepare_patients
from moodcourse.analyses.early_improvement.plan import Plan, draw_plan
from moodcourse.analyses.early_improvement.terms import label_of
from moodcourse.config.early_improvement import MODELS, EarlyImprovementConfig
from moodcourse.evaluation.roc import auc
from moodcourse.seeds import stream
from moodcourse.simulation.antidepressant_trials import ITEM_EFFECTS, true_log_odds
from moodcourse.simulation.reading import read_cohort

COHORT, POOLS, PERMUTATIONS = "antidepressant_trials", 10, 50
CONFIG = EarlyImprovementConfig(
    method="early_improvement",
    dataset=COHORT,
    demographics=["AGE", "GENDER"],
    age="AGE",
    treatment_groups={"SSRI": ["paroxetine", "fluoxetine", "escitalopram"], "SNRI": ["duloxetine", "venlafaxine"]},
)


def pool(seed: int) -> tuple[Plan, pd.DataFrame]:
    dataset = read_cohort(COHORT, seed)
    plan, split = draw_plan(dataset, CONFIG, seed)
    return plan, prepare_patients(plan, dataset, split).dropna(subset="response_6")


def fitted_and_judged(plan: Plan, patients: pd.DataFrame, seed: int) -> list[tuple[Fit, pd.DataFrame, float]]:
    results = []
    for each in fit_outcome(Procedure(plan, seed), patients[~patients["held_out"]], "response", 6, MODELS):
        unseen = population(patients[patients["held_out"]], "response", 6, each.fit.model)
        results.append((each.fit, unseen, auc(each.fit.probability(unseen), unseen["response_6"])))
    return results


def recovery() -> pd.DataFrame:
    rows = []
    for seed in range(1, POOLS + 1):
        for fit, unseen, area in fitted_and_judged(*pool(seed), seed):
            truth = true_log_odds(
                {item: unseen[f"improved_{item}"] for item in ITEM_EFFECTS},
                unseen["total_improved"],
                unseen["baseline_total"],
                unseen[covariate_column("AGE")],
                ~unseen["treated"],
            )
            selected = {label_of(term) for term in fit.equation.terms} if fit.equation else set()
            planted = np.mean([item_label(item) in selected for item in ITEM_EFFECTS])
            rows.append([fit.model, planted, area, auc(truth, unseen["response_6"]) - area])
    table = pd.DataFrame(rows, columns=["model", "planted items selected", "auc", "shortfall"])
    by_model = table.groupby("model", sort=False)
    return by_model.mean().assign(worst_shortfall=by_model["shortfall"].max())


def permutations() -> pd.DataFrame:
    plan, patients = pool(1)
    rows = []
    for number in range(PERMUTATIONS):
        permuted = patients.assign(response_6=stream(1, "permutation", number).permutation(patients["response_6"]))
        rows.append({fit.model: area for fit, _, area in fitted_and_judged(plan, permuted, 1)})
    return pd.DataFrame(rows).agg(["mean", "sem"]).T.add_prefix("permuted auc ")


if __name__ == "__main__":
    print(f"Simulated data: response at week 6 in {POOLS} pools, and {PERMUTATIONS} permutations of the first.")
    print(recovery().join(permutations()).round(4).to_string())
