"""The models with 1, 2, ... components, their errors, and the choice among them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from moodcourse.analyses.pca_model.model import ComponentModel
from moodcourse.arrays import Floats, Integers
from moodcourse.errors import Refusal
from moodcourse.reporting.stored import read_json, write_json


@dataclass(frozen=True, eq=False)
class Candidates:
    eigenvalues: Floats
    models: list[ComponentModel]
    """Fitted to all patients, in order of their number of components."""
    fold: Integers
    fold_models: list[list[ComponentModel | None]]
    """For each number of components, the fit without each fold; None where it failed."""
    table: pd.DataFrame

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

    def save(self, path: str | Path) -> None:
        stored = {
            "eigenvalues": self.eigenvalues.tolist(),
            "models": [model.to_json() for model in self.models],
            "fold": self.fold.tolist(),
            "fold_models": [[model and model.to_json() for model in row] for row in self.fold_models],
            "table": self.table.astype(object).where(self.table.notna(), None).to_dict("list"),
        }
        write_json(stored, path)

    @classmethod
    def load(cls, path: str | Path) -> "Candidates":
        stored = read_json(path)
        columns = {name: [np.nan if x is None else x for x in cells] for name, cells in stored["table"].items()}
        return cls(
            np.array(stored["eigenvalues"]),
            [ComponentModel.from_json(model) for model in stored["models"]],
            np.array(stored["fold"]),
            [[model and ComponentModel.from_json(model) for model in row] for row in stored["fold_models"]],
            pd.DataFrame(columns),
        )
