# One start of a three-class piecewise mixture with a shared covariance and the arm in the membership model.
arguments <- commandArgs(TRUE)
visits <- transform(read.csv(arguments[1]), a = pmin(week, 2), b = pmin(pmax(week - 2, 0), 2), c = pmax(week - 4, 0))
set.seed(1)
if (arguments[2] == "lcmm") {
  suppressMessages(library(lcmm))
  one <- hlme(score ~ a + b + c, random = ~ a + b + c, subject = "subject", data = visits)
  start <- function() hlme(score ~ a + b + c, mixture = ~ a + b + c, random = ~ a + b + c, classmb = ~arm,
                           subject = "subject", ng = 3, data = visits, B = random(one))$loglik
} else {
  suppressMessages(library(flexmix))
  start <- function() flexmix(
    . ~ . | subject, data = visits, k = 3, concomitant = FLXPmultinom(~arm), control = list(minprior = 0),
    model = FLXMRlmm(score ~ a + b + c, random = ~ a + b + c, varFix = c(Random = TRUE, Residual = TRUE))
  )@logLik
}
time <- system.time(invisible(capture.output(loglik <- start())))
cat(jsonlite::toJSON(list(seconds = sum(time[1:2]), loglik = loglik), auto_unbox = TRUE, digits = NA))
