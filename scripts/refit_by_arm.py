"""Refit one kind of mixture within each arm."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.by_arm import refit_by_arm
from moodcourse.analyses.growth_mixture.fits import Family
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    refits = refit_by_arm(
        Dataset.load(snakemake.input.training[0]),
        Family(**settings["family"]),
        *(settings[key] for key in ("classes", "membership", "min_visits", "starts", "seed")),
    )
    write_json({arm: [fit.to_json() for fit in fits] for arm, fits in refits.items()}, snakemake.output[0])
