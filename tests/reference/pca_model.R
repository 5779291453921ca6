source("parametric_curves.R")
all <- read.csv("pca_model.csv")
loadings <- read.csv("pca_model_loadings.csv")

visits <- all[all$curve == "weibull_linear", ]
visits[c("c1", "c2", "c3")] <- loadings[match(visits$week, loadings$week), c("c1", "c2", "c3")]
control <- lme4::lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10, maxfun = 1e6))
components <- lapply(1:3, function(k) {
  random <- paste0("(0 + c", 1:k, " | subject)", collapse = " + ")
  model <- lme4::lmer(as.formula(paste("score ~ 0 + factor(week):factor(arm) +", random)), visits, control = control)
  list(
    loglik = as.numeric(logLik(model)), means = unname(lme4::fixef(model)),
    standard_errors = unname(sqrt(diag(as.matrix(vcov(model))))),
    variances = unname(unlist(lme4::VarCorr(model))), residual_variance = sigma(model)^2,
    first_effects = unname(head(as.matrix(lme4::ranef(model)$subject), 20)), trace = sum(hatvalues(model))
  )
})

starts <- list(
  weibull = c(24, log(7), log(0.9)), inverse_bateman = c(24, 18, log(0.1), 0),
  weibull_linear = c(24, log(3.5), log(1.1), 0.9)
)
curves <- Map(function(curve, start) {
  model <- fit_curve(curve, all[all$curve == curve, ], start)
  list(
    loglik = as.numeric(logLik(model)), means = unname(fixef(model)), standard_errors = unname(sqrt(diag(vcov(model)))),
    spreads = unname(sqrt(diag(as.matrix(model$modelStruct$reStruct[[1]]))) * model$sigma),
    residual_variance = model$sigma^2, first_fitted = unname(head(fitted(model), 60))
  )
}, names(starts), starts)

versions <- lapply(c(lme4 = "lme4", nlme = "nlme"), function(name) as.character(packageVersion(name)))
jsonlite::write_json(c(versions, list(components = components, curves = curves)), "pca_model.json",
                     auto_unbox = TRUE, digits = I(10), pretty = TRUE)
