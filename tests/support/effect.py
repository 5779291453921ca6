"""The simulated trials that R's stored treatment effects are about."""

import moodcourse as mc
from support.data import fixture_table

VISITS = fixture_table("treatment_effect")
KEYS = {"subject": "subject", "time": "week", "score": "score", "scale": "madrs", "arm": "arm", "control": "placebo"}


def dataset(visits=VISITS, **keys):
    covariates = [name for name in ("region", "age", "site") if name in visits]
    return mc.Dataset.from_frame(visits, **KEYS | {"trial": "trial", "covariates": covariates} | keys)


def primary(fit, assumption="mar"):
    """By arm, at the last week."""
    contrasts = fit.tables["contrasts"]
    return contrasts[
        (contrasts["assumption"] == assumption) & (contrasts["week"] == contrasts["week"].max())
    ].set_index("arm")
