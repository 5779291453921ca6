"""Apply partitions to patients: those they were trained on and those of another study alike."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from moodcourse.analyses.principal_points.partition import Partition
from moodcourse.arrays import Floats
from moodcourse.data.dataset import KEY, Dataset
from moodcourse.progress import tracked
from moodcourse.trajectory.mixed_model import MixedModel, Posterior


def classify(partitions: Sequence[Partition], dataset: Dataset) -> pd.DataFrame:
    """One row per eligible patient, for partitions of one population.

    Columns: dataset, trial, subject; pc1, pc2, ..., the posterior mean along each component; typicality;
    and for each k, group_K and probability_K_G for every group G.
    """
    population = partitions[0].population
    selection = population.select(dataset)
    posterior = population.model.posterior(selection.courses)
    columns = {f"pc{axis}": means for axis, means in enumerate(posterior.means.T, 1)}
    columns["typicality"] = _typicality(population.model, posterior)
    for partition in tracked(partitions, "partition"):
        probabilities = partition.points.probabilities(population.model, posterior)
        columns[f"group_{partition.k}"] = probabilities.argmax(axis=1) + 1
        columns |= {f"probability_{partition.k}_{group}": each for group, each in enumerate(probabilities.T, 1)}
    keys = dataset.subjects.iloc[selection.patients][KEY].reset_index(drop=True)
    keys.insert(0, "dataset", dataset.description.name)
    simulated = population.simulated or dataset.description.simulated
    return keys.join(pd.DataFrame(columns)).assign(simulated=simulated)


def assignments(partition: Partition, classified: pd.DataFrame) -> pd.DataFrame:
    """Each patient's most probable group, its probability, and the probability of every group."""
    k, groups = partition.k, classified[f"group_{partition.k}"]
    every = {f"probability_{group}": classified[f"probability_{k}_{group}"] for group in range(1, k + 1)}
    return classified[["dataset", *KEY]].assign(
        group=groups,
        label=np.array(partition.labels, dtype=object)[groups - 1],
        probability=np.max(list(every.values()), axis=0),
        **every,
        simulated=classified["simulated"],
    )


def observed_means(partitions: Sequence[Partition], dataset: Dataset, classified: pd.DataFrame) -> pd.DataFrame:
    """Each group's mean score at each scheduled visit, to set beside its curve."""
    courses = dataset.schedule.place(partitions[0].population.select(dataset).courses)
    visits = pd.DataFrame({"week": courses.weeks, "score": courses.scores})
    tables = [
        visits.assign(k=each.k, group=classified[f"group_{each.k}"].to_numpy()[courses.patient])
        .groupby(["k", "group", "week"], as_index=False)["score"]
        .agg(n="size", mean="mean")
        for each in partitions
    ]
    return pd.concat(tables).assign(simulated=classified["simulated"].iloc[0])


def _typicality(model: MixedModel, posterior: Posterior) -> Floats:
    """The chance that a patient of the fitted population, seen at the same times, lies further from its centre.

    In standard units, posterior means vary over the population with covariance I minus the posterior's.
    """
    roots = posterior.roots / model.spreads[:, None]
    variances, axes = np.linalg.eigh(np.eye(len(model.spreads)) - roots @ roots.transpose(0, 2, 1))
    informed = variances > 1e-9
    weights = informed / np.maximum(variances, 1e-9)
    along = np.einsum("iab,ia->ib", axes[posterior.pattern], posterior.means / model.spreads)
    distances = (along**2 * weights[posterior.pattern]).sum(axis=1)
    return chdtrc(np.maximum(informed.sum(axis=1), 1)[posterior.pattern], distances)
