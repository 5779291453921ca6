"""A three-class mixture on a million patients through the workflow, from the files to the figure of the classes."""

import shutil
from collections.abc import Iterator

from benchmarks.processes import ROOT
from benchmarks.rows import Reading
from benchmarks.workflow import Project

PATIENTS = 1_000_000
# Memory does not depend on the number of starts, and each takes seconds.
MIXTURE = {
    "bases": [{"piecewise": [2, 4]}],
    "covariance": ["shared"],
    "classes": [3],
    "chosen_classes": 3,
    "starts": 10,
}
EXTRAS_OFF = {"latent_classes": [], "prediction_weeks": [], "by_arm": False, "bootstrap": 0}
FIGURES = [
    "analyses/classes/figures/classes_trial",
    "analyses/classes/figures/mean_curves",
    "datasets/trial/figures/check",
]
KEPT = ".cache/benchmarks"


def measure() -> Iterator[Reading]:
    datasets = {"trial": {"simulate": "escitalopram_trials", "seed": 101, "patients": PATIENTS}}
    mixture = {"method": "growth_mixture", "dataset": "trial"} | MIXTURE | EXTRAS_OFF
    project, data = Project({"datasets": datasets, "analyses": {"classes": mixture}}), f"{PATIENTS:,} patients"
    project.run("results/datasets/trial/simulated")
    shutil.rmtree(project.folder / "logs")
    figures = [f"results/{name}{suffix}" for name in FIGURES for suffix in (".png", ".pdf")]
    whole = project.run("results/analyses/classes/patients/assignments.csv", *figures)
    yield Reading("From files to classes and figures", data, whole.seconds, notes=project.profile(whole))
    yield Reading("Memory of the largest job", data, whole.gigabytes, "GB", 4)
    yield project.progress(data)
    (ROOT / KEPT).mkdir(parents=True, exist_ok=True)
    for figure in figures:
        shutil.copy(project.folder / figure, ROOT / KEPT)
    largest = max((project.folder / figure).stat().st_size for figure in figures) / 1e6
    yield Reading("The largest figure", data, largest, "MB", 2, notes=f"copied to `{KEPT}/` to be looked at")
