import pytest

from support.data import cohort
from support.early import POOL, analysed


@pytest.fixture(scope="session")
def small_pool(tmp_path_factory):
    return cohort("antidepressant_trials", tmp_path_factory.mktemp("pool"), patients=700)


@pytest.fixture(scope="session")
def small_analysis(small_pool):
    return analysed(small_pool, **POOL, outcome_weeks=[6], folds=3)
