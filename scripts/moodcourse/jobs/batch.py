"""Which resamples a job has."""

from typing import Any


def batch_of(wildcards: Any) -> range:
    """For a job whose output is named by `settings.batches`, with the wildcards `first` and `last`."""
    return range(int(wildcards.first), int(wildcards.last) + 1)
