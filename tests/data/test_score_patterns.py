from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import skew

from moodcourse.data.score_patterns import Shape, carried_forward, departures_from_normal
from moodcourse.simulation.single_populations import simulate_population
from support.data import carried_to_the_end


def trial(population, patients, seed):
    return simulate_population(population, "ill", patients, np.random.default_rng(seed))


@pytest.mark.parametrize("population", ["normal", "floor", "seven_points", "three_classes"])
@pytest.mark.parametrize("patients", [40, 5000])
def test_observed_scores_are_not_taken_for_carried_ones(population, patients):
    trials = [trial(population, patients, seed) for seed in range(10)]
    assert not any(carried_forward(each.courses, each.description.scale) for each in trials)


@pytest.mark.parametrize("population", ["normal", "floor", "three_classes"])
def test_scores_that_were_carried_forward_are_found(population):
    trials = [carried_to_the_end(trial(population, 400, seed)) for seed in range(10)]
    assert all(carried_forward(each.courses, each.description.scale) for each in trials)


def test_a_floor_is_named_with_its_share():
    floored, normal = trial("floor", 500, 1), trial("mid_scale", 500, 1)
    later = floored.visits.query("week > 0")["score"]
    scale = floored.description.scale
    assert Shape.of(floored.courses, scale) == pytest.approx((skew(later, bias=False), (later == 0).mean(), 0))
    assert f"{(later == 0).mean():.0%} are at the scale's floor" in departures_from_normal(floored.courses, scale)
    assert departures_from_normal(normal.courses, scale) == ""
    assert departures_from_normal(replace(normal, visits=normal.visits.query("week == 0")).courses, scale) == ""
