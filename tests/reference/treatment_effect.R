library(mmrm)
all <- read.csv("treatment_effect.csv")
all$baseline <- ave(all$score, all$subject, FUN = function(scores) scores[1])
visits <- transform(all[all$week > 0, ], change = score - baseline, visit = factor(week), subject = factor(subject))
visits$arm <- factor(visits$arm, c("placebo", "high", "low"))

answer <- function(terms, covariance = "us", data = visits) {
  formula <- paste0("change ~ baseline * visit + arm * visit", terms, " + ", covariance, "(visit | subject)")
  # Closer to the optimum than the default optimiser stops.
  model <- mmrm(
    as.formula(formula), data, vcov = if (covariance == "us") "Asymptotic" else "Empirical-Jackknife",
    optimizer = "nlminb", optimizer_control = list(rel.tol = 1e-13)
  )
  patients <- data[!duplicated(data$subject), ]
  at <- list(baseline = mean(patients$baseline), age = mean(patients$age))
  grid <- emmeans::emmeans(model, ~ arm | visit, at = at[names(at) %in% all.vars(as.formula(formula))])
  columns <- function(table, value) {
    table <- as.data.frame(table)
    data.frame(
      arm = sub(" - placebo", "", table[[1]]), week = as.numeric(as.character(table$visit)),
      estimate = table[[value]], standard_error = table$SE, df = table$df
    )
  }
  list(
    loglik = as.numeric(logLik(model)), means = columns(grid, "emmean"),
    contrasts = columns(emmeans::contrast(grid, "trt.vs.ctrl", adjust = "none"), "estimate")
  )
}

one_trial <- visits[visits$trial == "T1", ]
answers <- list(
  version = format(packageVersion("mmrm")),
  one_trial = answer(" + age", data = droplevels(one_trial)),
  pooled = answer(" + trial + region + age"),
  trial_by_visit = answer(" + trial * visit"),
  toeplitz = answer(" + trial", "toeph"),
  compound_symmetry = answer(" + trial", "csh")
)
writeLines(jsonlite::toJSON(answers, auto_unbox = TRUE, digits = 8), "treatment_effect.json")
