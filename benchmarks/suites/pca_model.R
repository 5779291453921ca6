source(commandArgs(TRUE)[2])
visits <- read.csv(commandArgs(TRUE)[1])
# Starting from the true values is nlme's best case.
start <- as.numeric(commandArgs(TRUE)[-(1:3)])
seconds <- system.time(model <- try(suppressWarnings(fit_curve(commandArgs(TRUE)[3], visits, start)), silent = TRUE))
loglik <- if (inherits(model, "try-error")) NA else as.numeric(logLik(model))
cat(jsonlite::toJSON(list(seconds = sum(seconds[1:2]), loglik = loglik), auto_unbox = TRUE, digits = NA, na = "null"))
