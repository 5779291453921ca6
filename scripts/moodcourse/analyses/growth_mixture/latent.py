"""The latent class analysis, and how far it agrees with the growth mixture."""

import numpy as np
import pandas as pd

from moodcourse.analyses.growth_mixture.fits import Fit
from moodcourse.analyses.growth_mixture.model import ClassModel
from moodcourse.analyses.growth_mixture.naming import KINDS, kinds_of, labels_of
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.evaluation.agreement import cohens_kappa

CURVE_COLUMNS = ["group", "label", "kind", "n", "share", "week", "score"]
CROSS_COLUMNS = ["group", "label", "latent_group", "latent_label", "n"]
AGREEMENT_COLUMNS = ["latent_classes", "n", "agreements", "kappa", "kappa_low", "kappa_high", "note"]


def compare_latent_classes(
    latent: Fit | None, model: ClassModel, sample: Sample, fast_week: float
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The latent curves, the cross-classification, and the agreement on fast, slow and non-responders."""
    if latent is None:
        nothing = pd.DataFrame([{"note": "no latent class model could be chosen"}], columns=AGREEMENT_COLUMNS)
        return pd.DataFrame(columns=CURVE_COLUMNS), pd.DataFrame(columns=CROSS_COLUMNS), nothing
    mixture, kinds = latent.fitted, kinds_of(latent.fitted, fast_week, model.scale.minimum)
    labels, weeks = labels_of(kinds), mixture.structure.grid()
    scheduled = mixture.structure.usable(sample.courses)
    on_schedule = sample.seen_at(scheduled)
    theirs = mixture.probabilities(on_schedule.courses, on_schedule.columns).argmax(axis=1)
    ours = model.probabilities(sample).argmax(axis=1)[scheduled.with_at_least(1)]
    counts = np.bincount(ours * latent.classes + theirs, minlength=len(model.labels) * latent.classes).reshape(
        -1, latent.classes
    )
    curves = [
        [at + 1, labels[at], kinds[at], counts[:, at].sum(), latent.shares[at], week, score]
        for at, curve in enumerate(mixture.curves(weeks))
        for week, score in zip(weeks, curve, strict=True)
    ]
    cross = [[row + 1, model.labels[row], column + 1, labels[column], n] for (row, column), n in np.ndenumerate(counts)]
    by_kind = np.equal.outer(KINDS, model.kinds) @ counts @ np.equal.outer(kinds, KINDS)
    agreement = {"latent_classes": latent.classes, "n": counts.sum(), "agreements": np.trace(by_kind)} | cohens_kappa(
        by_kind
    )
    return (
        pd.DataFrame(curves, columns=CURVE_COLUMNS),
        pd.DataFrame(cross, columns=CROSS_COLUMNS),
        pd.DataFrame([agreement], columns=AGREEMENT_COLUMNS),
    )
