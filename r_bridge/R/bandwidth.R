# Bandwidths for other estimators, and the selector as the paper defines it.

bw.yatracos <- function(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0,
                        gridsize = 401) {
  plain_bandwidth(as_column(x, "x"), kernel, weights, na.rm, seed, gridsize)
}

Hyatracos <- function(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0,
                      gridsize = if (ncol(x) == 2) 151 else 51) {
  table <- as_table(x, "x")
  plain_bandwidth(table, kernel, weights, na.rm, seed, gridsize)
}

plain_bandwidth <- function(x, kernel, weights, na.rm, seed, gridsize) {
  rows <- complete_rows(x, weights, na.rm)
  ask(
    "bandwidth",
    x = rows$x, weights = rows$weights, kernel = kernel, rng = as_seed(seed), gridsize = gridsize
  )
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
