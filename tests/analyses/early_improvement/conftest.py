import pytest

from moodcourse.simulation.reading import read_cohort
from support.early import POOL, analysed


@pytest.fixture(scope="session")
def small_pool():
    return read_cohort("antidepressant_trials", patients=700)


@pytest.fixture(scope="session")
def small_analysis(small_pool):
    return analysed(small_pool, **POOL, outcome_weeks=[6], folds=3)
