# Which files a subtypes analysis has, and which settings its rules see.

SUBTYPE = folder_of("subtypes")
SUBTYPES_TABLES = ["sample", "outcomes", "flow", "predictors", "trees", "interactions", "lassos", "coefficients"]
SUBTYPES_TABLES += ["selection", "correlations", "loadings", "clusters", "solutions", "portrait", "groups"]
SUBTYPES_TABLES += ["screening", "auc", "symptoms", "screening_out_of_fold", "auc_out_of_fold"]
SUBTYPES_TABLES += STABILITY_TABLES
SUBTYPES_FIGURES = ["cluster_profiles", "relative_risks"]


def subtypes_figures(name, formats=FIGURE_FORMATS):
    return figures_of(name, SUBTYPES_FIGURES + stability_figures(name), formats)


def training_survey(wildcards):
    return [*survey_files([analysis_of(wildcards).dataset]), DATA_CHECKED]


def all_surveys(wildcards):
    return survey_files(analysis_of(wildcards).all_datasets)


def outcome_lassos(wildcards):
    return [
        f"results/analyses/{wildcards.analysis}/work/lassos/{name}.json" for name in analysis_of(wildcards).outcomes
    ]


def subtypes_plan(wildcards):
    return {"plan": analysis_of(wildcards).plan}


def term_rules(wildcards):
    return {"rules": keys("recurrence", "interactions", "counted_symptoms", "symptom_counts")(wildcards)}


for name in PROJECT.analyses_using("subtypes"):
    TARGETS["models"] += [f"results/analyses/{name}/model.json"]
    TARGETS["tables"] += tables_of(name, SUBTYPES_TABLES) + [f"results/analyses/{name}/patients/assignments.csv"]
    TARGETS["figures"] += subtypes_figures(name)
