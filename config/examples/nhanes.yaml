# Adults with a PHQ-9 score of 10 or more in NHANES 2005-2018. Put the file in data/.
#   nhanes_phq9.csv  The public-use files DEMO, DPQ, HUQ and PFQ of the US National Center for Health Statistics,
#                    joined on SEQN, with the seven cycles stacked.
# NHANES is cross-sectional: these outcomes go with the symptoms, and need not follow them.
datasets:
  nhanes:
    subject: SEQN
    subjects:
      path: data/nhanes_phq9.csv
      missing:  # refused, and don't know
        DPQ010: [7, 9]
        DPQ020: [7, 9]
        DPQ030: [7, 9]
        DPQ040: [7, 9]
        DPQ050: [7, 9]
        DPQ060: [7, 9]
        DPQ070: [7, 9]
        DPQ080: [7, 9]
        DPQ090: [7, 9]
        HUQ071: [7, 9]
        HUQ090: [7, 9]
        PFQ049: [7, 9]
    # Pooled cycles call for the weight divided by their number, which changes no result here.
    survey: {weight: WTMEC2YR, strata: SDMVSTRA, psu: SDMVPSU}
    derive:
      phq: DPQ010 + DPQ020 + DPQ030 + DPQ040 + DPQ050 + DPQ060 + DPQ070 + DPQ080 + DPQ090
      anhedonia: DPQ010 >= 2
      low_mood: DPQ020 >= 2
      poor_sleep: DPQ030 >= 2
      fatigue: DPQ040 >= 2
      appetite: DPQ050 >= 2
      worthlessness: DPQ060 >= 2
      poor_concentration: DPQ070 >= 2
      psychomotor: DPQ080 >= 2
      suicidality: DPQ090 >= 1
      female: RIAGENDR == 2
      age: RIDAGEYR
    domain: phq >= 10

analyses:
  burden:
    method: subtypes
    dataset: nhanes
    predictors:
      [anhedonia, low_mood, poor_sleep, fatigue, appetite, worthlessness, poor_concentration, psychomotor, suicidality, female]
    symptoms: [anhedonia, low_mood, poor_sleep, fatigue, appetite, worthlessness, poor_concentration, psychomotor, suicidality]
    cut_points: {age: [24, 29, 39, 49, 59, 69]}
    outcomes:
      hospital_stay: {binary: HUQ071 == 1}
      unable_to_work: {binary: PFQ049 == 1}
      saw_professional: {binary: HUQ090 == 1}
    describe_by: [SDDSRVYR]
