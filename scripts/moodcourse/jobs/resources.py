"""The memory, time and priority that a job asks for, by the verb that its name starts with."""

# These draw or sum up saved results.
_LIGHT_VERBS = {"count", "describe", "freeze", "plot", "pool", "record", "render", "summarise", "tabulate"}
# Chains of other jobs wait for these. Started late, they would leave cores idle at the end of a run.
_LEADING_VERBS = {"choose", "estimate", "fit", "freeze", "place", "replicate", "resample"}


def memory_mb(step: str, input_mb: float) -> int:
    # A user's file is mostly text. Later inputs are compressed, and grow more when they are read.
    growth = 10 if step.startswith("harmonise_") else 100
    return 2000 + round(growth * input_mb)


def runtime_minutes(step: str) -> int:
    return 15 if step.split("_")[0] in _LIGHT_VERBS else 120


def priority(step: str) -> int:
    return int(step.split("_")[0] in _LEADING_VERBS)
