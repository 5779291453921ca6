# ADaM files, here those of CDISC's public SDTM/ADaM pilot project. Put them in data/.
# It is an Alzheimer's trial, so the scale is ADAS-Cog and a skin reaction stands in for relapse.
#   adsl.xpt, adtte.xpt  From the pilot project.
#   adqsadas.csv         adam_adqsadas in the R package safetyData; save it with write.csv.
datasets:
  pilot:
    scale: {min: 0, max: 70}
    subject: USUBJID
    arm: TRT01P
    control: Placebo
    covariates: [AGE, SEX]
    visits:
      path: data/adqsadas.csv
      where: {PARAMCD: ACTOT, ANL01FL: Y}
      time: AVISITN
      score: AVAL
    subjects: {path: data/adsl.xpt}
    relapse: {path: data/adtte.xpt, time: AVAL, time_unit: days, censored: CNSR, arm: TRTP, control: Placebo}
