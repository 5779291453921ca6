"""Which k is frozen."""

from collections.abc import Mapping

# Without a chosen k, the smallest that explains this much is taken. On the paper's Table 1 that is its own choice.
ENOUGH_R2 = 0.75


def default_k(r2_by_k: Mapping[int, float]) -> int:
    return min((k for k, r2 in r2_by_k.items() if r2 >= ENOUGH_R2), default=max(r2_by_k))
