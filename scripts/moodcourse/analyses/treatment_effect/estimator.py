"""The Python interface to `treatment_effect`."""

from moodcourse.analyses.estimator import Estimator
from moodcourse.analyses.treatment_effect.stages.contrast import contrast
from moodcourse.analyses.treatment_effect.stages.count import count
from moodcourse.analyses.treatment_effect.stages.describe import describe
from moodcourse.analyses.treatment_effect.stages.fit import fit
from moodcourse.config.treatment_effect import TreatmentEffectConfig
from moodcourse.data.dataset import Dataset


class TreatmentEffect(Estimator[TreatmentEffectConfig, Dataset]):
    """Each arm against the control: the repeated-measures model, response, remission and checks on drop-out.

    Examples
    --------
    >>> import moodcourse as mc
    >>> from moodcourse.simulation.reading import read_cohort
    >>> data = read_cohort("escitalopram_trials", patients=300)  # simulated; for your own, see Dataset.from_frame
    >>> fit = mc.TreatmentEffect(week=8, adjust_for=["AGE"]).fit(data)
    >>> fit.tables["contrasts"].query("week == 8")["assumption"].tolist()
    ['mar', 'jump_to_reference', 'copy_reference']
    """

    config = TreatmentEffectConfig
    stages = (fit, contrast, count, describe)
