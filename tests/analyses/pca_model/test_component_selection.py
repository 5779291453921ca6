"""Choosing the number of components, and counting the fits that fail."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from moodcourse.analyses.pca_model import parametric
from moodcourse.analyses.pca_model.checks import study
from moodcourse.analyses.pca_model.checks.comparison import comparison_table
from moodcourse.analyses.pca_model.checks.prediction import Assessed, predictive_check
from moodcourse.analyses.pca_model.checks.study_summary import summarise_study
from moodcourse.analyses.pca_model.fit import Spectrum
from moodcourse.analyses.pca_model.folds import draw_folds
from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.model import FittedPCAModel
from moodcourse.analyses.pca_model.panel import Panel
from moodcourse.analyses.pca_model.selection import fit_candidates, noise_variance
from moodcourse.errors import Refusal
from moodcourse.simulation.components import RESIDUAL_VARIANCE, draw_scores
from moodcourse.simulation.parametric_curves import WEEKS
from support.data import dataset_of


def drawn(components, patients, seed):
    scores = draw_scores(components, patients, np.random.default_rng([components, seed]))
    return Panel(WEEKS, scores, np.zeros(patients, dtype=np.int64))


def assessed(panel, components):
    courses = panel.courses
    dataset = dataset_of(pd.DataFrame({"subject": courses.patient, "week": courses.weeks, "score": courses.scores}))
    candidates = fit_candidates(panel, draw_folds(panel, 3, 1), components)
    return Assessed.all(FittedPCAModel(Layout.learn(dataset), candidates.models[-1]), candidates, [dataset])[0]


@pytest.mark.parametrize("components", [1, 2, 3])
def test_the_true_number_is_found_and_bands_cover_new_patients(components):
    """A few runs of what validation/pca_model.py does a hundred times."""
    found, covered = [], []
    for seed in range(5):
        panel, new = drawn(components, 400, seed), drawn(components, 400, 100 + seed)
        candidates = fit_candidates(panel, draw_folds(panel, 10, seed), 5)
        found.append(candidates.choose() == components)
        predicted = candidates.models[candidates.choose() - 1].given(new).held_out()
        covered.append((np.abs(new.scores - predicted.value) < 1.96 * np.sqrt(predicted.variance))[new.seen].mean())
    assert sum(found) >= 4
    assert 0.93 < np.mean(covered) < 0.97


def test_the_table_is_what_refitting_each_fold_by_hand_gives():
    panel = drawn(2, 60, 1)
    fold = draw_folds(panel, 3, 1)
    candidates = fit_candidates(panel, fold, 20)
    assert candidates.table["components"].tolist() == [1, 2, 3, 4, 5, 6, 7]
    squares = np.zeros((7, 60))
    for number in range(3):
        spectrum = Spectrum.estimate(panel.take(fold != number))
        for k in range(7):
            model = spectrum.fit(k + 1)
            for patient, visit in np.argwhere(panel.seen & (fold == number)[:, None]):
                others, off = panel.seen[patient] & (np.arange(8) != visit), panel.scores[patient] - model.means[0]
                slopes = np.linalg.solve(model.covariance[np.ix_(others, others)], model.covariance[others, visit])
                squares[k, patient] += (off[visit] - slopes @ off[others]) ** 2
    np.testing.assert_allclose(candidates.table["cv_rmse"], np.sqrt(squares.sum(axis=1) / panel.seen.sum()))
    excess = squares - squares[squares.sum(axis=1).argmin()]
    within = excess.mean(axis=1) <= excess.std(axis=1, ddof=1) / np.sqrt(60)
    assert candidates.table["within_one_se"].tolist() == within.tolist()
    assert candidates.choose() == within.argmax() + 1
    assert candidates.choose("cp") == candidates.table["cp"].argmin() + 1
    assert candidates.choose(components=5) == 5
    with pytest.raises(Refusal, match="at most 7"):
        candidates.choose(components=8)


def test_the_variance_for_cp_is_the_noise_where_curves_are_straight():
    assert noise_variance(drawn(2, 5000, 1)) == pytest.approx(RESIDUAL_VARIANCE, rel=0.04)


def test_a_model_that_did_not_converge_is_never_chosen(monkeypatch):
    fit, panel = Spectrum.fit, drawn(2, 200, 1)
    monkeypatch.setattr(Spectrum, "fit", lambda self, k: replace(fit(self, k), converged=k != 2))
    candidates = fit_candidates(panel, draw_folds(panel, 3, 1), 3)
    assert candidates.table["failed_folds"].tolist() == [0, 3, 0]
    assert (candidates.choose(), candidates.choose("cp")) == (3, 3)
    with pytest.raises(Refusal, match="did not converge"):
        candidates.choose(components=2)


def test_the_predictive_check_allows_for_drop_out_that_depends_on_the_scores():
    panel = drawn(1, 1500, 2)
    panel = panel.only((panel.scores[:, [1]] < 22) | (WEEKS < 2))
    check = predictive_check(assessed(panel, 1), 100, 1).query("week >= 2")
    assert check["completed"].between(check["expected_low"], check["expected_high"]).all()
    assert (check["observed"] < check["expected_low"])[check["percentile"] >= 50].all()


def test_failed_parametric_fits_are_counted(monkeypatch):
    data, fit, outcomes = assessed(drawn(2, 60, 3), 2), parametric.fit_curve, iter([False, True, False, True])
    monkeypatch.setattr(parametric, "fit_curve", lambda *given: replace(fit(*given), converged=next(outcomes)))
    comparators, estimates = parametric.fit_comparators(["weibull"], data.frozen.layout, data.placed.panel, data.fold)
    assert estimates["estimate"].isna().all()
    assert estimates["note"].str.contains("did not converge").all()
    row = comparison_table([data], comparators).set_index("model").loc["weibull"]
    assert (row["fits"], row["failed"], row["n_visits"]) == (3, 1, data.placed.panel.seen[data.fold != 1].sum())


def test_the_study_counts_failures_and_does_not_depend_on_batching(monkeypatch):
    fit = study.fit_curve
    monkeypatch.setattr(study, "FOLDS", 2)
    monkeypatch.setattr(study, "fit_curve", lambda name, panel: replace(fit(name, panel), converged=name != "weibull"))
    both = study.run_replicates([0, 1], 50, 1)
    pd.testing.assert_frame_equal(both[12:].reset_index(drop=True), study.run_replicates([1], 50, 1))
    summary = summarise_study(both).set_index(["generator", "model"]).loc["weibull"]
    assert summary.loc["weibull", ["replicates", "failed"]].tolist() == [2, 2]
    errors = both.query("generator == 'weibull'").pivot(index="replicate", columns="model", values="rmse")
    excess = errors["weibull_linear"] - errors["pca"]
    assert summary.loc["weibull_linear", "excess"] == pytest.approx(excess.mean())
    assert summary.loc["weibull_linear", "excess_mcse"] == pytest.approx(excess.std() / np.sqrt(2))
