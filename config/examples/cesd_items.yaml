# One small trial with 20 CES-D items, coded from 1 and with four reversed. Put both files in data/.
#   cesd_items.csv, cesd_subjects.csv   Woodworth et al. 2017 (CC BY-SA 4.0). They are posPsy_AHI_CESD and
#                                       posPsy_p_info in the R package ds4psy; save them with write.csv.
datasets:
  cesd:
    scale: {min: 0, max: 60, remission: 15}
    subject: id
    arm: intervention
    control: 4
    covariates: [age, sex]
    subjects: {path: data/cesd_subjects.csv}
    visits:
      path: data/cesd_items.csv
      time: occasion
      time_values: {0: 0, 1: 7, 2: 14, 3: 38, 4: 98, 5: 189}
      time_unit: days
      items: [cesd01, cesd02, cesd03, cesd04, cesd05, cesd06, cesd07, cesd08, cesd09, cesd10,
              cesd11, cesd12, cesd13, cesd14, cesd15, cesd16, cesd17, cesd18, cesd19, cesd20]
      items_from: 1
      item_max: 4
      reversed: [cesd04, cesd08, cesd12, cesd16]
      score: cesdTotal
      duplicates: first

analyses:
  early:
    method: early_improvement
    dataset: cesd
    outcome_weeks: [6, 14]
    demographics: [age, sex]
    age: age
