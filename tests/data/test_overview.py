import numpy as np
import pandas as pd

from moodcourse.data.overview import overview
from support.data import dataset_of

TEXT = "id,arm,week,hamd\n1,a,0,20\n1,a,1.8,10\n1,a,3.5,4\n2,a,0,30\n2,a,8,9\n3,a,0,25\n4,,2,12\n"


def test_a_missed_visit_is_told_from_dropping_out(read):
    found = overview(read(TEXT, arm="arm", schedule=[0, 2, 4])[0])
    table = found.visits.query("arm == 'a'")
    assert table[["n", "missed", "dropped_out"]].to_numpy().tolist() == [[3, 0, 0], [1, 1, 1], [1, 1, 1]]
    assert table[["mean", "sd", "q1", "max"]].iloc[0].tolist() == [25, 5, 22.5, 30]
    assert found.off_schedule == 1
    assert found.arms[["arm", "patients", "with_baseline"]].to_numpy().tolist() == [["(no arm)", 1, 0], ["a", 3, 3]]


def test_patients_on_their_own_days_are_grouped_by_week():
    weeks = [*np.add.outer([1, 2, 6], np.linspace(-0.3, 0.3, 20)).ravel(), 10]
    found = overview(dataset_of(pd.DataFrame({"subject": range(61), "week": weeks, "score": 9.0})))
    assert found.visits[["week", "n"]].to_numpy().tolist() == [[1, 20], [2, 20], [6, 20]]
    assert (found.guessed_schedule, found.late_visits["week"].tolist()) == (True, [10])


def test_forty_common_visits_are_not_taken_for_patients_own_days():
    visits = pd.DataFrame({"subject": np.repeat(range(30), 40), "week": np.tile(np.arange(40) / 2, 30), "score": 9.0})
    visits.loc[1, "week"] = 0.6
    found = overview(dataset_of(visits))
    assert found.visits["week"].tolist() == (np.arange(40) / 2).tolist()
    assert (found.guessed_schedule, found.off_schedule) == (False, 0)
