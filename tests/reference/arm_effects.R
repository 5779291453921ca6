# Arm and covariate effects on the curves, and fewer random effects, on growth_mixture.csv.
suppressMessages({library(lcmm); library(lme4)})
visits <- read.csv("growth_mixture.csv")
set.seed(1)

one_class <- function(formula) {
  fit <- if (!"|" %in% all.names(formula)) lm(formula, visits) else
    lmer(formula, visits, REML = FALSE, control = lmerControl(optimizer = "bobyqa"))
  estimates <- coef(summary(fit))
  list(loglik = as.numeric(logLik(fit)), parameters = attr(logLik(fit), "df"), arm_by_week = estimates["week:arm", 1])
}
lme4 <- list(
  all = one_class(score ~ (week + I(week^2)) * arm + (week + I(week^2) | subject)),
  slope = one_class(score ~ (week + I(week^2)) * arm + (week | subject)),
  intercept = one_class(score ~ (week + I(week^2)) * arm + (1 | subject)),
  none = one_class(score ~ (week + I(week^2)) * arm),
  adjusted = one_class(score ~ (week + I(week^2)) * (arm + age) + (week | subject))
)

visits$square <- visits$week^2 / 10
two_classes <- function(random, membership, from = NULL) {
  common <- list(fixed = score ~ (week + square) * arm, random = random, subject = "subject", data = visits)
  one <<- do.call(hlme, common)  # hlme looks for it outside this function
  model <- as.call(c(quote(hlme), common, list(mixture = ~ week + square, classmb = membership, ng = 2, convB = 1e-8, convL = 1e-8, convG = 1e-8)))
  # lcmm's random starts lie close to the one-class fit, and often stall there. One more sets a steep class against a flat one.
  fits <- lapply(1:3, function(start) eval(`$<-`(model, "B", quote(random(one)))))
  apart <- fits[[1]]$best
  apart[startsWith(names(apart), "week class")] <- c(-3, 0)
  apart[startsWith(names(apart), "square class") | startsWith(names(apart), "arm class") | names(apart) == "week:arm"] <- 0
  apart[[1]] <- 0
  fits <- c(fits, list(eval(`$<-`(model, "B", unname(apart)))))
  if (!is.null(from)) fits <- c(fits, list(eval(`$<-`(model, "B", append(from$best, 0, after = 1)))))
  fit <- fits[[which.max(sapply(fits, function(each) each$loglik))]]
  list(loglik = fit$loglik, parameters = length(fit$best), arm_by_week = fit$best[["week:arm"]], best = unname(fit$best))
}
curves <- two_classes(~week, ~1)
lcmm <- list(
  "slope curves" = curves, "slope both" = two_classes(~week, ~arm, from = curves),
  "intercept both" = two_classes(~1, ~arm), "none both" = two_classes(~ -1, ~arm), "all both" = two_classes(~ week + square, ~arm)
)

versions <- sapply(c("lme4", "lcmm"), function(name) as.character(packageVersion(name)), simplify = FALSE)
jsonlite::write_json(list(versions = versions, lme4 = lme4, lcmm = lapply(lcmm, `[`, 1:3)), "arm_effects.json", auto_unbox = TRUE, digits = I(10), pretty = TRUE)
