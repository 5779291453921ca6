import os
from pathlib import Path

# Tests run side by side, one to a core. This must come before NumPy is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("quick and seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick and seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which are not part of the project."""
    if not os.environ.get("MOODCOURSE_DATA"):
        pytest.skip("set MOODCOURSE_DATA to the folder of real data sets")
    return Path(os.environ["MOODCOURSE_DATA"]).resolve()
