# Train on one public antidepressant trial and validate on another. Put both files in data/.
#   dia_hamd17.csv        Goldstein et al. 2004, shared by the DIA missing-data working group. It is
#                         antidepressant_data in the R package rbmi; save it with write.csv.
#   low_dropout.sas7bdat  Mallinckrodt's "low dropout" set, in github.com/alex-lauer/GMDS-Summer-School.
datasets:
  dia:
    scale: hamd17
    subject: PATIENT
    arm: THERAPY
    control: PLACEBO
    covariates: [GENDER]
    visits:
      path: data/dia_hamd17.csv
      time: VISIT
      time_values: {4: 1, 5: 2, 6: 4, 7: 6}
      score: HAMDTL17
      baseline: BASVAL
  low_dropout:
    scale: hamd17
    subject: PATIENT
    arm: trt
    control: 1
    covariates: [AGE, GENDER]
    visits:
      path: data/low_dropout.sas7bdat
      time: week
      change: change
      baseline: basval

analyses:
  partition:
    method: principal_points
    dataset: dia
    validate_on: [low_dropout]
  classes:
    method: growth_mixture
    dataset: dia
    validate_on: [low_dropout]
