# Items coded from 1, four of them reversed, on a scale of your own (CES-D). Put both files in data/.
# They are from Woodworth et al. 2017, in the R package ds4psy; save them with write.csv.
datasets:
  wellbeing:
    scale: {min: 0, max: 60}
    subject: id
    arm: intervention
    covariates: [age, sex]
    categorical: [sex]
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
      score: cesdTotal    # checked against the items
      duplicates: first   # two people answered twice on one occasion
    subjects: {path: data/cesd_subjects.csv}
