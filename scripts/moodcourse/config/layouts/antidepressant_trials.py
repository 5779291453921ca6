"""The files of the pool of antidepressant trials."""

from typing import Any

ITEMS = [f"HAMD{number:02d}" for number in range(1, 18)]
LAYOUTS: dict[str, dict[str, Any]] = {
    "antidepressant_trials": {
        "scale": "hamd17",
        "subject": "PATIENT",
        "trial": "TRIAL",
        "arm": "ARM",
        "control": "placebo",
        "covariates": ["AGE", "GENDER"],
        "schedule": [0, 2, 4, 6, 8, 12],
        "visits": {"path": "visits.csv", "time": "DAY", "time_unit": "days", "items": ITEMS},
        "subjects": {"path": "subjects.csv"},
    }
}
