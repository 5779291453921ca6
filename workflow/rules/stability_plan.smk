# Which settings the stability rules see.

LATENT_CHOICE = keys_and_seed("latent_classes", "chosen_latent_classes", "min_class_share")


def stability_batches(wildcards):
    return resample_batches(wildcards, "stability", stability_resamples(wildcards.analysis))


def with_resamples(values):
    return lambda wildcards: values(wildcards) | {"resamples": stability_resamples(wildcards.analysis)}


def stability_look(wildcards):
    data = PROJECT.described[analysis_of(wildcards).dataset]
    label = "Percentile of predicted risk" if analysis_of(wildcards).for_surveys else data.rating_scale.axis_label
    return figure_size(wildcards) | {"score_label": label}
