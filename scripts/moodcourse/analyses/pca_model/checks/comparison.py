"""The held-out error of the PCA model beside that of the parametric curves."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.checks.prediction import Assessed
from moodcourse.analyses.pca_model.folds import out_of_fold
from moodcourse.analyses.pca_model.parametric import Comparator, above_minimum, held_out
from moodcourse.arrays import Floats
from moodcourse.evaluation.forecast_error import paired_excess, root_mean_square
from moodcourse.evaluation.intervals import Z_95


def comparison_table(datasets: Sequence[Assessed], comparators: Sequence[Comparator]) -> pd.DataFrame:
    """The training data set comes first, and is judged out of fold."""
    return pd.concat([_compare(data, comparators, data is datasets[0]) for data in datasets], ignore_index=True)


def _compare(data: Assessed, comparators: Sequence[Comparator], training: bool) -> pd.DataFrame:
    panel = data.placed.panel
    reference = panel.scores - data.held_out().value

    def row(name: str, errors: Floats, models: Sequence[object]) -> dict[str, object]:
        errors = np.where(np.isnan(reference), np.nan, errors)
        failed = sum(model is None for model in models)
        excess, error = paired_excess(errors, reference)
        return {
            "model": name,
            "n_visits": int(np.sum(~np.isnan(errors))),
            "rmse": root_mean_square(errors),
            "pca_rmse": root_mean_square(reference[~np.isnan(errors)]),
            "excess": excess,
            "excess_low": excess - Z_95 * error,
            "excess_high": excess + Z_95 * error,
            "fits": len(models),
            "failed": failed,
            "note": f"{failed} of {len(models)} fits did not converge; their patients are left out" if failed else "",
        }

    rows = [row("pca", reference, data.models)]
    shifted = above_minimum(panel, data.frozen.layout)
    for each in comparators:
        models = each.fold_models if training else [each.model]
        rows.append(row(each.curve, shifted.scores - out_of_fold(shifted, data.fold, models, held_out), models))
    means = out_of_fold(panel, data.fold, data.models, lambda model, part: model.means[part.arm])
    return data.table([*rows, row("means", panel.scores - means, data.models)])
