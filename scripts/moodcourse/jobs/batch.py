"""How resamples are shared among jobs."""

from typing import Any


def batches(resamples: int, per_job: int = 100) -> list[str]:
    """Names like '0-99' for the jobs that share the resamples."""
    starts = range(0, resamples, per_job)
    return [f"{start}-{min(start + per_job, resamples) - 1}" for start in starts]


def batch_of(wildcards: Any) -> range:
    """For a job whose output is named by `batches`, with the wildcards `first` and `last`."""
    return range(int(wildcards.first), int(wildcards.last) + 1)
