import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodcourse.errors import Refusal
from moodcourse.lasso.folds import draw_folds


@given(strata=st.lists(st.sampled_from("abc"), min_size=10, max_size=80), count=st.integers(2, 10))
def test_every_stratum_is_spread_evenly(strata, count):
    folds = draw_folds(strata, count, 1)
    for chosen in [folds, *(folds[np.array(strata) == name] for name in "abc")]:
        assert np.ptp(np.bincount(chosen, minlength=count)) <= 1


@pytest.mark.parametrize("clusters", [None, np.arange(200) // 4])
def test_folds_depend_on_the_seed_the_purpose_and_the_index_alone(clusters):
    keys = [(1, "a", 0), (1, "a", 0), (2, "a", 0), (1, "b", 0), (1, "a", 1)]
    drawn = [tuple(draw_folds(np.arange(200) % 7 == 0, 5, *key, clusters=clusters)) for key in keys]
    assert drawn[0] == drawn[1] and len(set(drawn)) == 4


@given(seed=st.integers(0, 10**6))
def test_clusters_stay_whole_and_rare_events_are_spread(seed):
    clusters = np.random.default_rng(seed).permutation(900) % 60
    event = np.isin(np.arange(900), np.unique(clusters, return_index=True)[1][:10])
    folds = draw_folds(event, 10, seed, clusters=clusters)
    assert all(np.ptp(folds[clusters == cluster]) == 0 for cluster in range(60))
    assert np.bincount(folds, event).tolist() == [1] * 10
    assert np.ptp(np.bincount(folds)) <= 15


@pytest.mark.parametrize("clusters", [np.arange(100) % 3, np.arange(100) // 10], ids=["too few", "one has all events"])
def test_clusters_are_split_when_they_cannot_be_kept(clusters):
    event = np.arange(100) < 5
    assert np.bincount(draw_folds(event, 5, 1, clusters=clusters), event).tolist() == [1] * 5


def test_more_folds_than_people_are_refused():
    with pytest.raises(Refusal, match="4 people cannot be split into 10 folds"):
        draw_folds([0, 1, 0, 1], 10, 1)
