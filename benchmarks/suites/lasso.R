arguments <- commandArgs(TRUE)
d <- read.csv(arguments[1])
terms <- grep("^x", names(d), value = TRUE)
timed <- function(work, repeats = 1) {
  seconds <- numeric(repeats)
  for (i in seq_len(repeats)) {
    seconds[i] <- sum(system.time(fit <- suppressWarnings(suppressMessages(work())))[1:2])
    if (seconds[i] > 1) return(list(fit = fit, seconds = seconds[i]))
  }
  list(fit = fit, seconds = median(seconds))
}

if (arguments[2] == "glmer") {
  suppressMessages(library(lme4))
  run <- timed(function() glmer(reformulate(c(terms, "(1 | trial)"), "y"), d, binomial), 3)
  answer <- list(loglik = as.numeric(logLik(run$fit)))
} else if (arguments[2] == "glmmLasso") {
  suppressMessages(library(glmmLasso))
  d$trial <- factor(d$trial)
  penalty <- as.numeric(arguments[3]) * sqrt(nrow(d) * (nrow(d) - 1))
  invisible(capture.output(run <- timed(function() glmmLasso(reformulate(terms, "y"), list(trial = ~1), d, penalty, binomial()))))
  answer <- list(selected = unname(run$fit$coefficients[-1] != 0))
} else {
  suppressMessages(library(glmnet))
  x <- as.matrix(d[terms])
  y <- if (arguments[2] == "cox") survival::Surv(d$time + 1, d$y) else d$y
  run <- timed(function() cv.glmnet(x, y, d$weight, d$offset, foldid = d$fold + 1, family = arguments[2], cox.ties = "breslow"), 3)
  path <- run$fit$glmnet.fit
  answer <- list(penalties = path$lambda, deviance = deviance(path), null = path$nulldev,
                 coefficients = unname(t(as.matrix(path$beta))), best = unname(run$fit$index[1]) - 1)
}
cat(jsonlite::toJSON(c(answer, seconds = run$seconds), auto_unbox = TRUE, digits = NA))
