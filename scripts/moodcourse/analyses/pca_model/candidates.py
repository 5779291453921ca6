"""The models with 1, 2, ... components, their errors, and the choice among them."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from moodcourse.analyses.pca_model.components import ComponentModel
from moodcourse.arrays import Floats, Integers, ReadOnlyArrays
from moodcourse.errors import Refusal


@dataclass(frozen=True, eq=False)
class Candidates(ReadOnlyArrays):
    eigenvalues: Floats
    models: list[ComponentModel]
    """Fitted to all patients, in order of their number of components."""
    fold: Integers
    fold_models: list[list[ComponentModel | None]]
    """For each number of components, the fit without each fold; None where it failed."""
    errors: dict[str, list[Any]]
    """Columns with a value for each number of components."""

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.errors)

    def choose(self, selection: str = "cv", components: int | None = None) -> int:
        if components is not None:
            if components > len(self.models):
                raise Refusal(
                    f"components is {components}, but {len(self.eigenvalues)} visits can separate at most "
                    f"{len(self.eigenvalues) - 1} from the noise. Lower it."
                )
            if not self.models[components - 1].converged:
                raise Refusal(f"The model with {components} components did not converge. Change components.")
            return components
        best = self.table["components"][self.table["within_one_se" if selection == "cv" else "least_cp"]]
        if best.empty:
            raise Refusal(
                "No number of components can be chosen: no model converged in every fold, or for Cp no patient has "
                "three visits. Fix the number with components, or use a schedule with fewer weeks."
            )
        return int(best.min())
