seeded <- function(seed, value) {
  set.seed(seed)
  value
}

skewed <- seeded(1, rlnorm(300))
inflated <- c(rep(0, 100), skewed)

# Numbers from Python's public interface, by a route that shares nothing with the package's.
in_python <- function(expression, ...) {
  stopifnot(pyl1kde_available())
  helper <- reticulate::py_run_string(local = TRUE, paste(
    sep = "\n",
    "def run(expression, values):",
    "    import numpy as np, pyl1kde",
    "    scope = {**vars(pyl1kde), 'np': np, **values}",
    "    return np.ravel(eval(expression, scope)).astype(float).tolist()"
  ))
  helper$run(expression, list(...))
}

expect_same <- function(object, expected) {
  expect_equal(unname(unlist(object)), expected, tolerance = 1e-12)
}

# Run a function in a new R process, and return its value.
in_new_r <- function(f, ...) {
  job <- tempfile()
  environment(f) <- globalenv()
  saveRDS(list(f = f, arguments = list(...), libraries = .libPaths()), job)
  script <- tempfile()
  writeLines(deparse(quote({
    path <- commandArgs(TRUE)
    job <- readRDS(path)
    .libPaths(job$libraries)
    library(pyl1kde)
    saveRDS(do.call(job$f, job$arguments), path)
  })), script)
  rscript <- file.path(R.home("bin"), "Rscript")
  output <- system2(rscript, shQuote(c(script, job)), stdout = TRUE, stderr = TRUE)
  if (!is.null(attr(output, "status"))) stop(paste(output, collapse = "\n"))
  readRDS(job)
}

# The limits of a plot, and the page as PDF, in which its text can be found.
drawn <- function(code) {
  file <- tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  settings <- tryCatch({
    code
    graphics::par("usr", "ylog")
  }, finally = grDevices::dev.off())
  c(settings, page = paste(iconv(readLines(file), "latin1", "UTF-8"), collapse = "\n"))
}

# Whatever a user may do with any fit. Saving must change none of it.
expect_whole <- function(fit) {
  answers <- function(fit) {
    list(summary(fit)$text, as.list(tidy(fit, n = 4))[["density"]], glance(fit)$logLik, nobs(fit))
  }
  files <- c(tempfile(), tempfile())
  saveRDS(fit, files[1])
  write_l1kde(fit, files[2])
  expected <- answers(fit)
  expect_identical(answers(readRDS(files[1])), expected)
  expect_identical(answers(read_l1kde(files[2])), expected)
  expect_output(print(fit), "L1 kernel density estimate")
  expect_no_warning(drawn(plot(fit)))
  if (requireNamespace("ggplot2", quietly = TRUE)) {
    expect_no_warning(drawn(print(ggplot2::autoplot(fit))))
  }
}
