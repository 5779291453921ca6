"""Settings in the one form whose changes a workflow can track."""

import json
from typing import Any

from pydantic_core import to_jsonable_python


def plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Nested dicts, lists and scalars only, with sorted keys, so that equal settings look equal."""
    return json.loads(json.dumps(to_jsonable_python(settings), sort_keys=True))


def batches(resamples: int, per_job: int = 100) -> list[str]:
    """Names like '0-99' for the jobs that share the resamples."""
    starts = range(0, resamples, per_job)
    return [f"{start}-{min(start + per_job, resamples) - 1}" for start in starts]
