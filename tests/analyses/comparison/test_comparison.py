"""Methods set against each other on one data set."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from moodcourse.analyses.comparison.forecasters import Forecaster, forecaster
from moodcourse.analyses.comparison.forecasts import compare_forecasts
from moodcourse.analyses.comparison.groups import cross_classify
from moodcourse.analyses.pca_model.fit import Spectrum
from moodcourse.analyses.pca_model.layout import Layout
from moodcourse.analyses.pca_model.model import FittedPCAModel
from moodcourse.analyses.principal_points.model import place_points
from moodcourse.analyses.principal_points.population import fit_population
from moodcourse.simulation import escitalopram, single_populations
from moodcourse.trajectory.basis import Unidentified
from support.classes import fitted, trial


def test_in_a_normal_population_every_method_nears_the_least_possible_error():
    dataset, layout = trial("normal"), Layout.learn(trial("normal"))
    models = {
        "growth_mixture": fitted(dataset, 1)[0],
        "principal_points": place_points(fit_population(dataset, {"piecewise": [2, 4]})[0], dataset, [4])[0],
        "pca_model": FittedPCAModel(layout, Spectrum.estimate(layout.place(dataset).panel).fit(4)),
    }
    found = compare_forecasts(dataset, {name: forecaster(model, dataset, 1) for name, model in models.items()}, 1)
    curves = single_populations.POPULATIONS["normal"](200_000, None, np.random.default_rng(1))
    covariance = np.cov(curves.T) + (escitalopram.RESIDUAL_SD**2 + 1 / 12) * np.eye(6)
    for week, rows in found.groupby("known_week"):
        known = [*np.flatnonzero(week >= escitalopram.WEEKS), 5]
        least = np.linalg.inv(covariance[np.ix_(known, known)])[-1, -1] ** -0.5
        assert rows["n"].nunique() == 1
        own = rows[rows["forecast"] != "group curves"]["rmse"]
        assert own.tolist() == pytest.approx([least] * 4, rel=3 / np.sqrt(2 * rows["n"].iloc[0]))
        assert (rows[rows["forecast"] == "group curves"]["rmse"] > own.min()).all()


def test_a_forecast_sees_no_later_visit_and_is_never_judged_on_its_training_patients():
    dataset = trial(patients=200)

    def gives_itself_away(training, questions):
        assert all(each.known.weeks.max() == each.known_week for each in questions)
        return [{"leak": np.where(training[each.patients], np.nan, 20.0)} for each in questions]

    def fails(*_):
        raise Unidentified("it cannot")

    methods = {"spy": Forecaster(np.arange(150), 8, gives_itself_away), "bad": Forecaster(np.arange(200), 8, fails)}
    found = compare_forecasts(dataset, methods, 1)
    assert set(found["n"].dropna()) == {np.sum(dataset.courses.visit_counts[:150] == 6)}
    assert found.query("analysis == 'bad'")["note"].item() == "not estimable: in a fold, it cannot"


def test_a_study_in_months_is_forecast_from_its_first_visits():
    dataset = trial(patients=100)
    dataset = replace(dataset, visits=dataset.visits.assign(week=dataset.visits["week"] * 9))
    idle = Forecaster(np.arange(100), 72, lambda _, questions: [{} for _ in questions])
    assert compare_forecasts(dataset, {"idle": idle}, 1)["known_week"].tolist() == [9, 18]


def test_cross_classification_matches_patients_by_trial_and_subject():
    first = pd.DataFrame({"dataset": "d", "trial": list("aabb"), "subject": list("1212"), "group": [1, 1, 2, 2]})
    second = pd.concat([first.assign(group=3 - first["group"])[::-1], first.assign(dataset="other")])
    found = cross_classify("d", {"one": first.assign(label=""), "two": second.assign(label="")})
    assert found["n"].tolist() == [0, 2, 2, 0]
    assert set(found["adjusted_rand_index"]) == {1}


def test_a_visit_is_never_both_known_and_forecast_where_patients_have_their_own_days():
    dataset = trial(patients=300)
    late = np.random.default_rng(1).integers(-6, 7, len(dataset.visits)) / 7 * (dataset.visits["week"] > 1)
    dataset = replace(dataset, visits=dataset.visits.assign(week=dataset.visits["week"] + late).query("week < 5.5"))
    last = dataset.courses.last_weeks

    def checks(_, questions):
        assert all((each.known.last_weeks < last[each.patients]).all() for each in questions)
        return [{} for _ in questions]

    assert compare_forecasts(dataset, {"spy": Forecaster(np.arange(300), 5, checks)}, 1)["rmse"].min() > 3
