"""Against mmrm, emmeans and rbmi, and against the formulas written out patient by patient."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag

import moodcourse as mc
from moodcourse.analyses.treatment_effect.covariance import COMPOUND_SYMMETRY, TOEPLITZ, UNSTRUCTURED, Structure
from moodcourse.analyses.treatment_effect.imputation import Imputed
from moodcourse.analyses.treatment_effect.mmrm import Mmrm
from moodcourse.analyses.treatment_effect.reml import Likelihood, fit_reml
from moodcourse.analyses.treatment_effect.trial import Trial
from moodcourse.data.readers.harmonise import harmonise
from support.data import example_config, r_answers
from support.effect import KEYS, VISITS, dataset, primary

R = r_answers("treatment_effect")
ONE_TRIAL = VISITS[VISITS["trial"] == "T1"]


def assert_agrees(ours, theirs):
    theirs = pd.DataFrame(theirs).set_index(["arm", "week"])
    ours = pd.DataFrame(ours).set_index(["arm", "week"])
    assert len(ours) == len(theirs)
    for column, tolerance in {"estimate": 1e-4, "standard_error": 1e-4, "df": 0.05}.items():
        np.testing.assert_allclose(ours.loc[theirs.index, column], theirs[column], rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("name", "visits", "keys"),
    [
        ("one_trial", ONE_TRIAL, {"adjust_for": ["age"]}),
        ("pooled", VISITS, {"adjust_for": ["region", "age"]}),
        ("trial_by_visit", VISITS, {"trial_by_visit": True}),
    ],
)
def test_three_arms_with_missed_visits_agree_with_mmrm(name, visits, keys):
    tables = mc.TreatmentEffect(sensitivity=False, **keys).fit(dataset(visits)).tables
    assert_agrees(tables["contrasts"], R[name]["contrasts"])
    assert tables["model"]["reml_loglik"][0] == pytest.approx(R[name]["loglik"], abs=1e-5)
    # emmeans weights the levels of a category equally, and we by their patients.
    if name == "one_trial":
        assert_agrees(tables["means"], R[name]["means"])


@pytest.mark.parametrize(("name", "structure"), [("toeplitz", TOEPLITZ), ("compound_symmetry", COMPOUND_SYMMETRY)])
def test_the_simpler_covariances_agree_with_mmrm(name, structure):
    model = Mmrm.of(Trial.of(dataset()))
    model = replace(model, fit=fit_reml(model.design, Structure(structure, 4)))
    assert_agrees(model.contrasts(), R[name]["contrasts"])
    assert model.loglik == pytest.approx(R[name]["loglik"], abs=1e-5)


def test_the_public_trial_agrees_with_mmrm_and_rbmi(real_data):
    data = harmonise("dia", example_config("two_trials", real_data)["datasets"]["dia"])[0]
    fit = mc.TreatmentEffect().fit(data)
    expected = {"mar": (-2.80177, 1.11404), "jump_to_reference": (-2.1255, 0.8581), "copy_reference": (-2.3707, 0.9811)}
    for assumption, answer in expected.items():
        row = primary(fit, assumption).iloc[0]
        assert (row["estimate"], row["standard_error"]) == pytest.approx(answer, abs=1e-3)
        assert row["df"] == pytest.approx(150.11 if assumption == "mar" else np.nan, abs=0.5, nan_ok=True)
    assert fit.tables["model"]["reml_loglik"][0] == pytest.approx(-1747.1014, abs=1e-3)
    assert Imputed.of(Mmrm.of(Trial.of(data))).standard_errors[0, 0, -1] == pytest.approx(1.1067, abs=1e-3)


def test_the_paper_sized_trial_agrees_with_mmrm(real_data):
    data = mc.Dataset.from_frame(pd.read_csv(real_data / "benchmark/gmm.csv"), **KEYS)
    row = primary(mc.TreatmentEffect(sensitivity=False).fit(data)).iloc[0]
    assert (row["estimate"], row["standard_error"]) == pytest.approx((-4.13790, 0.55299), abs=1e-3)
    assert row["df"] == pytest.approx(1229.77, abs=0.5)


@pytest.mark.parametrize("name", [UNSTRUCTURED, TOEPLITZ, COMPOUND_SYMMETRY])
def test_the_gradient_and_hessian_are_those_of_the_deviance(name):
    design = Mmrm.of(Trial.of(dataset(), adjust_for=["age"])).design
    structure = Structure(name, 4)
    point = structure.near(9 * np.eye(4) + 10)
    at = Likelihood(design, structure, point)
    for number, step in enumerate(1e-5 * np.eye(len(point))):
        above, below = (Likelihood(design, structure, point + sign * step) for sign in (1, -1))
        assert at.gradient[number] == pytest.approx((above.deviance - below.deviance) / 2e-5, abs=1e-4)
        assert at.hessian[number] == pytest.approx((above.gradient - below.gradient) / 2e-5, abs=1e-3)


def imputed_one_by_one(model):
    """At random, jump, copy, and the gain for each point; by filling in each patient and fitting least squares."""
    trial = model.trial
    at = model.fit.optimum
    completed = []
    for predictors, changes, seen, left in zip(trial.predictors, trial.changes, trial.seen, trial.left, strict=True):
        own = predictors @ at.coefficients
        reference = own - predictors[1:3] @ at.coefficients[1:3]
        after = left & (np.arange(len(seen)) > np.flatnonzero(seen).max(initial=-1))
        slopes = at.covariance[:, seen] @ np.linalg.inv(at.covariance[np.ix_(seen, seen)])
        means = [own, np.where(after, reference, own), reference]
        filled = [mean + slopes @ (changes - mean)[seen] for mean in means]
        completed.append([*(np.where(after, each, filled[0]) for each in filled), *np.outer(predictors[1:3], after)])
    fits = np.linalg.pinv(trial.predictors)[1:3] @ np.transpose(completed, (1, 0, 2))
    return np.array([*fits[:3], [fits[3, 0], fits[4, 1]]])


def test_imputation_and_jackknife_are_those_of_refitting_without_each_patient():
    visits = ONE_TRIAL.assign(site=np.where(ONE_TRIAL["subject"] == ONE_TRIAL["subject"].min(), 1, 2))
    whole = Trial.of(dataset(visits), adjust_for=["age", "site"])
    assert not whole.followed.all()

    def without(patient):
        kept = np.arange(len(whole.arm)) != patient
        used = whole.used.copy()
        used[np.flatnonzero(used)[patient]] = False
        parts = {name: getattr(whole, name)[kept] for name in ("subjects", "arm", "predictors", "changes")}
        return imputed_one_by_one(Mmrm.of(replace(whole, used=used, **parts)))

    each = np.array([without(patient) for patient in range(len(whole.arm))])
    imputed = Imputed.of(Mmrm.of(whole))
    np.testing.assert_allclose(imputed.effects, imputed_one_by_one(Mmrm.of(whole)), atol=1e-8)
    np.testing.assert_allclose(imputed.standard_errors, np.sqrt(len(each) - 1) * each.std(axis=0), atol=1e-3)


def test_a_trials_own_effect_is_its_generalised_least_squares_estimate():
    model = Mmrm.of(Trial.of(dataset()))
    trial = model.trial
    at = model.fit.optimum
    own = np.flatnonzero((trial.subjects["trial"] == "T2") & (trial.arm < 2))
    changes = trial.changes - np.outer(trial.predictors[:, 3], at.coefficients[3])
    x = np.vstack([np.kron([1, trial.arm[i]], np.eye(4))[trial.seen[i]] for i in own])
    weights = np.linalg.inv(block_diag(*(at.covariance[np.ix_(trial.seen[i], trial.seen[i])] for i in own)))
    covariance = np.linalg.inv(x.T @ weights @ x)
    estimate = (covariance @ x.T @ weights @ changes[own][trial.seen[own]])[-1]
    row = mc.TreatmentEffect().fit(dataset()).tables["strata"].query("label == 'T2' and arm == 'high'").iloc[0]
    assert (row["estimate"], row["standard_error"]) == pytest.approx((estimate, np.sqrt(covariance[-1, -1])))
