# Which files a principal points analysis has, given its config.

PARTITIONS = PROJECT.analyses_using("principal_points")
PARTITION = folder_of("principal_points")


wildcard_constraints:
    k="[0-9]+",
    window="from[0-9.e+-]+(_for[0-9.e+-]+)?",


def principal_points_tables(name):
    analysis = PARTITIONS[name]
    names = ["models", "estimates", "principal_components", "covariates", "explained_variance", "points"]
    names += ["point_curves", "groups", "outside", "coefficient_shift", "flow"]
    names += ["relapse", "relapse_interaction", "survival_curves"]
    names += [f"observed_means_{dataset}" for dataset in analysis.all_datasets]
    names += STABILITY_TABLES
    names += ["points_given"] if analysis.given else []
    return tables_of(name, names)


def principal_points_figures(name, formats=FIGURE_FORMATS):
    analysis = PARTITIONS[name]
    names = [f"partition_k{k}" for k in analysis.k]
    names += [f"validation_{dataset}" for dataset in analysis.validate_on]
    names += [f"relapse_{window}" for window in analysis.windows(PROJECT.sources)]
    names += stability_figures(name)
    names += ["points_given"] if analysis.given else []
    return figures_of(name, names, formats)


def all_classified(wildcards):
    folder = f"results/analyses/{wildcards.analysis}/patients"
    return [f"{folder}/classified_{name}.parquet" for name in analysis_of(wildcards).all_datasets]


def partition_tables(wildcards):
    return tables_of(wildcards.analysis, ["points", "point_curves", "principal_components"])


def relapse_windows(wildcards):
    return {"windows": list(analysis_of(wildcards).windows(PROJECT.sources).values())}


def one_relapse_window(wildcards):
    window = analysis_of(wildcards).windows(PROJECT.sources)[f"{wildcards.dataset}_{wildcards.window}"]
    return {"window": window} | figure_size(wildcards)


for name, analysis in PARTITIONS.items():
    folder = f"results/analyses/{name}"
    TARGETS["models"] += [f"{folder}/model.json"]
    TARGETS["tables"] += principal_points_tables(name) + [f"{folder}/patients/assignments.csv"]
    TARGETS["tables"] += [f"{folder}/patients/assignments_given.csv"] if analysis.given else []
    TARGETS["figures"] += principal_points_figures(name)
