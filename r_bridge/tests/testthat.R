library(testthat)
library(pyl1kde)

results <- as.data.frame(test_check("pyl1kde"))
if (nzchar(Sys.getenv("CI")) && any(results$skipped)) stop("CI must not skip a test")
