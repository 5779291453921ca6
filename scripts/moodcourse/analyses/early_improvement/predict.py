"""Apply the frozen models to patients: those held out and those of another study alike."""

from pathlib import Path

import pandas as pd

from moodcourse.analyses.early_improvement.model import EarlyModels
from moodcourse.analyses.early_improvement.patients import outcome_column, patient_table, refuse_if_none_usable
from moodcourse.data.dataset import KEY, Dataset


def predict(model: str | Path, dataset: Dataset) -> pd.DataFrame:
    models = EarlyModels.load(model)
    return predictions(models, dataset.description.name, new_patients(models, dataset))


def new_patients(models: EarlyModels, dataset: Dataset) -> pd.DataFrame:
    if any(fit.model == "treatment" and fit.equation for fit in models.fits):
        models.plan.refuse_unknown_arms(dataset)
    patients = patient_table(models.plan, dataset).assign(
        simulated=models.plan.simulated or dataset.description.simulated
    )
    refuse_if_none_usable(dataset.description.name, patients["reason"])
    return patients


def predictions(models: EarlyModels, dataset: str, patients: pd.DataFrame) -> pd.DataFrame:
    """One row per patient and outcome, with each model's probability and its yes or no. Outcomes need not be known."""
    carried = [name for name in (*KEY, "treatment_group", "held_out") if name in patients]
    note = patients["reason"].astype(str)
    tables = []
    for (outcome, week), fits in models.by_outcome().items():
        table = patients[carried].assign(outcome=outcome, week=week)
        table["observed"] = patients[outcome_column(outcome, week)].astype("Int64")
        for fit in fits:
            probability = table[f"probability_{fit.model}"] = pd.Series(fit.probability(patients), patients.index)
            predicted = (probability >= fit.threshold).astype("Int64")
            table[f"predicted_{fit.model}"] = predicted.where(probability.notna())
        unscored = table.filter(like="probability_").isna().all(axis="columns") & (note == "")
        tables.append(
            table.assign(
                note=note.mask(unscored, "no model of this outcome was fitted for this arm"),
                simulated=patients["simulated"],
            )
        )
    table = pd.concat(tables, ignore_index=True)
    table.insert(0, "dataset", dataset)
    return table
