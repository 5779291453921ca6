"""Apply the inclusion rules, and draw the one split of all patients."""

from typing import TYPE_CHECKING

from moodcourse.analyses.early_improvement.patients import prepare_patients
from moodcourse.analyses.early_improvement.plan import draw_plan
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import write_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    dataset = Dataset.load(snakemake.input.training[0])
    plan, split = draw_plan(dataset, snakemake.params.settings)
    prepare_patients(plan, dataset, split).to_parquet(snakemake.output.patients, index=False)
    write_json(plan.to_json(), snakemake.output.plan)
    write_table(split, snakemake.output.split, plan.simulated)
