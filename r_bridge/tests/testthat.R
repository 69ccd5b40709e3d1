library(testthat)
library(pyl1kde)

in_ci <- nzchar(Sys.getenv("CI"))
if (in_ci || pyl1kde_available()) {
  results <- as.data.frame(test_check("pyl1kde"))
  if (in_ci && any(results$skipped)) stop("CI must not skip a test")
} else {
  message("The tests were skipped, since they need Python; see ?install_pyl1kde")
}
