"""Tabulate every mixture that was fitted."""

from typing import TYPE_CHECKING

from moodcourse.analyses.growth_mixture.catalogue import contests_of, curves_table, models_table, starts_table
from moodcourse.analyses.growth_mixture.fits import Fit, load_fits
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    refits = read_json(snakemake.input.by_arm[0]) if snakemake.input.by_arm else {}
    by_arm = {arm: list(map(Fit.from_json, fits)) for arm, fits in refits.items()}
    contests = contests_of(load_fits(snakemake.input.fits), load_fits(snakemake.input.latent), by_arm, settings)
    simulated = ClassModel.load(snakemake.input.model).simulated
    write_table(models_table(contests), snakemake.output.models, simulated)
    write_table(curves_table(contests), snakemake.output.curves, simulated)
    write_table(starts_table(contests), snakemake.output.starts, simulated)
