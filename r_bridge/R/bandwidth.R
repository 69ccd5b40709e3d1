# Bandwidths for other estimators, and the selector as the paper defines it.

bw.yatracos <- function(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0) {
  rows <- complete_rows(as_column(x, "x"), weights, na.rm)
  ask("bandwidth", x = rows$x, weights = rows$weights, kernel = kernel, rng = as_seed(seed))
}

Hyatracos <- function(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0) {
  rows <- complete_rows(as_table(x, "x"), weights, na.rm)
  ask("bandwidth", x = rows$x, weights = rows$weights, kernel = kernel, rng = as_seed(seed))
}

minimum_distance <- function(m = NULL, a = NULL, b = NULL, c = 30, ties = "smallest",
                             refit = FALSE) {
  settings <- list(m = m, a = a, b = b, c = c, ties = ties, refit = refit)
  ask("check_selector", settings = settings)
  structure(settings, class = "l1_selector")
}

yatracos_distances <- function(train, holdout, bandwidths, kernel = "gaussian") {
  ask(
    "distances",
    train = as_column(train, "train"), holdout = as_column(holdout, "holdout"),
    bandwidths = as_column(bandwidths, "bandwidths"), kernel = kernel
  )
}
