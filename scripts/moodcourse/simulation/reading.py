"""A built-in cohort as a data set, for checks and notebooks."""

from tempfile import TemporaryDirectory

from moodcourse.config.cohorts import CohortConfig
from moodcourse.data.dataset import Dataset
from moodcourse.data.readers.harmonise import harmonise
from moodcourse.simulation.cohorts import write_cohort


def read_cohort(name: str, seed: int = 1, patients: int | None = None) -> Dataset:
    """A cohort with visits, through the same reader as a user's files."""
    with TemporaryDirectory() as folder:
        write_cohort(name, folder, seed, patients)
        return harmonise(name, CohortConfig.model_validate({"simulate": name}).as_files(folder).model_dump())[0]
