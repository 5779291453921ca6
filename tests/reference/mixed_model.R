library(lme4)
all <- read.csv("mixed_model.csv")
control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e6))
fit <- function(visits, terms, reml = FALSE, extra = "") {
  # The random part spans the same curves on orthonormal columns, where lme4 converges.
  visits$X <- terms
  visits$Z <- qr.Q(qr(terms)) * sqrt(nrow(terms))
  lmer(as.formula(paste("score ~ 0 + X + (0 + Z | subject)", extra)), visits, REML = reml, control = control)
}
terms_of <- function(week, basis) switch(basis,
  linear = cbind(1, week), quadratic = cbind(1, week, week^2), cubic = cbind(1, week, week^2, week^3),
  piecewise = cbind(1, pmin(week, 2), pmin(pmax(week - 2, 0), 2), pmax(week - 4, 0)),
  bspline = unclass(splines::bs(week, knots = 4, intercept = TRUE))[, 1:5]
)
cases <- rbind(
  expand.grid(cohort = c("regular", "singular", "irregular"), basis = c("linear", "quadratic", "cubic", "piecewise"),
              reml = c(FALSE, TRUE), stringsAsFactors = FALSE),
  data.frame(cohort = "regular", basis = "bspline", reml = c(FALSE, TRUE))
)
fits <- lapply(seq_len(nrow(cases)), function(i) {
  visits <- all[all$cohort == cases$cohort[i], ]
  model <- fit(visits, terms_of(visits$week, cases$basis[i]), cases$reml[i])
  c(as.list(cases[i, ]), list(
    loglik = as.numeric(logLik(model)), parameters = attr(logLik(model), "df"), estimates = unname(fixef(model)),
    standard_errors = unname(sqrt(diag(as.matrix(vcov(model))))), residual_variance = sigma(model)^2,
    first_fitted = unname(head(fitted(model), 12))
  ))
})
visits <- all[all$cohort == "regular", ]
terms <- terms_of(visits$week, "quadratic")
covariates <- lapply(c(age = "age", site = "site"), function(name) {
  main <- if (name == "age") "age" else "I(site == 'b') + I(site == 'c')"
  visits$C <- model.matrix(as.formula(paste("~", main)), visits)[, -1, drop = FALSE]
  visits$CT <- cbind(visits$C * visits$week, visits$C * visits$week^2)
  loglik <- sapply(c("", "+ C", "+ C + CT"), function(extra) as.numeric(logLik(fit(visits, terms, extra = extra))))
  list(overall_chi2 = 2 * (loglik[[3]] - loglik[[1]]), time_chi2 = 2 * (loglik[[3]] - loglik[[2]]))
})
jsonlite::write_json(list(lme4 = as.character(packageVersion("lme4")), fits = fits, covariates = covariates),
                     "mixed_model.json", auto_unbox = TRUE, digits = I(10), pretty = TRUE)
