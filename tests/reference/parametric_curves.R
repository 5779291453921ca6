# The three curves in nlme, with independent random effects on every parameter.
library(nlme)
weibull <- function(week, A, ltd, lb) A * exp(-(week / exp(ltd))^exp(lb))
bateman <- function(week, A, D, lke, lgap) {
  ke <- exp(lke)
  ka <- ke + exp(lgap)
  A - D * ka / (ka - ke) * (exp(-ke * week) - exp(-ka * week))
}
fit_curve <- function(curve, visits, start) {
  model <- switch(curve,
    weibull = score ~ weibull(week, A, ltd, lb),
    inverse_bateman = score ~ bateman(week, A, D, lke, lgap),
    weibull_linear = score ~ weibull(week, A, ltd, lb) + h * week
  )
  terms <- as.formula(paste(paste(setdiff(all.vars(model), c("score", "week")), collapse = " + "), "~ 1"))
  do.call(nlme, list(model, visits, fixed = terms, random = pdDiag(terms), groups = ~subject, start = start))
}
