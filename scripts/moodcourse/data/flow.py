"""The ledger behind flow.csv: what became of every row and patient."""

import pandas as pd

# Words of a reason that the data check repeats as a caution.
AGAINST_THE_REST = "runs against the other items"


class Flow:
    """For each source and unit, the count read equals the counts excluded plus the count used."""

    def __init__(self) -> None:
        self._entries: list[tuple[str, str, str, str, int]] = []

    def record(self, source: str, unit: str, status: str, count: int, reason: str = "") -> None:
        if count or status in ("read", "used"):
            self._entries.append((source, unit, status, reason, int(count)))

    def exclude(self, source: str, unit: str, frame: pd.DataFrame, unwanted: pd.Series, reason: str) -> pd.DataFrame:
        """Count the unwanted rows of the frame and return the rest."""
        self.record(source, unit, "excluded", unwanted.sum(), reason)
        return frame[~unwanted].copy(deep=False) if unwanted.any() else frame

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self._entries, columns=["source", "unit", "status", "reason", "count"])
        ledger = table.groupby(["source", "unit"], sort=False).ngroup()
        return table.loc[ledger.sort_values(kind="stable").index].reset_index(drop=True)
