"""Choose the number of components, and store that model with its tables."""

from typing import TYPE_CHECKING

from moodcourse.analyses.pca_model.candidates import Candidates
from moodcourse.analyses.pca_model.estimates import components_table, loadings_table, means_table, variances_table
from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.model import Frozen
from moodcourse.data.dataset import Dataset
from moodcourse.jobs.logs import logged
from moodcourse.reporting.stored import read_json
from moodcourse.reporting.tables import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    settings, output = snakemake.params.settings, snakemake.output
    layout, candidates = (
        Layout.from_json(read_json(snakemake.input.layout)),
        Candidates.load(snakemake.input.candidates),
    )
    chosen = candidates.choose(settings["selection"], settings["components"])
    frozen = Frozen(layout, candidates.models[chosen - 1])
    frozen.save(output.model)
    panel = layout.place(Dataset.load(snakemake.input.training[0])).panel
    write_table(components_table(candidates, chosen), output.components, layout.simulated)
    write_table(variances_table(candidates.eigenvalues, frozen.model), output.variances, layout.simulated)
    write_table(means_table(frozen, panel), output.means, layout.simulated)
    write_table(loadings_table(frozen.model, panel), output.loadings, layout.simulated)
