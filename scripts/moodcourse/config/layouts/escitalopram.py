"""The files of the five pooled escitalopram trials."""

from typing import Any

LAYOUTS: dict[str, dict[str, Any]] = {
    "escitalopram_trials": {
        "scale": "madrs",
        "subject": "PATIENT",
        "trial": "TRIAL",
        "arm": "ARM",
        "control": "Placebo",
        "covariates": ["AGE", "SEX", "BMI", "HAMA", "WITHDRAWAL", "NAUSEA", "HEADACHE", "DRY_MOUTH"],
        "visits": {"path": "visits.csv", "time": "WEEK", "score": "MADRS"},
        "subjects": {"path": "subjects.csv"},
    }
}
