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
jsonlite::write_json(list(pROC = as.character(packageVersion("pROC")), markers = markers),
                     "roc.json", auto_unbox = TRUE, digits = I(12), pretty = TRUE)
