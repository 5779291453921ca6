"""The truth is recovered, nothing leaks, and awkward data give a stated result."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from moodcourse.analyses.early_improvement.checks.left_out import leave_trials_out
from moodcourse.analyses.early_improvement.checks.pooling import in_order, pool_trials, selection_frequencies
from moodcourse.analyses.early_improvement.checks.selection import resample_selection
from moodcourse.analyses.early_improvement.fitting import Procedure, fit_outcome, population
from moodcourse.analyses.early_improvement.terms import candidate_terms, design
from moodcourse.config.early_improvement import LASSO_MODELS, MODELS
from moodcourse.config.layouts.antidepressant_trials import LAYOUTS
from moodcourse.data.readers.harmonise import harmonise
from moodcourse.evaluation.resampling import bootstrap_sample
from moodcourse.evaluation.roc import auc
from moodcourse.lasso.path import lasso_at
from moodcourse.lasso.problem import Binomial, Problem
from moodcourse.simulation import antidepressant_trials as truth
from moodcourse.simulation.reading import read_cohort
from support.early import POOL, PRIMARY, analysed


def test_the_planted_items_are_found_in_the_whole_pool(tmp_path):
    models, patients, tables = analysed(read_cohort("antidepressant_trials"), **POOL, **PRIMARY)
    assert patients.trial.nunique() == 31
    assert patients.treated.value_counts().tolist() == pytest.approx([7800, 3000], abs=150)
    unseen = patients[patients.held_out & patients.treated].dropna(subset="response_6")
    improved = {item: unseen[f"improved_{item}"] for item in truth.ITEM_EFFECTS}
    log_odds = truth.true_log_odds(improved, unseen.total_improved, unseen.baseline_total, unseen["covariate:AGE"], 0)
    judged = tables["performance"].query("population == 'treated'").set_index("model")
    assert judged.n.tolist() == [len(unseen)] * 5
    terms = tables["coefficients"].set_index(["model", "term"])
    for model in LASSO_MODELS:
        assert judged.auc[model] == pytest.approx(auc(log_odds, unseen.response_6), abs=0.02)
        assert {f"item {item} improved" for item in improved} <= set(terms.loc[model].index)
    planted = {("items", f"item {item} improved"): effect for item, effect in truth.ITEM_EFFECTS.items()}
    for term, effect in planted.items():
        assert abs(terms.estimate[term] - effect) < 3 * terms.standard_error[term]
    # The standard error of an SD of 0.3 from 31 trials is at least 0.3 / sqrt(60).
    assert models.fits[2].equation.trial_sd == pytest.approx(truth.TRIAL_SD, abs=3 * 0.039)
    assert tables["comparisons"].query("model == 'items' and comparator == 'total'").difference_low.item() > 0


def test_held_out_patients_have_no_say_in_the_frozen_model(small_pool, small_analysis, tmp_path):
    models, patients, tables = small_analysis
    rng, visits, subjects = np.random.default_rng(1), small_pool.visits.copy(), small_pool.subjects.copy()
    theirs, items = patients.held_out.to_numpy()[small_pool.positions(visits)], list(small_pool.description.items)
    visits.loc[theirs, items] = rng.integers(0, 3, (theirs.sum(), len(items)))
    visits["score"] = visits[items].sum(axis="columns")
    visits = visits[~(theirs & (visits.week > 0) & (rng.random(len(visits)) < 0.3))]
    subjects.loc[patients.held_out, "AGE"] += 30
    subjects.loc[patients.held_out & (subjects.AGE > 80), "GENDER"] = "another"
    other, _, other_tables = analysed(
        replace(small_pool, visits=visits, subjects=subjects), **POOL, outcome_weeks=[6], folds=3
    )
    models.save(tmp_path / "a.json")
    other.save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    assert (tables["performance"].auc != other_tables["performance"].auc).all()


def test_permuted_outcomes_give_no_signal(small_analysis):
    models, patients, _ = small_analysis
    rng, patients, areas = np.random.default_rng(2), patients.dropna(subset="response_6"), []
    for _ in range(50):
        permuted = patients.assign(response_6=rng.permutation(patients.response_6))
        unseen = permuted[permuted.held_out & permuted.treated]
        fitted = fit_outcome(Procedure(models.plan, 1, 3), permuted[~permuted.held_out], "response", 6, MODELS[:3])
        areas.append([auc(each.fit.probability(unseen), unseen.response_6) for each in fitted])
    assert np.mean(areas, axis=0) == pytest.approx(0.5, abs=0.02)


def test_each_model_has_the_terms_of_the_plan(small_analysis):
    plan, patients = small_analysis[0].plan, small_analysis[1].query("reason == ''")
    counts = [len(candidate_terms(plan, model, patients, 0.9)[0]) for model in MODELS]
    assert counts == [4, 4, 4 + 2 * 17, 38 + 19 * 18 // 2, 209 + 2 * (1 + 209)]
    terms, dropped = candidate_terms(
        plan, "interactions", patients.assign(improved_3=0, improved_5=patients.improved_4), 0.9
    )
    assert dropped == {
        "item 3 improved": "constant among the training patients",
        "item 5 improved": "correlation 1.00 with item 4 improved",
    }
    assert len(terms) == 36 + 17 * 16 // 2


def test_the_threshold_is_youdens_in_the_training_patients(small_analysis):
    models, patients, _ = small_analysis
    training = patients[~patients.held_out & patients.treated].dropna(subset="response_6")
    fit, responds = models.fits[2], training.response_6.to_numpy() == 1
    probability = fit.probability(training)
    index = [
        np.mean(probability[responds] >= cut) - np.mean(probability[~responds] >= cut)
        for cut in [fit.threshold, *probability]
    ]
    assert index[0] == max(index)


@pytest.mark.parametrize(
    ("changes", "model", "note", "has_equation"),
    [
        ({"response_6": 0.0}, "total", "fewer than 5 training patients", False),
        ({"response_6": np.nan}, "items", "no training patient has a rating", False),
        ({"treatment_group": "SSRI"}, "treatment", "only one treatment group", False),
        ({"trial": "one"}, "items", "one trial", True),
        ({"response_6": lambda patients: patients.improved_1}, "items", "separate the outcomes", True),
    ],
)
def test_awkward_data_give_a_stated_result(small_analysis, changes, model, note, has_equation):
    plan, patients = small_analysis[0].plan, small_analysis[1].query("reason == ''")
    fit = fit_outcome(Procedure(plan, 1, 3), patients.assign(**changes), "response", 6, [model])[0].fit
    assert note in fit.note
    assert np.isfinite(fit.probability(patients[patients.treated])).all() == has_equation


def test_an_aliased_term_is_reported_and_changes_no_prediction(small_analysis):
    plan, patients = small_analysis[0].plan, small_analysis[1].query("reason == ''")
    patients = patients.assign(**{"covariate:AGE": patients.baseline_total + 9 * patients.total_improved})
    aliased, plain = (
        fit_outcome(Procedure(replace(plan, demographics=demographics), 1), patients, "response", 6, ["total"])[0]
        for demographics in ({"AGE": []}, {})
    )
    assert aliased.coefficients[-1]["note"] == "aliased with earlier terms"
    assert aliased.fit.probability(patients) == pytest.approx(plain.fit.probability(patients), nan_ok=True)


def test_a_left_out_trial_is_judged_by_a_fit_to_the_others(small_analysis):
    procedure, patients = Procedure(small_analysis[0].plan, 1, 3), small_analysis[1]
    models = ["total", "items"]
    trials = in_order(
        [leave_trials_out(procedure, patients, "response", 6, models, slice(at, None, 2)) for at in (1, 0)]
    )
    assert trials.trial.tolist() == [f"T0{number}" for number in range(1, 8) for _ in models]
    fit = fit_outcome(procedure, patients.query("trial != 'T03'"), "response", 6, ["items"])[0].fit
    own = patients.query("trial == 'T03' and treated").dropna(subset="response_6")
    areas = trials.pivot(index="trial", columns="model", values="auc")
    assert areas["items"]["T03"] == pytest.approx(auc(fit.probability(own), own.response_6))
    pooled = pool_trials(trials).iloc[1]
    assert pooled.auc == pytest.approx(areas["items"].mean())
    expected = ttest_1samp(areas["items"] - areas["total"], 0).confidence_interval()
    assert (pooled.difference_low, pooled.difference_high) == pytest.approx(tuple(expected))


def test_selection_frequencies_are_those_of_repeated_rows_however_they_are_batched(small_analysis):
    models, patients, _ = small_analysis

    def frequencies(*batches):
        arguments = Procedure(models.plan, 1), patients[~patients.held_out], models.fits[:3]
        return selection_frequencies([resample_selection(*arguments, batch) for batch in batches])

    whole = frequencies(range(12))
    pd.testing.assert_frame_equal(whole, frequencies(range(5), range(5, 12)))
    training = population(patients[~patients.held_out], "response", 6, "items")
    x, selected = design(candidate_terms(models.plan, "items", training, 0.9)[0], training), []
    for replicate in range(12):
        rows = bootstrap_sample(len(x), 1, "early improvement selection", replicate)
        problem = Problem(x[rows], Binomial(training.response_6.iloc[rows]), groups=training.trial.iloc[rows])
        selected.append(lasso_at(problem, models.fits[2].penalty).coefficients != 0)
    assert whole.frequency.tolist() == pytest.approx(np.mean(selected, axis=0))
    assert whole.frequency.between(0.1, 0.9).any()


def test_row_order_ids_and_the_unit_of_time_do_not_matter(small_analysis, tmp_path):
    layout = LAYOUTS["antidepressant_trials"] | {"subjects": {"path": str(tmp_path / "subjects.csv")}}
    layout["visits"] = layout["visits"] | {"path": str(tmp_path / "visits.csv"), "time": "WEEK", "time_unit": "weeks"}
    for name, table in truth.simulate_pool("antidepressant_trials", 1, 700).items():
        table = table.assign(PATIENT=table.PATIENT.str[4:].astype(int), WEEK=table.get("DAY", 0) / 7)
        table.sample(frac=1, random_state=0).to_csv(tmp_path / f"{name}.csv", index=False)
    models = analysed(harmonise("other", layout)[0], **POOL, **PRIMARY, folds=3)[0]
    assert models.fits == small_analysis[0].fits[:5]
