"""Checks of subtypes by simulation. Run `python -m moodcourse.validation.subtypes [CHECK ...]`."""

import sys
from dataclasses import replace

import pandas as pd

from moodcourse.analyses.subtypes.checks.crossfit import lassos_by_fold, learn_lassos, out_of_fold
from moodcourse.analyses.subtypes.choice import cluster
from moodcourse.analyses.subtypes.estimator import Subtypes
from moodcourse.analyses.subtypes.forest import recurrences
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.screening import auc_table, screening_table
from moodcourse.analyses.subtypes.terms import label
from moodcourse.analyses.subtypes.trees import grow_forests
from moodcourse.seeds import stream
from moodcourse.simulation.community_survey import Ratios
from moodcourse.simulation.survey_analysis import ANALYSIS, THREE_WAY, THREE_WAY_RATIOS, analysis, simulated_survey

SURVEYS, PERMUTATIONS = 10, 50
ADDITIVE_RATIOS: Ratios = {"panic": (1.8,) * 4, "suicidality": (1.6,) * 4}


def interaction() -> pd.DataFrame:
    """The share of each outcome's trees that hold the true conjunction, in surveys where it triples the risk."""
    config = analysis()
    rows = []
    for seed in range(1, SURVEYS + 1):
        sample = training_sample(simulated_survey(seed, ratios=THREE_WAY_RATIOS), Plan.of(config))
        found = recurrences(grow_forests(sample, Plan.of(config), config.trees, seed))
        shares = {label(term): shares for term, shares in found.items()}.get(THREE_WAY, {})
        row = dict.fromkeys(sample.outcomes, 0.0) | shares
        rows.append(row | {"recurs": float(max(row.values()) >= config.recurrence)})
    return pd.DataFrame(rows).agg(["mean", "min", "max"]).T


def _kept_conjunctions(ratios: Ratios, seed: int) -> dict[str, list[str]]:
    config = analysis(trees={"number": 20}, folds=5)
    lassos = learn_lassos(training_sample(simulated_survey(seed, ratios=ratios), Plan.of(config)), config, seed)
    return {
        lasso.outcome: [label(each.conditions) for each in lasso.effects if len(each.conditions) > 1]
        for lasso in lassos
    }


def conjunctions(additive: int = 30, planted: int = SURVEYS) -> pd.DataFrame:
    """The share of surveys whose models keep the true conjunction, and any other."""
    rows = []
    for truth, ratios, surveys in ("additive", ADDITIVE_RATIOS, additive), ("three-way", THREE_WAY_RATIOS, planted):
        for seed in range(1, surveys + 1):
            kept = _kept_conjunctions(ratios, seed)
            row = {"truth": truth} | {f"true, {outcome}": THREE_WAY in terms for outcome, terms in kept.items()}
            row |= {f"false, {outcome}": bool(set(terms) - {THREE_WAY}) for outcome, terms in kept.items()}
            rows.append(row | {"false, any": any(set(terms) - set(ratios) for terms in kept.values())})
    return pd.DataFrame(rows).groupby("truth").mean().T


def coverage(surveys: int = 50) -> pd.DataFrame:
    """How often the out-of-fold intervals cover what the frozen model achieves in 50,000 new respondents."""
    config = analysis(trees={"number": 5}, folds=5, starts=5, k=[3, 4], top_percent=[10])
    new = training_sample(simulated_survey(0, 50_000, ADDITIVE_RATIOS), Plan.of(config))
    rows = []
    for seed in range(1, surveys + 1):
        sample = training_sample(simulated_survey(seed, 3000, ADDITIVE_RATIOS), Plan.of(config))
        model = cluster(sample, learn_lassos(sample, config, seed), config.k, config, seed).model
        groups, percentiles = model.classify(new.answers)
        ratios, aucs = out_of_fold(sample, lassos_by_fold(sample, config, seed), config, seed)
        truths = {
            "auc": (aucs, auc_table(new, model.criteria, groups, percentiles)),
            "rr_vs_others": (ratios, screening_table(new, model.criteria, groups)),
        }
        for name, (printed, truth) in truths.items():
            covered = truth[name].between(printed[f"{name}_low"], printed[f"{name}_high"])
            found = printed.assign(statistic=name + " " + printed.get("marker", ""), truth=truth[name], covered=covered)
            rows.append(found.assign(estimate=printed[name]).dropna(subset=f"{name}_low"))
    return pd.concat(rows).groupby(["statistic", "label"], sort=False)[["truth", "estimate", "covered"]].mean()


def ordering() -> pd.DataFrame:
    """In how many paper-like surveys the observed risk rises from the low group through to the high one."""
    fits = (Subtypes(seed=seed, **ANALYSIS).fit(simulated_survey(seed)) for seed in range(1, SURVEYS + 1))
    table = pd.concat(fit.tables["screening"] for fit in fits).eval("ordered = risk_low < risk_intermediate < ppv")
    return table.groupby("label", sort=False).agg(ordered=("ordered", "sum"), rr_vs_others=("rr_vs_others", "median"))


def no_signal() -> pd.DataFrame:
    """The groups' mean AUC when the predictors are shuffled between respondents."""
    config = analysis(trees={"number": 20}, starts=20, crossfit_folds=3)
    rows = []
    sample = training_sample(simulated_survey(respondents=3000), Plan.of(config))
    for permutation in range(PERMUTATIONS):
        order = stream(1, "permutation", permutation).permutation(len(sample.rows))
        shuffled = replace(sample, answers={name: values[order] for name, values in sample.answers.items()})
        model = cluster(shuffled, learn_lassos(shuffled, config, permutation), config.k, config, permutation).model
        apparent = auc_table(shuffled, model.criteria, *model.classify(shuffled.answers))
        _, aucs = out_of_fold(shuffled, lassos_by_fold(shuffled, config, permutation), config, permutation)
        rows.append(aucs.assign(apparent=apparent["auc"]))
    by_outcome = pd.concat(rows).query("marker == 'groups'").groupby("label", sort=False)
    return by_outcome.agg(out_of_fold=("auc", "mean"), error=("auc", "sem"), apparent=("apparent", "mean"))


if __name__ == "__main__":
    checks = {check.__name__: check for check in (interaction, conjunctions, coverage, ordering, no_signal)}
    for name in sys.argv[1:] or checks:
        print(f"{checks[name].__doc__}\n{checks[name]().round(3).to_string()}\n", flush=True)
