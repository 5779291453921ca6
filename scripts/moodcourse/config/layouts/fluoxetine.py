"""The files of the two fluoxetine studies."""

from typing import Any

_STUDY: dict[str, Any] = {
    "scale": "hamd17",
    "subject": "PATIENT",
    "covariates": ["AGE", "SEX", "ATYPICAL"],
    "visits": {"path": "visits.csv", "time": "WEEK", "score": "HAMD"},
    "subjects": {"path": "subjects.csv"},
}
_RELAPSE = {"path": "relapse.csv", "time": "DAYS", "time_unit": "days", "event": "RELAPSED"}
LAYOUTS = {
    "fluoxetine_study_a": _STUDY | {"relapse": _RELAPSE | {"switch": "SWITCH_DAY"}},
    "fluoxetine_study_b": _STUDY | {"relapse": _RELAPSE | {"arm": "ARM", "control": "Placebo"}},
}
