from dataclasses import replace
from unittest.mock import ANY

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.cluster import KMeans

from moodcourse.analyses.subtypes.adverse import adverse_outcomes, learn_criteria
from moodcourse.analyses.subtypes.application import apply_model
from moodcourse.analyses.subtypes.clusters import find_centres
from moodcourse.analyses.subtypes.factor import principal_axis, spearman
from moodcourse.analyses.subtypes.folds import held_out
from moodcourse.analyses.subtypes.forest import candidate_terms
from moodcourse.analyses.subtypes.lassos import fit_lasso
from moodcourse.analyses.subtypes.model import FittedSubtypes
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.predict import predict
from moodcourse.analyses.subtypes.sample import sample_of
from moodcourse.analyses.subtypes.scores import profiles
from moodcourse.analyses.subtypes.terms import label
from moodcourse.data.flow import Flow
from moodcourse.errors import Refusal
from moodcourse.evaluation.ranks import mid_ranks
from moodcourse.simulation.community_survey import ANSWERS, COUNTRIES, simulate_survey
from moodcourse.simulation.survey_analysis import THREE_WAY, THREE_WAY_RATIOS, analysis, read_back, simulated_survey
from moodcourse.storage import read_json
from support.data import REFERENCE, fixture_table
from support.surveys import (
    DESIGN,
    OUTCOMES,
    cross_fit,
    fit_subtypes,
    reference_survey,
    sample_for,
    small_analysis,
    survey_of,
)

QUICK = analysis(trees={"number": 5}, starts=10, k=[3, 4], folds=5)


@pytest.fixture(scope="module")
def survey():
    return simulated_survey()


@pytest.fixture(scope="module")
def model(survey):
    return fit_subtypes(survey, QUICK)


def test_the_simulated_survey_has_the_papers_size_and_prevalences(survey):
    people, sample = survey.subjects, sample_for(survey, QUICK)
    assert (len(people), people["country"].value_counts().to_dict()) == (8261, COUNTRIES)
    published = {"persistence": 0.258, "chronicity": 0.095, "hospitalisation": 0.043, "disability": 0.016}
    values = {name: each.events / (each.time if each.kind == "rate" else 1) for name, each in sample.outcomes.items()}
    for name, share in (published | {name: share for name, (share, _) in ANSWERS.items()}).items():
        mean, error = sample.design.mean((values | sample.answers)[name])
        assert abs(mean - share) < 3 * error, name


def test_the_groups_are_ordered_in_the_risk_of_new_respondents(model):
    screening = apply_model(model, simulated_survey(2, 50_000), [])["screening"].set_index("label")
    for row in screening.loc[["hospitalisation", "disability", "any outcome, top 10%"]].itertuples():
        assert row.risk_low < row.risk_intermediate < row.ppv


def test_the_lassos_recover_a_known_ratio():
    config = analysis(predictors=["panic", "suicidality", "fatigue"], cut_points={"onset_age": [19]}, symptom_counts=[])
    sample = sample_for(simulated_survey(3, 20_000, THREE_WAY_RATIOS), config)
    terms = candidate_terms(Plan.of(config), {}, config.model_copy(update={"interactions": [THREE_WAY]}))
    for outcome in sample.outcomes:
        largest = max(fit_lasso(sample, outcome, terms, 5, 1).effects, key=lambda effect: abs(effect.log_ratio))
        assert label(largest.conditions) == THREE_WAY
        assert 2 < np.exp(largest.log_ratio) < 4


def test_percentiles_are_weighted_mid_ranks(survey, model):
    sample = sample_for(survey, QUICK)
    for score, ours in zip(model.scores, profiles(model.scores, sample.answers).T, strict=True):
        exact = 100 * mid_ranks(score.lasso.log_ratio(sample.answers), sample.design.weight)
        assert np.abs(ours - exact).max() <= 0.5


def test_the_centres_are_as_good_as_plain_k_means():
    rng = np.random.default_rng(4)
    points = 100 * (rng.normal(size=(3000, 1)) + 0.7 * rng.normal(size=(3000, 4))).argsort(0).argsort(0) / 3000
    weight = rng.lognormal(0, 0.5, 3000)
    for k, centres in find_centres(points, weight, [3, 6], 100, 1).items():
        ours = weight @ ((points[:, None] - np.array(centres)) ** 2).sum(axis=2).min(axis=1)
        assert ours <= 1.001 * KMeans(k, n_init=30, random_state=0).fit(points, sample_weight=weight).inertia_
        assert (np.diff(np.mean(centres, axis=1)) > 0).all()


def test_weighted_spearman_is_that_of_repeated_rows():
    rng = np.random.default_rng(5)
    values, weight = rng.integers(0, 6, (3, 40)).astype(float), rng.integers(1, 4, 40)
    assert spearman(values, weight) == pytest.approx(spearmanr(np.repeat(values, weight, axis=1), axis=1).statistic)


def test_loadings_are_recovered():
    loadings = np.array([0.9, 0.8, 0.6, -0.3])
    assert principal_axis(np.outer(loadings, loadings) + np.diag(1 - loadings**2)) == pytest.approx(loadings, abs=1e-6)
    assert principal_axis(np.ones((3, 3))) == pytest.approx(1)


def test_a_missing_answer_is_never_no(tmp_path):
    text = "a,ill,n,years\n1,1,0,5\n0,,0,5\n,1,1,5\n1,0,4,\n0,0,2,1\n1,1,5,5\n"
    outcomes = {"ill": {"binary": "ill"}, "rate": {"count": "n", "exposure": "years", "among": "years > 2"}}
    flow, plan = Flow(), Plan.of(small_analysis(predictors=["a"], outcomes=outcomes))
    sample = sample_of(survey_of(tmp_path, text)[0], plan, flow)
    met = {each.label: values for each, values in adverse_outcomes(sample, learn_criteria(sample, [5]))}
    nan = np.nan
    np.testing.assert_array_equal(met["ill"], [1, nan, 0, 0, 1])
    np.testing.assert_array_equal(met["rate, top 5%"], [0, 0, nan, nan, 1])
    np.testing.assert_array_equal(met["multiple outcomes, top 5%"], [0, nan, nan, nan, 1])
    counts = flow.table().pivot_table("count", "unit", "status", "sum")
    assert (counts["read"] == counts["excluded"] + counts["used"]).all()


@pytest.mark.parametrize("no", [2, 5])
@pytest.mark.parametrize("column", ["a", "ill", "event"])
def test_yes_and_no_in_other_codes_are_refused(column, no):
    table = fixture_table("survey").replace({column: {0: no}})
    with pytest.raises(Refusal, match=f"'{column}' must be 1 for yes and 0 for no.*holds 1, {no}"):
        sample_for(read_back(table, {}), small_analysis())


def test_folds_keep_psus_whole_and_spread_rare_events(survey):
    sample = sample_for(survey, QUICK)
    folds = held_out(sample, 5, 1)
    assert (np.sum(folds, axis=0) == 1).all()
    assert sum(len(set(sample.design.psu[fold])) for fold in folds) == len(set(sample.design.psu))
    events = [sample.outcomes["disability"].events[fold].sum() for fold in folds]
    assert np.ptp(events) < 0.25 * np.mean(events)


def test_row_order_the_scale_of_weights_and_the_unit_of_time_do_not_matter():
    table = fixture_table("survey").rename_axis("id").reset_index()
    other = table.sample(frac=1, random_state=1).eval("weight = weight * 1024\ntime = time * 16\nyears = years * 16")
    layout = {"subject": "id", "survey": DESIGN}
    first, second = (read_back(each, layout) for each in (table, other))
    pd.testing.assert_frame_equal(*(fit_subtypes(each, small_analysis()).predict(each) for each in (first, second)))


def test_out_of_fold_there_is_no_signal_in_noise():
    config = small_analysis(outcomes={"rate": OUTCOMES["rate"]}, trees={"number": 1}, starts=1, k=[3], top_percent=[40])
    sample, rng, aucs = sample_for(reference_survey(), config), np.random.default_rng(6), []
    for permutation in range(50):
        order = rng.permutation(len(sample.rows))
        shuffled = replace(sample, answers={name: values[order] for name, values in sample.answers.items()})
        aucs.append(cross_fit(shuffled, config, permutation)[1]["auc"])
    assert np.mean(aucs, axis=0) == pytest.approx(0.5, abs=0.02)
    assert cross_fit(sample, config)[1]["auc"].min() > 0.55


def test_outcomes_that_cannot_be_modelled_are_stated_results():
    outcomes = {
        "never": {"binary": "years > 99"},
        "always": {"binary": "years > 0"},
        "nobody": {"count": "episodes", "among": "years > 99"},
        "few": {"time": "time", "event": "event", "among": "stratum == 1 and psu == 1 and b and d"},
    }
    survey, config = reference_survey(), small_analysis(outcomes=outcomes)
    model = fit_subtypes(survey, config)
    assert all(score.lasso.note and not score.lasso.effects for score in model.scores)
    tables = apply_model(model, survey, candidate_terms(model.plan, {}, config))
    assert tables["groups"]["share"].tolist() == [0, 1, 0]
    assert tables["screening"]["note"].str.startswith("not estimable").all()
    assert cross_fit(sample_for(survey, config), config)[0]["rr_vs_others"].isna().all()


def test_a_respondent_alone_gets_the_same_answer_from_the_stored_model(survey, model, tmp_path):
    model.save(tmp_path / "model.json")
    assert FittedSubtypes.load(tmp_path / "model.json") == model
    batch, table = predict(tmp_path / "model.json", survey), simulate_survey("community_survey")["respondents"]
    for row in (0, 4000):
        alone = read_back(table.iloc[[row]].drop(columns=["disabled", "admitted"]))
        assert predict(tmp_path / "model.json", alone).iloc[0].tolist() == batch.iloc[row].tolist()
    unscored = predict(tmp_path / "model.json", read_back(table.head(2).assign(panic=[None, 1])))
    assert (unscored["group"].isna().tolist(), unscored["note"][0]) == ([True, False], "a predictor is missing")


def test_a_damaged_model_is_refused(tmp_path):
    (tmp_path / "model.json").write_text((REFERENCE / "subtypes_model_v1.json").read_text().replace("knots", "nots"))
    with pytest.raises(Refusal, match=r"no valid entry 'scores\.0\.knots'"):
        FittedSubtypes.load(tmp_path / "model.json")


def test_a_model_stored_in_format_1_opens(tmp_path):
    stored = REFERENCE / "subtypes_model_v1.json"
    FittedSubtypes.load(stored).save(tmp_path / "again.json")
    assert read_json(tmp_path / "again.json") == read_json(stored) | {
        "format_version": 2,
        "sha256": ANY,
        "risk_bands": True,
    }
    assert predict(stored, reference_survey())["group"].value_counts().sort_index().tolist() == [158, 70, 94]
