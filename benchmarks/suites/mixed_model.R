suppressMessages(library(lme4))
visits <- read.csv(commandArgs(TRUE)[1])
# Orthonormal polynomials are lme4's best case: on raw powers of time it is slower and may not converge.
visits[c("a", "b", "c")] <- poly(visits$week, 3) * sqrt(nrow(visits))
fit <- function() suppressWarnings(suppressMessages(lmer(score ~ a + b + c + (a + b + c | subject), visits, REML = FALSE)))
seconds <- sum(system.time(model <- fit())[1:2])
if (seconds < 2) seconds <- replicate(3, sum(system.time(fit())[1:2]))
cat(jsonlite::toJSON(list(seconds = median(seconds), loglik = as.numeric(logLik(model))), auto_unbox = TRUE, digits = NA))
