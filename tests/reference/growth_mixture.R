suppressMessages({library(lcmm); library(flexmix); library(mclust); library(pROC)})
visits <- read.csv("growth_mixture.csv")
set.seed(1)
best <- function(fits, loglik) fits[[which.max(sapply(fits, loglik))]]

one <- hlme(score ~ week, random = ~week, subject = "subject", data = visits)
two <- best(lapply(1:3, function(start) hlme(
  score ~ week, mixture = ~week, random = ~week, classmb = ~ arm + age, subject = "subject", ng = 2, data = visits,
  B = random(one), convB = 1e-7, convL = 1e-7, convG = 1e-7
)), function(fit) fit$loglik)
errors <- sqrt(diag(vcov(two)))
# Its parameters are three logits, two intercepts and two slopes. Ours put the steeper class first.
order <- order(two$best[6:7])
means <- c(3 + order[1], 5 + order[1], 3 + order[2], 5 + order[2])
shared <- list(
  loglik = two$loglik, parameters = length(two$best), bic = two$BIC, means = unname(two$best[means]),
  mean_errors = unname(errors[means]), arm = unname(two$best[2]) * ifelse(order[1] == 1, 1, -1), arm_error = unname(errors[2]),
  first_probabilities = two$pprob[1:20, 2 + order[1]]
)

own <- flexmix(
  . ~ . | subject, data = visits, cluster = two$pprob$class[visits$subject],
  control = list(minprior = 0, iter.max = 500, tolerance = 1e-9, verbose = 50),
  model = FLXMRlmm(score ~ week, random = ~week, varFix = c(Random = FALSE, Residual = TRUE))
)
coefficients <- parameters(own)[1:2, ]
by_class <- list(loglik = own@logLik, means = as.vector(coefficients[, order(coefficients[2, ])]))

wide <- na.omit(reshape(visits[c("subject", "week", "score")], idvar = "subject", timevar = "week", direction = "wide"))
latent <- lapply(c(constant = "EII", visit = "EEI"), function(model) {
  fits <- lapply(1:20, function(start) me(wide[-1], model, unmap(sample(3, nrow(wide), TRUE)), control = emControl(tol = 1e-12)))
  list(loglik = best(fits, function(fit) fit$loglik)$loglik, parameters = nMclustParams(model, 5, 3))
})

early <- merge(wide, data.frame(subject = two$pprob$subject, responds = two$pprob$class == order[1]))
roc_of <- function(marker, direction) {
  curve <- roc(early$responds, marker, direction = direction, levels = c(FALSE, TRUE))
  list(auc = as.numeric(ci.auc(curve))[c(2, 1, 3)], youden = max(curve$sensitivities + curve$specificities - 1))
}
rules <- list(score = roc_of(early$score.2, ">"), improvement = roc_of(100 * (early$score.0 - early$score.2) / early$score.0, "<"))

versions <- sapply(c("lcmm", "flexmix", "mclust", "pROC"), function(name) as.character(packageVersion(name)), simplify = FALSE)
jsonlite::write_json(list(versions = versions, shared = shared, by_class = by_class, latent = latent, rules = rules),
                     "growth_mixture.json", auto_unbox = TRUE, digits = I(10), pretty = TRUE)
