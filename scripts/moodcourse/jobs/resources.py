"""The memory and time that rules ask for. A second attempt gets twice as much."""

from collections.abc import Callable
from typing import Any


def memory(growth: int = 100) -> Callable[..., int]:
    """In MB: 2 GB, and this many times the size of the inputs. Compressed ones grow a hundredfold when read."""
    return lambda wildcards, input, attempt: (2000 + round(growth * input.size_mb)) * attempt


def minutes(first_attempt: int) -> Callable[[Any, int], int]:
    return lambda wildcards, attempt: first_attempt * attempt
