# Bandwidths for other estimators, and the selector as the paper defines it.

#' Yatracos' Bandwidth
#'
#' The minimum distance bandwidth for a plain kernel estimate, averaged over random splits. It is
#' the bandwidth of `l1kde(x, transform = NULL)`, or a step of the drawing grid if that is wider.
#' Point masses are set aside first, and discrete data are treated as rounded.
#'
#' @param x a numeric vector or, for `Hyatracos`, a matrix or data frame.
#' @param kernel the kernel that the bandwidth is for.
#' @param weights,na.rm,seed as for [l1kde()].
#' @param gridsize the number of points along each axis at which the estimate will be drawn. A
#'   kernel narrower than their step would give a curve whose area is far from 1. The defaults suit
#'   `density`, \pkg{ks} and \pkg{ggplot2}; `Inf` gives the rule's own value.
#' @return
#' The kernel's standard deviation, as a bare number for `density(bw = )`, `ks::kde(h = )` or
#' `ggplot2::geom_density(bw = )`. `Hyatracos` gives its covariance matrix, for `ks::kde(H = )`.
#' @examplesIf pyl1kde_available()
#' plot(density(precip, bw = bw.yatracos(precip)))
#' Hyatracos(faithful)
#' @order 1
#' @export
bw.yatracos <- function(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0,
                        gridsize = 401) {
  plain_bandwidth(as_column(x, "x"), kernel, weights, na.rm, seed, gridsize)
}

#' @rdname bw.yatracos
#' @export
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

#' Devroye and Lugosi's Selector and Criterion
#'
#' The rule as the paper defines it. It holds out `m` of the \eqn{n} points, makes kernel estimates
#' from the rest on a geometric grid of bandwidths, and picks the one with the least Yatracos
#' distance. The defaults meet the conditions of the paper's theorem.
#'
#' @param m the number of points held out. By default \eqn{n^{0.9} / 2}{n^0.9 / 2}.
#' @param a,b the range of bandwidths, as multiples of the median distance between two training
#'   points. By default \eqn{1 / (n \log n)}{1 / (n log n)} and \eqn{\log n}{log n}.
#' @param c each bandwidth is \eqn{1 + c / \sqrt{n}}{1 + c / sqrt(n)} times the one before.
#' @param ties whether the `"smallest"` or the `"largest"` bandwidth wins a tie.
#' @param refit whether the final estimate uses all the points, or only the training points.
#' @param train,holdout the points that make the estimates, and those that judge them.
#' @param bandwidths standard deviations of the kernel.
#' @param kernel the kernel's name.
#' @return
#' `minimum_distance` gives a selector for the `bw` of [l1kde()]. `yatracos_distances` gives one
#' distance for each bandwidth.
#' @references
#' Devroye, L. and Lugosi, G. (1996). A universally acceptable smoothing factor for kernel density
#' estimates. *Annals of Statistics* 24.
#' @examplesIf pyl1kde_available()
#' set.seed(1)
#' x <- rnorm(1000)
#' l1kde(x, bw = minimum_distance())
#' yatracos_distances(x[1:500], x[501:1000], c(0.003, 0.3, 3))
#' @order 1
#' @export
minimum_distance <- function(m = NULL, a = NULL, b = NULL, c = 30, ties = "smallest",
                             refit = FALSE) {
  settings <- list(m = m, a = a, b = b, c = c, ties = ties, refit = refit)
  ask("check_selector", settings = settings)
  structure(settings, class = "l1_selector")
}

#' @rdname minimum_distance
#' @export
yatracos_distances <- function(train, holdout, bandwidths, kernel = "gaussian") {
  ask(
    "distances",
    train = as_column(train, "train"), holdout = as_column(holdout, "holdout"),
    bandwidths = as_column(bandwidths, "bandwidths"), kernel = kernel
  )
}
