"""Choose the terms, fit each outcome's lasso, and check its predictions for one common factor."""

from moodcourse.analyses.stage import Products, Run, Work, stage
from moodcourse.analyses.subtypes import tables
from moodcourse.analyses.subtypes.coefficients import coefficients_table, lassos_table
from moodcourse.analyses.subtypes.conjunctions import with_conjunctions_tested
from moodcourse.analyses.subtypes.factor import factor_check
from moodcourse.analyses.subtypes.forest import Candidate, candidate_terms, interactions_table
from moodcourse.analyses.subtypes.lassos import fit_lassos
from moodcourse.analyses.subtypes.plan import Plan
from moodcourse.analyses.subtypes.sample import training_sample
from moodcourse.analyses.subtypes.scores import Lasso
from moodcourse.analyses.subtypes.stages.grow import FORESTS
from moodcourse.config.subtypes import SubtypesConfig
from moodcourse.data.survey import Survey

TERMS = Work("terms", list[Candidate])
LASSOS = Work("lassos", list[Lasso])


@stage(TERMS, LASSOS, tables.INTERACTIONS, tables.COEFFICIENTS, tables.LASSOS, tables.CORRELATIONS, tables.LOADINGS)
def fit(run: Run[SubtypesConfig, Survey]) -> Products:
    plan = Plan.of(run.settings)
    sample = training_sample(run.training, plan)
    forests = run[FORESTS]
    terms = with_conjunctions_tested(sample, candidate_terms(plan, forests, run.settings))
    lassos = fit_lassos(sample, terms, run.settings.folds, run.seed)
    correlations, loadings = factor_check(sample, lassos)
    return {
        TERMS: terms,
        LASSOS: lassos,
        tables.INTERACTIONS: interactions_table(forests, run.settings.recurrence),
        tables.COEFFICIENTS: coefficients_table(sample, lassos, terms),
        tables.LASSOS: lassos_table(sample, lassos),
        tables.CORRELATIONS: correlations,
        tables.LOADINGS: loadings,
    }
