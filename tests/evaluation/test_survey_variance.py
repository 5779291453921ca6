import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from moodcourse.analyses.subtypes.adverse import Criterion
from moodcourse.analyses.subtypes.screening import screening_table
from moodcourse.evaluation.ranks import concordance
from moodcourse.evaluation.survey import Design, cramers_v
from support.data import r_answers
from support.surveys import DESIGN, nhanes, reference_survey, sample_for, small_analysis

R = r_answers("survey")


def assert_agrees(sample, outcome, groups, expected):
    row = screening_table(sample, [Criterion(name) for name in sample.outcomes], groups).set_index("label").loc[outcome]
    test = sample.design.association(sample.outcomes[outcome].events, groups.astype(float))
    ours = {
        "mean": row[["prevalence", "prevalence_se"]].tolist(),
        **{name: row[[name, f"{name}_se"]].tolist() for name in ("ppv", "sensitivity")},
        **{name: row[[name, f"{name}_low", f"{name}_high"]].tolist() for name in ("rr_vs_others", "rr_vs_low")},
        "pearson_chi2": test.pearson_chi2,
        "first_order_p": chi2.sf(test.chi2, 2),
        "f": test.f,
        "df": [test.df1, test.df2],
        "p_value": test.p_value,
    }
    for name, value in ours.items():
        assert value == pytest.approx(expected[name], rel=1e-6), name


@pytest.mark.parametrize(("name", "design"), [("designed", DESIGN), ("undesigned", {})])
def test_domain_estimates_agree_with_r(name, design):
    survey = reference_survey(design)
    sample = sample_for(survey, small_analysis(outcomes={"ill": {"binary": "ill"}}))
    assert_agrees(sample, "ill", survey.subjects["group"].to_numpy(dtype=int)[sample.rows], R[name])


def test_nhanes_agrees_with_r(real_data):
    survey, config = nhanes(real_data)
    sample = sample_for(survey, config)
    assert len(sample.rows) == 3168
    groups = np.digitize(survey.subjects["phq"].to_numpy()[sample.rows], [15, 20]) + 1
    for outcome in config.outcomes:
        assert_agrees(sample, outcome, groups, r_answers("nhanes")[outcome])


@pytest.mark.parametrize(("percentages", "published"), [([98.8, 76.9, 38.2], 0.54), ([66.4, 38.1, 13.5], 0.44)])
def test_cramers_v_of_the_papers_suicidality_and_panic(percentages, published):
    sizes, shares = np.array([2520, 2899, 2842]), np.array(percentages) / 100
    table = np.array([shares, 1 - shares]) * sizes
    assert round(cramers_v(table), 2) == published
    design = Design.of(table.ravel(), np.zeros(6, dtype=int), np.arange(6))
    assert round(design.association(np.repeat([1.0, 0], 3), np.tile([3.0, 2, 1], 2)).cramers_v, 2) == published


def test_the_bootstrap_of_psus_has_the_variance_of_a_total():
    design = sample_for(reference_survey(), small_analysis()).design
    values = np.where(np.bincount(design.stratum_of_psu)[design.stratum_of_psu[design.psu]] > 1, 1.0, 0)
    rng = np.random.default_rng(0)
    totals = np.array([design.resampled_weights(rng) @ values for _ in range(4000)])
    variance = design.covariance((design.weight * values)[None])[0, 0]
    assert totals.mean() == pytest.approx(design.weight @ values, abs=3 * np.sqrt(variance / 4000))
    assert totals.var() == pytest.approx(variance, rel=3 * np.sqrt(2 / 4000))


def test_what_cannot_be_estimated_is_nan():
    design, first = Design.of(np.ones(4), np.zeros(4, dtype=int), np.array([0, 0, 1, 1])), np.arange(4) % 2 == 0
    assert np.isnan(design.mean(np.full(4, np.nan))).all()
    assert np.isnan(design.relative_risk(first.astype(float), first, ~first)).all()
    np.testing.assert_array_equal(design.relative_risk(first.astype(float), ~first, first), [0, np.nan, np.nan])
    assert np.isnan(design.association(np.ones(4), first.astype(float))).all()
    assert np.isnan(Design.of(np.ones(4), *np.zeros((2, 4), dtype=int)).mean(np.arange(4.0)).se)


def test_concordance_agrees_with_r():
    survey = reference_survey()
    sample = sample_for(survey, small_analysis())
    groups = survey.subjects["group"].to_numpy()[sample.rows]
    assert Criterion("time").discrimination(sample, groups) == pytest.approx(R["concordance"], rel=1e-9)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4), st.booleans(), st.integers(1, 5)), min_size=1))
def test_concordance_is_the_weighted_count_of_pairs(people):
    marker, time, event, weight = map(np.array, zip(*people, strict=True))
    outlasted = (time[:, None] < time) | ((time[:, None] == time) & ~event)
    pairs = np.outer(weight * event, weight) * outlasted
    expected = (pairs * (np.sign(marker[:, None] - marker) + 1) / 2).sum() / pairs.sum() if pairs.any() else np.nan
    assert concordance(marker, time, event, weight) == pytest.approx(expected, nan_ok=True)
