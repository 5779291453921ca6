"""The file of the community survey."""

from typing import Any

LAYOUTS: dict[str, dict[str, Any]] = {
    "community_survey": {
        "subject": "respondent",
        "subjects": {"path": "respondents.csv"},
        "survey": {"weight": "weight", "strata": "stratum", "psu": "psu"},
        "derive": {"years": "age - onset_age", "anxiety": "nervousness or panic"},
    }
}
