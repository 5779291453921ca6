import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodcourse.analyses.principal_points.model import classify, place_points
from moodcourse.analyses.principal_points.population import fit_population
from moodcourse.data.overview import overview
from moodcourse.errors import Refusal
from support.harmonised import assert_accounted, rows
from support.layouts import LONG, simulated_trial

ROW = st.tuples(
    *map(
        st.sampled_from,
        [["1", "01", "b"], ["-1", "0", "2", "3", ""], ["5", "9", "NA"], ["", "", "LOCF"], ["", "", "Y"], "TTI"],
    )
)


def _text(table):
    return "id,week,hamd,DTYPE,ABLFL,P\n" + "".join(",".join(row) + "\n" for row in table)


@given(st.lists(ROW | st.just(()), max_size=25), st.sampled_from(["first", "last", "mean"]), st.randoms())
def test_every_row_is_accounted_for_and_their_order_does_not_matter(read, table, rule, random):
    table = [*table, ("b", "4", "7", "", "", "T")]
    dataset, flow = read(_text(table), {"duplicates": rule, "where": {"P": "T"}})
    assert_accounted(flow)
    counts = flow.query("unit == 'rows'").set_index("status")["count"]
    assert (counts["read"], counts["used"]) == (len(table), len(dataset.visits))
    check = overview(dataset)
    by_visit = check.visits
    assert by_visit["n"].sum() + check.off_schedule + len(check.late_visits) == len(dataset.visits)
    assert (by_visit["missed"] >= 0).all()
    if rule == "mean":
        shuffled = _text(random.sample(table, len(table)))
        assert rows(read(shuffled, {"duplicates": rule, "where": {"P": "T"}})[0]) == rows(dataset)


def _fit(read, trial):
    dataset, _ = read(trial.to_csv(index=False), LONG)
    population, _ = fit_population(dataset, "linear")
    groups = classify(place_points(population, dataset, [3]), dataset).set_index("subject")
    return population.model.loglik, groups.filter(like="probability")


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from(["{}", "{:06d}", "P-{:x}", "é {}.10"]))
def test_row_order_and_the_spelling_of_ids_change_no_fit(read, seed, spelling):
    trial, random = simulated_trial(60, seed), np.random.default_rng(seed)
    ids = pd.Series(map(spelling.format, random.permutation(60)), index=trial["ID"].unique())
    loglik, probabilities = _fit(read, trial)
    other_loglik, others = _fit(read, trial.assign(ID=trial["ID"].map(ids)).sample(frac=1, random_state=seed))
    assert other_loglik == pytest.approx(loglik, abs=1e-6)
    np.testing.assert_allclose(others.loc[ids[probabilities.index.astype(int)]], probabilities, atol=1e-3)


def test_a_cubic_in_days_is_the_cubic_in_weeks(read):
    trial = simulated_trial(60)
    in_weeks, _ = read(trial.to_csv(), LONG)
    in_days, _ = read(trial.assign(WEEK=trial["WEEK"] * 7).to_csv(), LONG | {"time_unit": "days"})
    assert fit_population(in_days, "cubic")[0].model.loglik == fit_population(in_weeks, "cubic")[0].model.loglik


@settings(max_examples=100)
@given(st.text(alphabet='12a,,;."\n\n\r -e\0é', max_size=30))
def test_any_text_is_read_and_accounted_for_or_else_refused(read, text):
    try:
        _, flow = read("id,week,hamd\n1,0,20\n" + text)
    except Refusal as refusal:
        assert "visits.csv" in str(refusal)
    else:
        assert_accounted(flow)
