"""Surveys for tests."""

from moodcourse.analyses.subtypes.checks.crossfit import lassos_by_fold, out_of_fold
from moodcourse.analyses.subtypes.estimator import Subtypes
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.data.readers.survey import harmonise_survey
from moodcourse.simulation.survey_analysis import analysis
from support.data import REFERENCE, example_config

DESIGN = {"weight": "weight", "strata": "stratum", "psu": "psu"}
OUTCOMES = {
    "binary": {"binary": "ill"},
    "rate": {"count": "episodes", "exposure": "years"},
    "time": {"time": "time", "event": "event"},
}


def survey_of(folder, text, subjects=None, **config):
    """The survey and flow table of a file with this text."""
    (path := folder / "survey.csv").write_text(text, "utf-8")
    return harmonise_survey("test", {"subjects": {"path": str(path)} | (subjects or {})} | config)


def reference_survey(design=DESIGN):
    config = {"subjects": {"path": str(REFERENCE / "survey.csv")}, "survey": design, "domain": "inside"}
    return harmonise_survey("reference", config)[0]


def small_analysis(**changes):
    quick = {"trees": {"number": 5}, "starts": 5, "folds": 3, "crossfit_folds": 2, "k": [3, 4]}
    terms = {"predictors": list("abcdef"), "cut_points": {}, "symptom_counts": [], "outcomes": OUTCOMES}
    return analysis(**quick | terms | changes)


def sample_for(survey, config):
    return training_sample(survey, Plan.of(config))


def nhanes(real_data):
    """The survey and the analysis of the example config."""
    config = example_config("nhanes", real_data)
    survey = harmonise_survey("nhanes", config["datasets"]["nhanes"])[0]
    return survey, analysis(**{"symptom_counts": None} | config["analyses"]["burden"])


def fit_subtypes(survey, config):
    return Subtypes(**config.model_dump(exclude_unset=True)).fit(survey).model


def cross_fit(sample, config, seed=1):
    return out_of_fold(sample, lassos_by_fold(sample, config, seed), config, seed)
