# Writes survey.json. Given the path of NHANES's nhanes_phq9.csv, it writes nhanes.json instead.
suppressMessages({library(survey); library(survival); library(rpart)})
options(survey.lonely.psu = "adjust")

estimates <- function(domain, outcome) {
  domain <- update(domain, y = domain$variables[[outcome]])
  known <- subset(domain, !is.na(y))
  mean_of <- function(formula, design) { m <- svymean(formula, design); unname(c(coef(m), SE(m))) }
  ratio <- function(design) {
    fit <- svyglm(y ~ I(group == 3), design, family = quasipoisson, control = list(epsilon = 1e-14))
    unname(exp(c(coef(fit)[2], confint(fit, ddf = degf(design))[2, ])))
  }
  test <- svychisq(~ y + group, known)
  list(mean = mean_of(~y, known), ppv = mean_of(~y, subset(known, group == 3)),
       sensitivity = mean_of(~ as.numeric(group == 3), subset(known, y == 1)),
       rr_vs_others = ratio(known), rr_vs_low = ratio(subset(known, group != 2)),
       pearson_chi2 = unname(svychisq(~ y + group, known, statistic = "Chisq")$statistic),
       first_order_p = unname(svychisq(~ y + group, known, statistic = "Chisq")$p.value),
       f = unname(test$statistic), df = unname(test$parameter), p_value = unname(test$p.value))
}

# The first split in each of ten subsamples: every second row, every third, and so on, is left out.
first_splits <- function(people, response, predictors, ...) sapply(2:11, function(step) {
  control <- rpart.control(minsplit = 20, minbucket = 7, cp = -1, maxdepth = 1, xval = 0)
  rows <- people[seq_len(nrow(people)) %% step != 0, ]
  as.character(rpart(reformulate(predictors, response), rows, weights = weight, control = control, ...)$frame$var[1])
})
binary_splits <- function(people, outcome, predictors) first_splits(
  people[!is.na(people[[outcome]]), ], sprintf("factor(%s)", outcome), predictors, method = "class", parms = list(split = "information"))
rate_splits <- function(people, response, predictors) first_splits(people, response, predictors, method = "poisson", parms = list(shrink = 0))

versions <- lapply(c(survey = "survey", rpart = "rpart", survival = "survival"), function(name) as.character(packageVersion(name)))
write <- function(answers, file) jsonlite::write_json(c(list(versions = versions), answers), file, auto_unbox = TRUE, digits = 12, pretty = TRUE)

if (length(commandArgs(TRUE))) {
  people <- read.csv(commandArgs(TRUE)[1])
  people <- people[order(people$SEQN), ]
  items <- people[sprintf("DPQ0%d0", 1:9)]
  items[items > 3] <- NA
  symptoms <- c("anhedonia", "low_mood", "poor_sleep", "fatigue", "appetite", "worthlessness", "poor_concentration", "psychomotor", "suicidality")
  people[symptoms] <- 1 * sweep(as.matrix(items), 2, c(rep(2, 8), 1), ">=")
  columns <- c(hospital_stay = "HUQ071", unable_to_work = "PFQ049", saw_professional = "HUQ090")
  people[names(columns)] <- lapply(people[columns], function(code) c(1, 0)[code])
  people <- transform(people, phq = rowSums(items), weight = WTMEC2YR)
  people$group <- findInterval(people$phq, c(15, 20)) + 1
  domain <- subset(svydesign(~SDMVPSU, strata = ~SDMVSTRA, weights = ~weight, nest = TRUE, data = people), phq >= 10)
  write(sapply(names(columns), simplify = FALSE, function(outcome)
    c(estimates(domain, outcome), list(first_splits = binary_splits(domain$variables, outcome, symptoms)))), "nhanes.json")
} else {
  people <- read.csv("survey.csv")
  design <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = people)
  inside <- people[people$inside == 1, ]
  hazard <- survfit(Surv(time, event) ~ 1, inside, weights = weight)
  inside$cumulative <- hazard$cumhaz[match(inside$time, hazard$time)]
  fit <- rpart(cbind(years, episodes) ~ a + b + c + d + e + f, inside, weights = weight, method = "poisson",
               parms = list(shrink = 0), control = rpart.control(cp = 0.01, maxdepth = 4, xval = 0))
  write(list(
    designed = estimates(subset(design, inside == 1), "ill"),
    undesigned = estimates(subset(suppressWarnings(svydesign(~1, data = people)), inside == 1), "ill"),
    concordance = concordance(Surv(time, event) ~ group, inside, weights = weight, reverse = TRUE)$concordance,
    first_splits = list(binary = binary_splits(inside, "ill", letters[1:6]), rate = rate_splits(inside, "cbind(years, episodes)", letters[1:6]),
                        time = rate_splits(inside, "cbind(cumulative, event)", letters[1:6])),
    subtree_splits = unname(fit$cptable[, "nsplit"]), subtree_error = unname(fit$cptable[, "rel error"])
  ), "survey.json")
}
