"""The file of the simulated Phase II trial."""

from typing import Any

LAYOUTS: dict[str, dict[str, Any]] = {
    "phase_two_trial": {
        "scale": "hamd17",
        "subject": "PATIENT",
        "arm": "ARM",
        "control": "Placebo",
        "visits": {"path": "visits.csv", "time": "WEEK", "score": "HAMD"},
    }
}
