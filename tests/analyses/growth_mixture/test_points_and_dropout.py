"""A mixture's principal points, and what informative drop-out would do to its shares."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.cluster import KMeans

from moodcourse.analyses.growth_mixture.checks.dropout import default_shifts, dropout_sensitivity
from moodcourse.analyses.growth_mixture.checks.points import mixture_points
from moodcourse.analyses.growth_mixture.estimates import Estimates
from moodcourse.analyses.principal_points.search import find_mixture_points
from moodcourse.config.scales import SCALES
from support.classes import PIECEWISE, fitted, three_classes, trial, with_trials


def test_two_distant_normal_classes_each_get_the_known_two_points():
    found = find_mixture_points(np.array([0.5, 0.5]), np.array([[-10.0], [10]]), np.ones((2, 1, 1)), 4)
    assert np.sort(found.points.ravel()) == pytest.approx([-10.7979, -9.2021, 9.2021, 10.7979], abs=1e-3)
    assert found.r2 == pytest.approx(1 - (1 - 0.6366) / 101, abs=1e-5)


def test_the_points_are_as_good_as_those_of_k_means_on_draws():
    rng, shares = np.random.default_rng(1), np.array([0.2, 0.5, 0.3])
    means, factors = rng.normal(0, 2, (3, 3)), np.tril(rng.normal(0, 1, (3, 3, 3)))
    factors[0, :, 2] = 0
    member = rng.choice(3, 100_000, p=shares)
    draws = means[member] + np.einsum("iab,ib->ia", factors[member], rng.standard_normal((100_000, 3)))

    def r2(points):
        return 1 - ((draws[:, None] - points) ** 2).sum(axis=2).min(axis=1).mean() / draws.var(axis=0).sum()

    found = find_mixture_points(shares, means, factors, 5)
    assert r2(found.points) >= r2(KMeans(5, n_init=10, random_state=0).fit(draws[:20_000]).cluster_centers_) - 1e-3
    assert found.r2 == pytest.approx(r2(found.points), abs=0.005)
    assert found.shares.sum(axis=1) == pytest.approx(shares)


def test_a_patient_s_curve_in_each_class_follows_the_textbook_formula():
    model, sample = fitted(trial(patients=300), 2, PIECEWISE._replace(covariance="class"))
    mixture, courses = model.mixture, sample.courses
    for at, (means, roots, pattern) in enumerate(mixture.posteriors(courses, sample.columns[: len(courses)])):
        factor, mean = mixture.parameters.factors[at], mixture.parameters.means[at]
        for patient in (0, courses.visit_counts.argmin()):
            one = courses.take(np.array([patient]))
            shared = factor @ factor.T @ mixture.structure.fixed(one.weeks).T
            gain = shared @ np.linalg.inv(mixture.covariances(one.weeks)[at])
            assert means[patient] == pytest.approx(
                mean + gain @ (one.scores - mixture.curves(one.weeks, sample.columns[:1])[at])
            )
            assert roots[pattern[patient]] @ roots[pattern[patient]].T == pytest.approx(
                factor @ factor.T - gain @ shared.T
            )


def test_patients_fill_the_points_as_the_mixture_says():
    _, model, sample = three_classes()
    points, curves, assigned = mixture_points(model, sample, 5)
    assert (points["n"] / len(sample)).tolist() == pytest.approx(points["share"].tolist(), abs=0.03)
    assert curves.query("week == 8")["score"].is_monotonic_increasing
    assert points["from_class_3"].iloc[-1] > 0.95
    assert assigned["probability"].between(0.2, 1).all()


def sensitivity(model, sample, shifts):
    return dropout_sensitivity(model, sample, *Estimates(model, sample).shares(), shifts, 1)


def test_no_shift_gives_the_main_result_and_a_shift_on_drug_alone_erodes_it():
    _, model, sample = three_classes()
    main, (_, contrasts) = Estimates(model, sample).shares()[1], sensitivity(model, sample, [5, 10])
    responders = contrasts[contrasts["group"].isna()].set_index(["worse_in", "shift"])
    assert responders.loc[("every arm", 0), "nnt"] == main["nnt"].iloc[0]
    assert (responders.loc["active arms", "difference"].diff().dropna() < -0.005).all()


def test_a_huge_shift_makes_a_non_responder_of_everyone_who_left():
    _, model, sample = three_classes()
    shares = sensitivity(model, sample, [60])[0].query("worse_in == 'every arm' and shift == 60")
    left = sample.courses.visit_counts < 6
    likelihoods = np.where(left[:, None], [0, 0, 1], model.mixture.likelihoods(sample.courses, sample.columns))
    for arm, rows in shares.groupby("arm"):
        own = likelihoods[sample.arms[arm]]
        best = minimize(lambda odds, own=own: -np.log(own @ softmax([*odds, 0])).sum(), [0, 0]).x
        assert rows["share"].tolist() == pytest.approx(softmax([*best, 0]), abs=0.01)
        assert set(rows["n_left"]) == {left[sample.arms[arm]].sum()}


def test_patients_of_a_shorter_trial_have_not_left():
    dataset = trial("skewed", "none", 400)
    dataset = with_trials(dataset, np.repeat(["long", "short"], 200))
    dataset = replace(dataset, visits=dataset.visits.query("trial == 'long' or week <= 6"))
    shares = sensitivity(*fitted(dataset, 2), None)[0]
    assert (shares["n_left"] == 0).all()
    assert (shares.groupby(["arm", "group"])["share"].nunique() == 1).all()


def test_default_shifts_suit_the_scale():
    assert [default_shifts(SCALES[name]) for name in ("hamd17", "phq9")] == [[3, 6, 9, 12], [1, 2, 3, 4]]
