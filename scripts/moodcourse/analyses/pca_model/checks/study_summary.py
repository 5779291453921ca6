"""Pool the replicates of the simulation study, with Monte Carlo errors."""

import pandas as pd


def summarise_study(replicates: pd.DataFrame) -> pd.DataFrame:
    """`excess` is a model's error minus the PCA model's, paired by replicate, over those where both converged."""
    pca = replicates[replicates["model"] == "pca"][["replicate", "generator", "rmse"]]
    paired = replicates.merge(pca, on=["replicate", "generator"], how="left", suffixes=("", "_pca"))
    table = (
        paired.assign(excess=paired["rmse"] - paired["rmse_pca"], failed=paired["rmse"].isna())
        .groupby(["generator", "model"], sort=False, as_index=False)
        .agg(
            patients=("patients", "first"),
            replicates=("replicate", "size"),
            failed=("failed", "sum"),
            rmse=("rmse", "mean"),
            rmse_mcse=("rmse", "sem"),
            excess=("excess", "mean"),
            excess_mcse=("excess", "sem"),
            mean_components=("components", "mean"),
        )
    )
    return table.assign(note=[f"{count} did not converge" if count else "" for count in table["failed"]])
