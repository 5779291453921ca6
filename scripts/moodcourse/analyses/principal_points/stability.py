"""How far the partition moves when patients are resampled and everything is fitted again."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from moodcourse.analyses.principal_points.classify import eligible
from moodcourse.analyses.principal_points.partition import Partition, Points, long_curves
from moodcourse.data.dataset import Dataset
from moodcourse.evaluation.resampling import bootstrap_sample, overlap, realign
from moodcourse.progress import tracked
from moodcourse.trajectory.basis import Unidentified
from moodcourse.trajectory.mixed_model import Posterior, fit_mixed_model


def resample_partition(partition: Partition, training: Dataset, seed: int, replicates: Iterable[int]) -> pd.DataFrame:
    """One row per replicate and group. A replicate whose fit failed has its rows, with nothing in them."""
    model, k = partition.population.model, partition.k
    courses = eligible(partition.population, training)[1]
    original = partition.points.probabilities(model, model.posterior(courses)).argmax(axis=1)
    names = ["agreement", "jaccard", *(f"coefficient_{term}" for term in range(model.basis.size))]

    def one(replicate: int) -> np.ndarray:
        sample = bootstrap_sample(len(courses), seed, "principal points stability", replicate)
        refit = fit_mixed_model(courses.take(sample), model.basis, reml=model.reml)
        if not (refit.converged and len(refit.spreads)):
            raise Unidentified
        everyone = refit.posterior(courses)
        points = Points.place(refit, Posterior(everyone.means[sample], everyone.roots, everyone.pattern[sample]), k)
        curves = refit.mean() + points.offsets
        order = realign(model.mean() + partition.points.offsets, curves)
        groups = points.probabilities(refit, everyone)[:, order].argmax(axis=1)
        return np.column_stack([*overlap(original, groups, k), curves[order]])

    tables = []
    for replicate in tracked(replicates, "resample"):
        try:
            values = one(replicate)
        except Unidentified:
            values = np.full((k, len(names)), np.nan)
        tables.append(pd.DataFrame(values, columns=names).assign(replicate=replicate, group=range(1, k + 1)))
    return pd.concat(tables)


def summarise_stability(partition: Partition, resamples: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Agreement by group, and pointwise 95% percentile bands on the curves."""
    basis = partition.population.model.basis
    weeks, rows, bands = basis.grid(), [], []
    for group, label in enumerate(partition.labels, 1):
        tried = resamples[resamples["group"] == group].sort_values("replicate")
        coefficients = tried.filter(like="coefficient_").dropna()
        agreement = tried["agreement"].dropna()
        rows.append(
            {"k": partition.k, "group": group, "label": label, "resamples": len(tried)}
            | {"failed": len(tried) - len(coefficients), "agreement": agreement.mean()}
            | {"agreement_low": agreement.quantile(0.025), "agreement_high": agreement.quantile(0.975)}
            | {"jaccard": tried["jaccard"].mean()}
            | {"note": "" if len(agreement) else "not estimable: an empty group, or every refit failed"}
        )
        bands.append(pd.DataFrame(coefficients.to_numpy() @ basis(weeks).T).quantile([0.025, 0.975]).to_numpy())
    low, high = np.stack(bands, axis=1).reshape(2, -1)
    return pd.DataFrame(rows), long_curves(partition.curves(weeks), weeks, k=partition.k).assign(low=low, high=high)
