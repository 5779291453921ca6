# Which files a growth mixture analysis has, given its config.

MIXTURES = PROJECT.analyses_using("growth_mixture")
MIXTURE = folder_of("growth_mixture")
FIT_FIGURES = ["selection", "mean_curves", "starts"]
CLASS_CHECK_FIGURES = ["continuum", "dropout"]
CONTINUUM_TABLES = ["continuum", "continuum_pairs", "continuum_histogram"]
DROPOUT_TABLES = ["dropout_shares", "dropout_nnt"]
# The figures that the config can turn off, and the tables that each is drawn from.
MIXTURE_DRAWINGS = {
    "latent_classes": ["latent_curves", "class_curves"],
    "roc": ["roc", "prediction_rules"],
    "by_arm": ["model_curves", "class_curves"],
    "points": ["points", "point_curves", "class_curves"],
}
LIKELIHOOD_RATIOS_PER_JOB = 25




def growth_mixture_tables(name):
    analysis = MIXTURES[name]
    names = ["models", "model_curves", "starts", "classes", "flow", "estimates", "class_curves", "shares", "nnt"]
    names += ["baseline", "course", "withdrawals", "adverse_events", "variance_explained", "roc", "prediction_rules"]
    names += ["response", "arms", "fitted_means", "arm_curves", "class_falls"]
    names += CONTINUUM_TABLES + DROPOUT_TABLES + STABILITY_TABLES
    names += ["points", "point_curves"] if analysis.principal_points else []
    names += ["latent_curves", "cross_classification", "latent_agreement"] if analysis.latent_classes else []
    names += ["likelihood_ratio"] if analysis.bootstrap.likelihood_ratio else []
    return tables_of(name, names)


def growth_mixture_figures(name, formats=FIGURE_FORMATS):
    analysis = MIXTURES[name]
    optional = {"latent_classes": analysis.latent_classes, "roc": analysis.prediction_weeks != [], "by_arm": analysis.by_arm}
    optional["points"] = analysis.principal_points
    names = FIT_FIGURES + CLASS_CHECK_FIGURES + stability_figures(name) + [name for name in optional if optional[name]]
    return figures_of(name, names + [f"classes_{dataset}" for dataset in analysis.all_datasets], formats)


FITS = f"{ANALYSIS}/work/fits.json"
LATENT_FITS = f"{ANALYSIS}/work/latent_fits.json"
CHOICE = ["classes", "min_class_share", "chosen_classes"]


def with_sample(values):
    return lambda wildcards: values(wildcards) | {"sample": keys("membership", "min_visits", "adjust_for", "arm_effect")(wildcards)}


def search_settings(*names):
    return with_sample(lambda wildcards: {"seed": PROJECT.seed, "search": keys("residual", "arm_effect", "starts", *names)(wildcards)})


def chosen_by_arm(wildcards):
    return [f"results/analyses/{wildcards.analysis}/work/by_arm.json"] if analysis_of(wildcards).by_arm else []


def chosen_likelihood_ratios(wildcards):
    count = analysis_of(wildcards).bootstrap.likelihood_ratio
    return resample_batches(wildcards, "likelihood_ratio", count, LIKELIHOOD_RATIOS_PER_JOB)


def rule_resamples(wildcards):
    analysis = analysis_of(wildcards)
    return resample_batches(wildcards, "rules", analysis.bootstrap.cutoffs if analysis.prediction_weeks != [] else 0)


def resamples_for(kind):
    return lambda wildcards: {"resamples": getattr(analysis_of(wildcards).bootstrap, kind)}


def class_characteristics(wildcards):
    analysis = analysis_of(wildcards)
    later = [analysis.withdrawal, *analysis.adverse_events]
    baseline = [name for name in PROJECT.sources[analysis.dataset].covariates if name not in later]
    return {"baseline": baseline} | keys("withdrawal", "adverse_events")(wildcards)


for name in MIXTURES:
    TARGETS["models"] += [f"results/analyses/{name}/model.json"]
    TARGETS["tables"] += growth_mixture_tables(name) + [f"results/analyses/{name}/patients/assignments.csv"]
    if MIXTURES[name].principal_points:
        TARGETS["tables"] += [f"results/analyses/{name}/patients/point_assignments.csv"]
    TARGETS["figures"] += growth_mixture_figures(name)
