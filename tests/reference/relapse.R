library(survival)
all <- read.csv("relapse.csv")
# The windows are built here from the rule in the docs, apart from the code under test.
window <- function(start, weeks) {
  planned <- ifelse(is.na(all$switch_week), Inf, all$switch_week)
  drug <- abs(planned - start) > 1
  end <- pmin(ifelse(drug, planned, Inf), start + weeks)
  records <- transform(all, drug = as.numeric(drug), time = pmin(week, end) - start, event = relapsed & week <= end)
  records[planned >= start - 1 & (all$week > start | start == 0), ]
}
compare <- function(records, strata = "") {
  counts <- with(records, list(n_drug = sum(drug), events_drug = sum(event[drug == 1]),
                               n_placebo = sum(1 - drug), events_placebo = sum(event[drug == 0])))
  if (min(unlist(counts)) == 0) return(counts)
  formula <- as.formula(paste("Surv(time, event) ~ drug", strata))
  cox <- summary(coxph(formula, records))$conf.int
  c(counts, list(logrank_p = survdiff(formula, records)$pvalue,
                 hazard_ratio = cox[1], hazard_ratio_low = cox[3], hazard_ratio_high = cox[4]))
}
# coxph gives each group's log-likelihood and variance at a fixed coefficient. Firth's penalty is added here.
interaction <- function(records) {
  penalised <- function(value, members) {
    fixed <- coxph(Surv(time, event) ~ drug, members, init = value, iter.max = 0)
    fixed$loglik[1] - log(fixed$var[1]) / 2
  }
  best <- function(groups) {
    optimize(function(value) sum(sapply(groups, penalised, value = value)), c(-8, 8), maximum = TRUE, tol = 1e-8)$objective
  }
  compares_arms <- function(members) with(members, any(event & time <= min(max(time[drug == 1], -1), max(time[drug == 0], -1))))
  groups <- Filter(compares_arms, split(records, records$group))
  2 * (sum(sapply(groups, function(members) best(list(members)))) - best(groups))
}
windows <- lapply(list(c(0, 14), c(14, 12), c(26, 26)), function(span) {
  records <- window(span[1], span[2])
  curve <- survfit(Surv(time, event) ~ 1, records[records$group == 1 & records$drug == 1, ])
  groups <- split(records, factor(records$group, 1:4))
  list(start = span[1], weeks = span[2], groups = unname(lapply(groups, compare)),
       groups_within_trial = unname(lapply(groups[1:2], compare, "+ strata(trial)")),
       overall = c(compare(records, "+ strata(group)"), list(interaction_chi2 = interaction(records))),
       curve = list(time = curve$time, at_risk = curve$n.risk, survival = curve$surv))
})
jsonlite::write_json(list(survival = as.character(packageVersion("survival")), windows = windows),
                     "relapse.json", auto_unbox = TRUE, digits = I(10), pretty = TRUE)
