library(pROC)
data <- read.csv("roc.csv")
curves <- lapply(data[-1], function(marker) roc(data$outcome, marker, levels = 0:1, direction = "<"))
markers <- lapply(curves, function(curve) {
  best <- coords(curve, "best", ret = c("sensitivity", "specificity", "ppv", "npv", "accuracy"))
  test <- suppressWarnings(roc.test(curve, curves$tied, method = "delong", paired = TRUE))
  list(auc = as.numeric(ci.auc(curve, method = "delong")), sensitivity = curve$sensitivities,
       specificity = curve$specificities, youden = as.list(best[1, ]),
       against_tied = list(interval = as.numeric(test$conf.int), p_value = test$p.value))
})
wald <- function(formula, term) {
  fit <- glm(formula, binomial, data, control = list(epsilon = 1e-14))
  unname(c(coef(fit)[term], confint.default(fit)[term, ]))
}
calibration <- list(intercept = wald(outcome ~ offset(smooth), 1), slope = wald(outcome ~ smooth, 2))
jsonlite::write_json(list(pROC = as.character(packageVersion("pROC")), markers = markers, calibration = calibration),
                     "roc.json", auto_unbox = TRUE, digits = I(12), pretty = TRUE)
