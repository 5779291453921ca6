# A long file with one arm and a wide file without IDs, each fitted on its own. Put both in data/.
#   riesby.csv          Reisby et al. 1977, in Hedeker's layout.
#   beat_the_blues.csv  Proudfoot et al. 2003. It is BtheB in the R package HSAUR3; save it with write.csv.
datasets:
  riesby:
    scale: hamd17
    subject: id
    covariates: [endog]
    visits: {path: data/riesby.csv, time: week, score: hamd}
  beat_the_blues:
    scale: bdi2
    arm: treatment
    control: TAU
    covariates: [drug, length]
    visits:
      path: data/beat_the_blues.csv
      time_unit: months
      wide: {bdi.pre: 0, bdi.2m: 2, bdi.3m: 3, bdi.5m: 5, bdi.8m: 8}

analyses:
  imipramine: {method: principal_points, dataset: riesby, k: [3, 4]}
  therapy: {method: principal_points, dataset: beat_the_blues, basis: quadratic, k: [3, 4]}
