# Which files an early improvement analysis has, given its config.

EARLY_ANALYSES = PROJECT.analyses_using("early_improvement")
EARLY = folder_of("early_improvement")
EARLY_FIT_TABLES = ["models", "coefficients", "cross_validation"]
EARLY_CURVE_TABLES = ["performance", "roc_curves", "calibration", "net_benefit"]
EARLY_JUDGED_TABLES = [*EARLY_CURVE_TABLES, "comparisons", "flow", "completers"]
EARLY_CURVE_FIGURES = ["roc", "calibration", "net_benefit"]


wildcard_constraints:
    target="response|remission",


def models_without_trials(analysis):
    return [model for model in analysis.models if model in analysis.leave_one_trial_out_models]


def targets_without_trials(analysis):
    if not PROJECT.sources[analysis.dataset].has_trials or not models_without_trials(analysis):
        return []
    return analysis.outcomes[: {"none": 0, "primary": 1, "all": None}[analysis.leave_one_trial_out]]


def trial_jobs(wildcards):
    """The trials are not known before the data are read, so they are dealt among a fixed number of jobs."""
    return 4 if {"interactions", "treatment"} & set(models_without_trials(analysis_of(wildcards))) else 1


def selects_terms(analysis):
    return analysis.uses_items and bool(PROJECT.sources[analysis.dataset].visits.items)


def early_tables(name):
    analysis = EARLY_ANALYSES[name]
    names = EARLY_FIT_TABLES + EARLY_JUDGED_TABLES
    names += ["trials", "trials_summary"] if targets_without_trials(analysis) else []
    names += ["selection"] if analysis.bootstrap and selects_terms(analysis) else []
    return tables_of(name, names)


def early_figures(name, formats=FIGURE_FORMATS):
    analysis = EARLY_ANALYSES[name]
    names = [f"{figure}_{dataset}" for dataset in analysis.all_datasets for figure in EARLY_CURVE_FIGURES]
    names += ["cross_validation", "item_effects"] if selects_terms(analysis) else []
    names += ["trials"] if targets_without_trials(analysis) else []
    return figures_of(name, names, formats)


def early_fit_files(wildcards):
    return [f"results/analyses/{wildcards.analysis}/work/fits/{name}.json" for name in analysis_of(wildcards).outcomes]


def left_out_trial_files(wildcards):
    folder = f"results/analyses/{wildcards.analysis}/work/trials"
    targets = targets_without_trials(analysis_of(wildcards))
    return [f"{folder}/{target}/{job}.parquet" for target in targets for job in range(trial_jobs(wildcards))]


def early_plan_settings(wildcards):
    names = ["early_week", "early_percent", "outcome_weeks", "demographics", "age", "min_age", "treatment_groups"]
    return keys_and_seed(*names, "held_out", "uses_items")(wildcards)


def early_procedure(wildcards):
    return {"procedure": keys_and_seed("folds", "max_correlation")(wildcards)}


def early_fit_settings(wildcards):
    analysis = analysis_of(wildcards)
    return early_procedure(wildcards) | {"models": analysis.models, "target": wildcards.target}


def left_out_trial_settings(wildcards):
    models = models_without_trials(analysis_of(wildcards))
    return early_fit_settings(wildcards) | {"models": models, "jobs": trial_jobs(wildcards)} | keys("leave_one_trial_out")(wildcards)


for name in EARLY_ANALYSES:
    folder = f"results/analyses/{name}"
    TARGETS["models"] += [f"{folder}/model.json"]
    TARGETS["tables"] += early_tables(name) + [f"{folder}/patients/{file}.csv" for file in ("split", "predictions")]
    TARGETS["figures"] += early_figures(name)
