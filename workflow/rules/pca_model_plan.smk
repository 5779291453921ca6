# Which files a PCA population model has, given its config.

PCA_MODELS = PROJECT.analyses_using("pca_model")
COMPONENTS = folder_of("pca_model")
COMPONENT_FIGURES = ["selection", "components", "individual_fits", "predictive_check", "residuals", "comparison"]
STUDY_REPLICATES_PER_JOB = 10


def plotted_component_tables(name):
    names = ["components", "variances", "loadings", "predictive_check", "residuals", "forecast", "comparison"]
    return tables_of(name, names + (["loading_bands"] if PCA_MODELS[name].bootstrap else []))


def pca_model_tables(name):
    names = ["means", "parametric_estimates", "flow"]
    names += ["stability"] if PCA_MODELS[name].bootstrap else []
    names += ["simulation_study"] if PCA_MODELS[name].study_replicates else []
    return plotted_component_tables(name) + tables_of(name, names)


def pca_model_figures(name, formats=FIGURE_FORMATS):
    study = ["simulation_study"] if PCA_MODELS[name].study_replicates else []
    return figures_of(name, COMPONENT_FIGURES + study, formats)


def study_batches(wildcards):
    return resample_batches(wildcards, "study", analysis_of(wildcards).study_replicates, STUDY_REPLICATES_PER_JOB)


for name in PCA_MODELS:
    folder = f"results/analyses/{name}"
    TARGETS["models"] += [f"{folder}/model.json"]
    TARGETS["tables"] += pca_model_tables(name) + [f"{folder}/patients/forecasts.csv", f"{folder}/patients/curves.csv"]
    TARGETS["figures"] += pca_model_figures(name)
