"""The repeated-measures model against mmrm, and its jackknife against rbmi."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import given_file, given_input
from benchmarks.peers import run_r
from benchmarks.rows import Race, Theirs
from benchmarks.timing import timed
from moodcourse.analyses.treatment_effect.mmrm import Mmrm
from moodcourse.analyses.treatment_effect.sensitivity import Sensitivity, check_sensitivity
from moodcourse.analyses.treatment_effect.tables import COPY, JUMP
from moodcourse.analyses.treatment_effect.trial import Trial
from moodcourse.data.dataset import Dataset
from moodcourse.seeds import stream
from moodcourse.validation.treatment_effect import draw_trial

PEERS = ["mmrm", "rbmi"]
# rbmi refits the model once for each patient, and takes many minutes above this.
MOST_FOR_RBMI = 200


def inputs() -> Iterator[tuple[str, Dataset]]:
    if file := given_file("dia_hamd17.csv"):
        yield (
            "`dia_hamd17.csv`, 172 patients",
            Dataset.from_frame(
                pd.read_csv(file),
                subject="PATIENT",
                time="VISIT",
                time_values={4: 1, 5: 2, 6: 4, 7: 6},
                score="HAMDTL17",
                baseline="BASVAL",
                scale="hamd17",
                arm="THERAPY",
                control="PLACEBO",
            ),
        )
    if (frame := given_input("gmm.csv")) is not None:
        keys = {"subject": "subject", "time": "week", "score": "score", "arm": "arm", "control": "placebo"}
        yield "`gmm.csv`, 1,357 patients", Dataset.from_frame(frame, name="gmm", scale="madrs", **keys)
    weekly = draw_trial(400, 4, stream(1, "benchmark of the treatment effect"), weeks=np.arange(11.0))
    yield "400 simulated patients, 10 later visits", weekly


def with_contrasts(data: Dataset) -> Mmrm:
    model = Mmrm.of(Trial.of(data))
    model.contrasts()
    return model


def measure() -> Iterator[Race]:
    for name, data in inputs():
        seconds, model = timed(partial(with_contrasts, data))
        trial = model.trial
        patient, visit = np.indices(trial.seen.shape).reshape(2, -1)
        changes = np.where(trial.seen, trial.changes, np.nan).ravel()
        visits = pd.DataFrame({"subject": patient, "week": visit, "change": changes})
        visits = visits.assign(arm=trial.arm[patient], baseline=trial.predictors[patient, trial.terms.leading - 1])
        theirs = Theirs.of(run_r(Path(__file__).with_suffix(".R"), visits.dropna()), model.loglik)
        yield Race("Repeated-measures model with contrasts", name, seconds, "mmrm", 5, theirs)
        if len(trial.seen) <= MOST_FOR_RBMI:
            seconds, found = timed(partial(check_sensitivity, model))
            yield Race("Three assumptions with jackknife errors", name, seconds, "rbmi", 30, rbmi(visits, found))


def rbmi(visits: pd.DataFrame, ours: Sensitivity) -> Theirs | None:
    if not (answer := run_r(Path(__file__).with_name("treatment_effect_sensitivity.R"), visits)):
        return None
    last = pd.DataFrame(ours.contrasts).sort_values("week").groupby("assumption")["estimate"].last()
    gap = max(abs(last[JUMP] - answer["estimates"]["JR"]), abs(last[COPY] - answer["estimates"]["CR"]))
    return Theirs(answer["seconds"], f"estimates within {gap:.4f}", gap < 0.001)
