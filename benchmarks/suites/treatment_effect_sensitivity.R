suppressMessages(library(rbmi))
# A row for every patient and visit. The control arm is 0.
visits <- transform(read.csv(commandArgs(TRUE)[1]), subject = factor(subject), visit = factor(week), arm = factor(arm))
visits <- visits[order(visits$subject, visits$visit), ]
last_seen <- ave(ifelse(is.na(visits$change), -1, visits$week), visits$subject, FUN = max)
left <- visits[visits$week == last_seen + 1, c("subject", "visit")]
named <- function(...) set_vars(outcome = "change", visit = "visit", subjid = "subject", group = "arm", ...)

started <- proc.time()
model <- named(covariates = c("baseline*visit", "arm*visit"))
fits <- draws(visits, cbind(left, strategy = "JR"), model, method_condmean(type = "jackknife"), quiet = TRUE)
estimates <- sapply(c("MAR", "JR", "CR"), function(strategy) {
  filled <- impute(fits, c("0" = "0", "1" = "0"), cbind(left, strategy = strategy))
  pooled <- as.data.frame(pool(analyse(filled, ancova, vars = named(covariates = "baseline"))))
  pooled$est[pooled$parameter == paste0("trt_", max(visits$week))]
})
seconds <- sum((proc.time() - started)[1:2])
cat(jsonlite::toJSON(list(seconds = seconds, estimates = as.list(estimates)), auto_unbox = TRUE, digits = NA))
