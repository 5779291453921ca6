"""One simulated trial through the growth mixture. Each function says which of its verdicts came out yes."""

from functools import cache
from itertools import product

from moodcourse.analyses.growth_mixture.checks.continuum import look_for_valleys
from moodcourse.analyses.growth_mixture.checks.likelihood_ratio import statistics, summarise
from moodcourse.analyses.growth_mixture.estimates import Estimates
from moodcourse.analyses.growth_mixture.families import Family
from moodcourse.analyses.growth_mixture.fits import Fit, choose_fit, require_fit
from moodcourse.analyses.growth_mixture.model import FittedGrowthMixture
from moodcourse.analyses.growth_mixture.sample import Sample
from moodcourse.analyses.growth_mixture.search import fit_family, fit_mixtures
from moodcourse.analyses.response.estimate import response_table
from moodcourse.config.growth_mixture import GrowthMixtureConfig
from moodcourse.evaluation.intervals import LEVEL
from moodcourse.seeds import stream
from moodcourse.simulation.escitalopram import PATIENTS, SHARES
from moodcourse.simulation.single_populations import THREE_CLASSES, simulate_population, true_response_difference
from moodcourse.trajectory.basis import BasisSpec
from moodcourse.validation.scenarios import drug_scenario, rejects

_BASES: list[BasisSpec] = [{"piecewise": [2, 4]}, "quadratic"]
# The default families. The first is the three-class cohort's own, and single populations take them in turn.
FAMILIES = [Family(basis, covariance, "baseline") for basis, covariance in product(_BASES, ["shared", "class"])]
STARTS, MIN_CLASS_SHARE = 4, 0.02
# With 19, a p-value of 0.05 is within reach, and it means that no draw was as large as the data's statistic.
LIKELIHOOD_RATIO_DRAWS = 19
_truth = cache(true_response_difference)


def single_population(population: str, dropout: str, seed: int, replicate: int) -> dict[str, float]:
    """The continuum test runs also where BIC finds one class, and then on two."""
    sample = _sample(population, dropout, PATIENTS, seed, replicate)
    fits = fit_family(sample, FAMILIES[replicate % len(FAMILIES)], 3, STARTS, seed)
    chosen = require_fit(fits, [1, 2, 3], MIN_CLASS_SHARE)
    tested = chosen if chosen.classes > 1 else fits[1]
    return {"classes by BIC": chosen.classes > 1, "valley": rejects(_valley_p(tested, sample, seed + replicate))}


def three_classes(patients: int, seed: int, replicate: int) -> dict[str, bool]:
    sample = _sample(THREE_CLASSES, "ill", patients, seed, replicate)
    fits = fit_family(sample, FAMILIES[0], 4, STARTS, seed)
    chosen = require_fit(fits, [1, 2, 3, 4], MIN_CLASS_SHARE)
    verdicts = {"classes by BIC": chosen.classes > 1, "valley": _valley_p(chosen, sample, seed + replicate) <= LEVEL}
    if patients == PATIENTS and (three := choose_fit(fits, [3], 0, fixed=3)):
        shares = Estimates(FittedGrowthMixture.of(three, sample), sample).shares()[0]
        for row in shares[shares["arm"] != ""].itertuples():
            truth = SHARES["Placebo" if row.arm == "Placebo" else "Escitalopram"][row.group - 1]
            verdicts[f"share of class {row.group} on {row.arm.lower()}"] = row.share_low <= truth <= row.share_high
    return verdicts


def drug_effect(population: str, effect: float, patients: int, seed: int, replicate: int) -> dict[str, bool]:
    """The default search over classes and arm effects, in the first family."""
    rng = stream(seed, drug_scenario(population, effect, patients), replicate)
    dataset = simulate_population(population, "ill", patients, rng, effect)
    true_classes = 3 if population == THREE_CLASSES else 1
    settings = GrowthMixtureConfig(
        method="growth_mixture", dataset="simulated", starts=STARTS, bases=_BASES[:1], covariance=["shared"]
    )
    sample = Sample.learn(dataset, arm_effect=settings.arm_effect)
    chosen = require_fit(fit_mixtures(sample, settings, seed), settings.classes, settings.min_class_share)
    response = response_table(sample).iloc[0]
    return {
        "true classes": chosen.classes == true_classes,
        "difference in response": response["difference_low"]
        <= _truth(population, effect)
        <= response["difference_high"],
    }


def likelihood_ratio(seed: int, replicate: int) -> dict[str, bool]:
    sample = _sample("normal", "ill", PATIENTS, seed, replicate)
    null = fit_family(sample, FAMILIES[0], 1)
    drawn = statistics(null, sample, seed + replicate, range(LIKELIHOOD_RATIO_DRAWS))
    return {"likelihood ratio": summarise([drawn])["p_value"].iloc[0] <= LEVEL}


def _sample(population: str, dropout: str, patients: int, seed: int, replicate: int) -> Sample:
    rng = stream(seed, f"{population} {dropout} {patients}", replicate)
    return Sample.learn(simulate_population(population, dropout, patients, rng), None, 1)


def _valley_p(fit: Fit, sample: Sample, seed: int) -> float:
    return look_for_valleys(FittedGrowthMixture.of(fit, sample), sample, seed).overall["p_value"].iloc[0]
