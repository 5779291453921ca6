# The demonstration. All of its data are simulated. For your own files, see config/README.md.
seed: 1

datasets:
  study_a: {simulate: fluoxetine_study_a}
  study_b: {simulate: fluoxetine_study_b}
  escitalopram: {simulate: escitalopram_trials}

analyses:
  partition:
    method: principal_points
    dataset: study_a
    validate_on: [study_b]
    basis: cubic
    k: [4, 5, 6, 7]
    chosen_k: 6
    given: {ATYPICAL: ["no", "yes"]}
    relapse_windows:
      - {start: 0, weeks: 14, datasets: [study_a]}
      - {start: 14, weeks: 12, datasets: [study_a]}
      - {start: 26, weeks: 26, datasets: [study_a]}
      - {start: 0, weeks: 52, datasets: [study_b]}
    bootstrap: 100
  classes:
    method: growth_mixture
    dataset: escitalopram
    starts: 12
    withdrawal: WITHDRAWAL
    adverse_events: [NAUSEA, HEADACHE, DRY_MOUTH]
    bootstrap: {likelihood_ratio: 24, cutoffs: 100}
