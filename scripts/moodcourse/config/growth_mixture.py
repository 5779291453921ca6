"""The config of a growth mixture analysis."""

from collections.abc import Mapping
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from moodcourse.config.analysis import MAX_RESAMPLES, AnalysisConfig
from moodcourse.config.basis import BSplineConfig, OneBasis, PiecewiseConfig
from moodcourse.config.dataset import DatasetConfig
from moodcourse.config.section import Section, Several, Text
from moodcourse.errors import suggestion

ClassCounts = Annotated[Several[Annotated[int, Field(ge=1, le=12)]], AfterValidator(sorted)]


class MixtureResamples(Section):
    likelihood_ratio: int = Field(200, ge=0, le=MAX_RESAMPLES)
    """Simulated data sets for each test of the number of classes."""
    cutoffs: int = Field(200, ge=0, le=MAX_RESAMPLES)
    """Resamples of patients for the prediction rules."""
    stability: int = Field(200, ge=0, le=MAX_RESAMPLES)
    """Resamples of patients for the stability of the classes and of the latent classes."""


class GrowthMixtureConfig(AnalysisConfig):
    method: Literal["growth_mixture"]
    """The method."""
    bases: Several[OneBasis] = Field(["quadratic", PiecewiseConfig(piecewise=[2, 4])], min_length=1)
    """Shapes of the curves: `linear`, `quadratic`, `cubic`, `{piecewise: [2, 4]}` or `{bspline: 5}`."""
    classes: ClassCounts = Field([1, 2, 3, 4], min_length=1)
    """Numbers of classes to compare, each from 1 to 12."""
    covariance: Several[Literal["shared", "class"]] = Field(["shared", "class"], min_length=1)
    """Of the random effects: `shared` by all classes, or one for each `class`."""
    residual: Literal["constant", "baseline", "visit"] = "baseline"
    """One residual variance, one of its own at the `baseline`, or one at each scheduled `visit`."""
    membership: Several[Text] | None = None
    """What class shares depend on: `arm`, `trial` and any covariates. Default: the arm, if there is one."""
    min_visits: int = Field(1, ge=1)
    """Patients with fewer scores, the baseline included, are left out and counted."""
    starts: int = Field(50, ge=2, le=10_000)
    """Starts for each model. Up to four times as many are run until the best optimum is reached twice."""
    min_class_share: float = Field(0.02, ge=0, lt=0.5)
    """A model with a smaller class is not chosen."""
    chosen_classes: int | None = None
    """Fix the number of classes. Default: that of the lowest BIC."""
    labels: dict[int, Text] = {}
    """Your own names for the chosen classes, like `{1: Rapid}`."""
    fast_week: float = Field(2, gt=0)
    """A responder class is fast if its mean has halved by this week."""
    by_arm: bool = True
    """Refit the chosen kind of model in each arm, as a check."""
    latent_classes: ClassCounts = list(range(1, 13))
    """Numbers of classes for the latent class analysis. `[]` turns it off."""
    chosen_latent_classes: int | None = None
    """Fix the number of latent classes. Default: that of the lowest BIC."""
    prediction_weeks: Annotated[Several[Annotated[float, Field(gt=0)]], AfterValidator(sorted)] = Field(
        [2, 4], max_length=6
    )
    """Weeks whose scores are searched for cut-offs that tell the class. `[]` turns the search off."""
    withdrawal: Text | None = None
    """The covariate that holds the reason for withdrawal, blank for those who stayed."""
    adverse_events: Several[Text] = []
    """The covariates that say whether a patient had an adverse event."""
    principal_points: int = Field(6, ge=0, le=12)
    """How many principal points of the chosen mixture to place. 0 turns them off."""
    dropout_shifts: Several[Annotated[float, Field(ge=0)]] | None = Field(None, max_length=20)
    """Points by which patients who left are assumed to have scored worse, as a check on the class shares. Default:
    four steps to about a fifth of the scale. `[]` turns the check off."""
    bootstrap: MixtureResamples = MixtureResamples()
    """A count for each kind of resampling, or one number for all. 0 turns a kind off."""

    def models(self) -> dict[str, dict[str, Any]]:
        """Every mixture that may need fitting, by name, with the name of the one that it starts from."""
        models: dict[str, dict[str, Any]] = {}
        for basis, covariance in [*product(self.bases, self.covariance), (None, "shared")]:
            smaller = None
            for classes in range(1, max(self.classes if basis else self.latent_classes, default=0) + 1):
                # With one class the two kinds of covariance are one model.
                kind = covariance if classes > 1 else "shared"
                name = f"{_file_name(basis)}_{kind}_{self.residual}_{classes}"
                family = {"basis": basis, "covariance": kind, "residual": self.residual}
                models[name] = {"family": family, "classes": classes, "smaller": smaller}
                smaller = name
        return models

    def check_against(self, datasets: Mapping[str, DatasetConfig]) -> None:
        super().check_against(datasets)
        training = datasets[self.dataset]
        for key, names in {
            "withdrawal": filter(None, [self.withdrawal]),
            "adverse_events": self.adverse_events,
        }.items():
            for name in names:
                if name not in training.covariates:
                    raise ValueError(f"{key}: list '{name}' under the covariates of '{self.dataset}' too.")
        default = ["arm"] if training.arm else []
        for dataset, name in product(self.all_datasets, default if self.membership is None else self.membership):
            known = [*datasets[dataset].covariates, "trial", *(["arm"] if datasets[dataset].arm else [])]
            if name not in known:
                raise ValueError(f"membership: '{dataset}' has no '{name}'. {suggestion(name, known)}")

    @field_validator("bootstrap", mode="before")
    @classmethod
    def _one_count_for_all(cls, given: Any) -> Any:
        return dict.fromkeys(MixtureResamples.model_fields, given) if isinstance(given, int | str) else given

    @model_validator(mode="after")
    def _chosen_are_listed(self) -> Self:
        for key in ("classes", "latent_classes"):
            if (chosen := getattr(self, f"chosen_{key}")) is not None and chosen not in getattr(self, key):
                raise ValueError(f"chosen_{key} is {chosen}, which is not in {key}. Add it there.")
        return self


def _file_name(basis: str | PiecewiseConfig | BSplineConfig | None) -> str:
    if isinstance(basis, PiecewiseConfig):
        return "-".join(["piecewise", *(f"{knot:g}" for knot in sorted(basis.piecewise))])
    return f"bspline-{basis.bspline}" if isinstance(basis, BSplineConfig) else basis or "latent"
