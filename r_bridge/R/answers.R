# The questions that people ask of a density.

#' Modes, Highest-Density Regions and Moments
#'
#' Describes the shape of a fitted distribution.
#'
#' @param fit a fit of one variable, or of groups, from [l1kde()].
#' @param least.excess a bump counts as a mode if it holds this share of the continuous mass above
#'   the higher of its valleys, and more than one observation's worth.
#' @param level the probability of the region.
#' @return
#' `l1_modes`: a data frame of each mode's `location`, `density` and `mass`, and the valleys `lower`
#' and `upper` that bound it.
#'
#' `l1_hdr`: a data frame of the intervals that make up the shortest set of that probability. For a
#' joint fit, the height of the density at that set's boundary.
#'
#' `l1_moments`: the mean, the variance (smoothing included) and the entropy in nats.
#'
#' For groups, each gives one data frame, with the groups' columns first.
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(faithful$eruptions)
#' l1_modes(fit)
#' l1_hdr(fit, 0.8)
#' l1_moments(fit)
#' @order 1
#' @export
l1_modes <- function(fit, least.excess = 0.005) {
  if (is_grouped(fit)) return(by_group(fit, l1_modes, least.excess))
  list2DF(answer(curve_of(fit), "modes", least_excess = least.excess))
}

#' @rdname l1_modes
#' @export
l1_hdr <- function(fit, level = 0.95) {
  if (is_grouped(fit)) return(by_group(fit, l1_hdr, level))
  if (is_joint(fit)) return(answer(state_of(fit), "hdr_level", level = level))
  list2DF(answer(curve_of(fit), "hdr", level = level))
}

#' @rdname l1_modes
#' @export
l1_moments <- function(fit) {
  if (is_grouped(fit)) return(by_group(fit, function(one) list2DF(as.list(l1_moments(one)))))
  vapply(c(mean = "mean", variance = "var", entropy = "entropy"), answer, 0, state = curve_of(fit))
}

#' @rdname l1_test
#' @export
l1_distance <- function(x, y) {
  check_single(x, "x")
  check_single(y, "y")
  answer(state_of(x), "distance", other = state_of(y))
}

#' Compare Two Fits
#'
#' The L1 distance between two fits, and a permutation test that their samples share a source.
#'
#' @details
#' The test compares estimates under the map and bandwidth chosen for the pooled data, and reports
#' the distance that it tests, which can differ a little from `l1_distance`. That choice is blind to
#' the labels, so the test is exact for independent rows of equal weight. Weighted or repeated rows
#' are first thinned to their effective number, and the test is then approximate.
#'
#' For `l1_distance`, a value that is an atom in one fit, and was smoothed as a rounded value in the
#' other, is taken as an atom in both.
#'
#' @param x,y fits of one variable. For `l1_test`, `x` may instead be a fit by groups.
#' @param permutations the number of random permutations, at most a million. Groups may have 5000
#'   pairs, and ten million permutations in all.
#' @param seed their seed. `NULL` follows [set.seed()].
#' @return
#' `l1_distance` gives a number from 0 to 2, half of which is the total variation distance.
#'
#' `l1_test` gives an `"htest"` or, for groups, a data frame with a row for each pair. Its p-values
#' are not adjusted; see [p.adjust()].
#' @examplesIf pyl1kde_available()
#' fits <- l1kde(Sepal.Width ~ Species, iris)
#' l1_distance(fits$setosa, fits$virginica)
#' l1_test(fits$versicolor, fits$virginica)
#' l1_test(fits)
#' @order 1
#' @export
l1_test <- function(x, y = NULL, permutations = 999, seed = NULL) {
  compare <- function(...) {
    answer(state_of(x), "compare", ..., permutations = permutations, rng = as_seed(seed))
  }
  if (is_grouped(x) && is.null(y)) return(list2DF(lapply(compare(), unlist)))
  check_single(x, "x")
  check_single(y, "y")
  found <- compare(other = state_of(y))
  structure(class = "htest", list(
    method = "Permutation test of equal distributions",
    data.name = paste(label(substitute(x)), "and", label(substitute(y))),
    statistic = c("L1 distance" = found$distance),
    parameter = c(permutations = permutations),
    p.value = found$pvalue,
    estimate = c("total variation" = found$total_variation)
  ))
}
