suppressMessages({library(glmnet); library(lme4); library(glmmLasso)})
d <- read.csv("lasso.csv")
terms <- paste0("x", 1:12)
x <- as.matrix(d[terms])

# glmnet refuses a time of 0, and the partial likelihood depends only on the order of the times.
outcomes <- list(binomial = d$y, poisson = d$count, cox = survival::Surv(d$time + 1, d$event))
cases <- expand.grid(family = names(outcomes), weighted = c(FALSE, TRUE), adjusted = c(FALSE, TRUE), stringsAsFactors = FALSE)
paths <- lapply(split(cases, seq_len(nrow(cases))), function(case) {
  arguments <- list(x = x, y = outcomes[[case$family]], family = case$family, cox.ties = "breslow",
                    control = list(thresh = 1e-15, maxit = 1e7, epsnr = 1e-12, mxitnr = 1000))
  if (case$weighted) arguments$weights <- d$weight
  if (case$adjusted) arguments <- c(arguments, list(offset = d$offset, penalty.factor = ifelse(1:12 %in% c(2, 8), 0, 1)))
  default <- do.call(glmnet, arguments)$lambda
  # Without given penalties, cv.glmnet interpolates each fold's own path.
  cv <- do.call(cv.glmnet, c(arguments, list(lambda = default[seq(2, length(default), 6)], foldid = d$fold + 1)))
  c(case, list(largest = default[1], length = length(default), penalties = cv$lambda, intercepts = unname(cv$glmnet.fit$a0),
               coefficients = unname(t(as.matrix(cv$glmnet.fit$beta))), cvm = cv$cvm, cvsd = cv$cvsd, best = cv$lambda.min))
})

describe <- function(model, ...) {
  mixed <- inherits(model, "merMod")
  errors <- function(...) unname(sqrt(diag(as.matrix(suppressWarnings(vcov(model, ...))))))
  c(list(estimates = unname(if (mixed) fixef(model) else coef(model)), loglik = as.numeric(logLik(model))),
    if (mixed) list(errors = errors(use.hessian = FALSE), hessian_errors = if (!isSingular(model)) errors(use.hessian = TRUE),
                    variance = VarCorr(model)$trial[1], effects = ranef(model)$trial[, 1], fitted = unname(fitted(model))[1:20])
    else list(errors = errors()))
}
tight <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-9, maxfun = 1e5))
mixed <- function(outcome) reformulate(c(terms, "(1 | trial)"), outcome)
refits <- list(
  mixed = describe(glmer(mixed("y"), d, binomial, control = tight)),
  weighted = describe(glmer(mixed("y"), d, binomial, weights = copies, control = tight)),
  level = describe(glmer(mixed("level_y"), d, binomial, control = tight)),
  plain = describe(glm(reformulate(terms, "y"), binomial, d, control = list(epsilon = 1e-14)))
)

# glmmLasso penalises the summed log-likelihood, and scales by the standard deviation with n - 1.
penalties <- c(0.08, 0.05, 0.03, 0.02, 0.012, 0.007, 0.004, 0.002)
selections <- lapply(penalties, function(penalty) {
  fit <- glmmLasso(reformulate(terms, "y"), list(trial = ~1), transform(d, trial = factor(trial)),
                   lambda = penalty * sqrt(nrow(d) * (nrow(d) - 1)), family = binomial())
  list(penalty = penalty, estimates = unname(fit$coefficients), variance = as.numeric(fit$StdDev)^2)
})

versions <- sapply(c("glmnet", "lme4", "glmmLasso"), function(name) as.character(packageVersion(name)), simplify = FALSE)
jsonlite::write_json(c(versions, list(paths = unname(paths), refits = refits, selections = selections)),
                     "lasso.json", auto_unbox = TRUE, digits = I(10), pretty = TRUE, null = "null")
