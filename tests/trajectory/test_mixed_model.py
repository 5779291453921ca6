import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodcourse.data.courses import Courses
from moodcourse.trajectory.basis import Basis, Unidentified
from moodcourse.trajectory.mixed_model import fit_mixed_model
from support.data import courses_of, fixture_table, r_answers

SPECS = {"piecewise": {"piecewise": [2, 4]}, "bspline": {"bspline": 5}}
BASES = ["linear", "quadratic", "cubic", *SPECS.values()]


def fixture(cohort):
    return courses_of(fixture_table("mixed_model").query("cohort == @cohort"))


def fit(courses, spec, **options):
    return fit_mixed_model(courses, Basis.learn(spec, courses), **options)


def balanced(scores, weeks):
    return Courses.from_rows(np.repeat(range(len(scores)), len(weeks)), np.tile(weeks, len(scores)), scores.ravel())


@pytest.mark.parametrize("lme4", r_answers("mixed_model")["fits"], ids="{0[cohort]}-{0[basis]}-reml={0[reml]}".format)
def test_agrees_with_lme4(lme4):
    courses = fixture(lme4["cohort"])
    model = fit(courses, SPECS.get(lme4["basis"], lme4["basis"]), reml=lme4["reml"])
    to_terms = model.basis.to_terms
    assert model.converged
    assert model.n_parameters == lme4["parameters"]
    assert model.loglik == pytest.approx(lme4["loglik"], abs=1e-4)
    assert model.residual_variance == pytest.approx(lme4["residual_variance"], rel=1e-3)
    np.testing.assert_allclose(to_terms @ model.coefficients, lme4["estimates"], rtol=1e-3, atol=1e-5)
    errors = np.sqrt(np.diag(to_terms @ model.coefficient_covariance @ to_terms.T))
    np.testing.assert_allclose(errors, lme4["standard_errors"], rtol=1e-3)
    individual = model.mean() + model.posterior(courses).means @ model.axes.T
    fitted = (model.basis(courses.weeks) * individual[courses.patient]).sum(axis=1)
    np.testing.assert_allclose(fitted[:12], lme4["first_fitted"], atol=1e-3)


def test_posterior_equals_the_papers_equation_3():
    courses = fixture("regular")
    model = fit(courses, "cubic")
    assert len(model.spreads) == model.basis.size
    posterior, precision = model.posterior(courses), np.linalg.inv(model.covariance)
    for patient in range(len(courses)):
        one = courses.take(np.array([patient]))
        s, noise = model.basis(one.weeks), model.residual_variance
        mean = np.linalg.solve(s.T @ s + noise * precision, s.T @ (one.scores - s @ model.coefficients))
        root = model.axes @ posterior.roots[posterior.pattern[patient]]
        np.testing.assert_allclose(model.axes @ posterior.means[patient], mean, atol=1e-9)
        np.testing.assert_allclose(root @ root.T, np.linalg.inv(s.T @ s / noise + precision), atol=1e-9)


def test_a_singular_fit_is_reported_as_one():
    model = fit(fixture("singular"), "cubic")
    assert model.converged
    assert len(model.spreads) < model.basis.size


def test_recovers_a_known_truth():
    rng, weeks, n = np.random.default_rng(1), np.array([0.0, 1, 2, 4, 6, 8]), 20_000
    mean, factor = np.array([24, -3, 0.15]), np.array([[3, 0, 0], [0.3, 1.2, 0], [0, -0.1, 0.06]])
    scores = (mean + rng.standard_normal((n, 3)) @ factor.T) @ np.vander(weeks, 3, True).T + rng.normal(0, 2, (n, 6))
    # Those who do badly leave: missing at random, and so no source of bias.
    seen = np.column_stack([np.ones(n), np.cumprod(scores[:, :-1] < 28, axis=1)]).astype(bool)
    model = fit(balanced(scores, weeks).keep_visits(seen.ravel()), "quadratic")
    to_terms = model.basis.to_terms
    errors = np.sqrt(np.diag(to_terms @ model.coefficient_covariance @ to_terms.T))
    assert (np.abs(to_terms @ model.coefficients - mean) < 3 * errors).all()
    np.testing.assert_allclose(np.diag(to_terms @ model.covariance @ to_terms.T), (factor**2).sum(axis=1), rtol=0.08)
    assert model.residual_variance == pytest.approx(4, rel=0.03)


@given(unit=st.sampled_from([7, 1 / 52, 1000]), seed=st.integers(0, 1000))
def test_the_unit_of_time_and_the_order_of_patients_change_nothing(unit, seed):
    courses = fixture("irregular")
    other = courses.take(np.random.default_rng(seed).permutation(len(courses)))
    first, second = fit(courses, "cubic"), fit(Courses(other.visit_counts, other.weeks * unit, other.scores), "cubic")
    assert second.loglik == pytest.approx(first.loglik, abs=1e-7)
    np.testing.assert_allclose(second.covariance, first.covariance, atol=1e-4)


@pytest.mark.parametrize("spec", BASES, ids=str)
def test_distance_between_coefficients_is_the_mean_squared_gap_between_curves(spec):
    basis = Basis.learn(spec, fixture("irregular"), period_end=9)
    values = basis((np.arange(9000) + 0.5) / 1000)
    np.testing.assert_allclose(values.T @ values / len(values), np.eye(basis.size), atol=1e-5)


def test_one_late_visit_does_not_stretch_the_study_period():
    weeks = np.tile([0.0, 2, 4, 6], 50)
    weeks[-1] = 30
    basis = Basis.learn("quadratic", Courses.from_rows(np.repeat(range(50), 4), weeks, np.ones(200)))
    assert (basis.period_end, basis.last_week) == (6, 30)


def test_curves_are_never_extrapolated():
    with pytest.raises(ValueError, match="not extrapolated"):
        Basis.learn("cubic", fixture("regular"))(np.array([10.5]))


@pytest.mark.parametrize(
    ("weeks", "spec", "reason"),
    [
        ([0, 2, 4], "cubic", "mean curve"),
        ([0, 2, 4, 6], {"piecewise": [8]}, "knot lies outside"),
        ([0], "linear", "visit after the first"),
    ],
)
def test_a_schedule_that_cannot_identify_the_model_says_why(weeks, spec, reason):
    scores = np.random.default_rng(2).integers(5, 30, (60, len(weeks)))
    with pytest.raises(Unidentified, match=reason):
        fit(balanced(scores, weeks), spec)


def test_scores_without_noise_stop_at_the_variance_of_rounding():
    lines = np.random.default_rng(3).integers([20, -3], [30, 1], (60, 2))
    model = fit(balanced(lines @ np.vander(range(5), 2, True).T, range(5)), "linear")
    assert model.converged
    assert model.residual_at_floor
    assert model.residual_variance == pytest.approx(1 / 12)


def test_a_fitted_model_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        fit(fixture("regular"), "linear").coefficients[0] = 0


def test_with_a_random_effect_for_every_visit_the_model_is_the_unstructured_one():
    weeks, rng = np.array([0.0, 2, 4, 6]), np.random.default_rng(2)
    scores = np.round(20 + rng.normal(0, 3, (200, 4)).cumsum(axis=1))
    model = fit(balanced(scores, weeks), "cubic")
    terms = model.basis(weeks)
    assert (model.saturated, model.n_parameters) == (True, 4 + 10)
    covariance = terms @ model.covariance @ terms.T + model.residual_variance * np.eye(4)
    np.testing.assert_allclose(covariance, np.cov(scores.T, ddof=0), atol=1e-3)
