"""The study's rates with their Monte Carlo errors, as a table and as a page."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from moodcourse.validation.scenarios import (
    DROPOUT,
    DRUG_EFFECTS,
    POPULATIONS,
    POWER_AT,
    SINGLE_POPULATIONS,
    drug_scenario,
)

_TESTS = {
    "likelihood ratio": "Bootstrap likelihood-ratio test of 2 classes against 1, on the normal population",
    "arm by group": "Arm × group test, where the hazard ratio is the same in every group",
}
_INTERVALS = {
    "common hazard ratio": "Common hazard ratio",
    "hazard ratios in groups": "Hazard ratios within the six groups",
    "AUC of total": "Held-out AUC of the model of the total",
    "AUC of items": "Held-out AUC of the model of the items",
}
_IN_OTHER_TABLES = ["valley", "true classes", "difference in response"]
POWER_SOUGHT = 0.85
ONE_CLASS_SOUGHT, THREE_CLASSES_SOUGHT = 0.95, 0.9


def rates_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """`met` says whether a rate is within three standard errors of its target, as they would be at the target."""
    rates = verdicts.groupby(["scenario", "verdict"], sort=False)["value"].agg(
        datasets="count", rate="mean", standard_error="sem"
    )
    rates = rates.reset_index()
    power = rates["scenario"].str.startswith("three classes")
    valley, by_bic = rates["verdict"] == "valley", rates["verdict"] == "classes by BIC"
    level = (valley & ~power) | rates["verdict"].isin(_TESTS)
    paper_sized = valley & (rates["scenario"] == f"three classes {POWER_AT[0]}")
    true_classes = rates["verdict"] == "true classes"
    of_three = true_classes & rates["scenario"].str.contains("three_classes")
    target = np.select(
        [level, paper_sized, valley | by_bic, of_three, true_classes],
        [0.05, POWER_SOUGHT, np.nan, THREE_CLASSES_SOUGHT, ONE_CLASS_SOUGHT],
        0.95,
    )
    excess = rates["rate"] - target
    allowed = 3 * np.sqrt(target * (1 - target) / rates["datasets"])
    # This one is a mean over groups, and varies less than a count would.
    allowed = allowed.mask(rates["verdict"] == "hazard ratios in groups", 3 * rates["standard_error"])
    # The continuum test's null is wide, so it may well reject less often than its level.
    met = np.select([paper_sized | true_classes, valley], [excess >= 0, excess <= allowed], excess.abs() <= allowed)
    return rates.assign(target=target, met=pd.Series(met, dtype="boolean").mask(np.isnan(target)))


def page(rates: pd.DataFrame) -> str:
    found = rates.set_index(["scenario", "verdict"])

    def cell(row: pd.Series) -> str:
        missed = ", missed" if pd.notna(row["met"]) and not row["met"] else ""
        return f"{100 * row['rate']:.1f} ({100 * np.nan_to_num(row['standard_error']):.1f}){missed}"

    def both(scenario: str) -> list[str]:
        return [cell(row) for _, row in found.loc[scenario].head(2).iterrows()]

    def others(target: float) -> Iterable[list[str]]:
        for _, row in rates[(rates["target"] == target) & ~rates["verdict"].isin(_IN_OTHER_TABLES)].iterrows():
            yield [
                (_TESTS | _INTERVALS).get(row["verdict"], row["verdict"].capitalize()),
                str(row["datasets"]),
                cell(row),
            ]

    verdicts = ["BIC picks over one class", "Continuum test rejects"]
    nulls = ([POPULATIONS[kind], DROPOUT[left], *both(f"{kind} {left}")] for kind, left in SINGLE_POPULATIONS)
    return "\n\n".join(
        [
            f"All data are simulated, {rates['datasets'].max()} data sets for each scenario. Figures are percentages, "
            "with Monte Carlo standard errors in brackets.",
            _table(
                "A drug effect",
                [
                    "Population",
                    "Points off every curve",
                    "Patients",
                    "True number of classes",
                    "Response interval covers",
                ],
                (
                    [
                        "Three classes" if kind == "three_classes" else "Normal",
                        str(effect),
                        f"{n:,}",
                        *both(drug_scenario(kind, effect, n)),
                    ]
                    for kind, effect, n in DRUG_EFFECTS
                ),
            ),
            _table("Single populations", ["Population", "Drop-out", *verdicts], nulls),
            _table(
                "Three true classes",
                ["Patients", *verdicts],
                ([f"{n:,}", *both(f"three classes {n}")] for n in POWER_AT),
            ),
            _table("Other tests at the 5% level", ["Test", "Data sets", "Rejects"], others(0.05)),
            _table("95% intervals", ["Estimate", "Data sets", "Covers"], others(0.95)) + "\n",
        ]
    )


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])
    return f"## {title}\n\n" + "\n".join(lines)
