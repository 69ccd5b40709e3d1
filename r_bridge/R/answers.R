# The questions that people ask of a density.

#' Modes, Highest-Density Regions and Expectations
#'
#' Describes the shape of a fitted distribution.
#'
#' @param fit a fit of one variable, or of groups, from [l1kde()].
#' @param least.excess a bump counts as a mode if it holds this share of the continuous mass above
#'   the higher of its valleys, and more than one observation's worth.
#' @param test whether to test each mode, and give an interval for its place.
#' @param level the probability of the region, or the coverage of those intervals.
#' @param seed the seed of their resampling. `NULL` follows [set.seed()].
#' @param f a function that takes a vector, as for [integrate()].
#' @param ... further arguments of `f`.
#' @param lower,upper the limits outside which `f` counts as 0.
#' @return
#' `l1_modes`: a data frame of each mode's `location`, `density` and `mass`, and the valleys `lower`
#' and `upper` that bound it. `test` adds the limits `lwr` and `upr` of its place, and the `p.value`
#' of the hypothesis that no valley parts it from a higher mode. The p-values allow for the search,
#' and need no adjusting. The highest mode's is 0.
#'
#' `l1_hdr`: a data frame of the intervals that make up the shortest set of that probability. For a
#' joint fit, the height of the density at that set's boundary.
#'
#' `l1_moments`: the mean, the variance (smoothing included) and the entropy in nats. For dates and
#' durations it is a list.
#'
#' `l1_expect`: the mean of `f`, atoms included, or a named vector for groups. It is a sum over the
#' fit's table, and so is finite even where the integral diverges.
#'
#' For groups, the others give one data frame, with the groups' columns first.
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(faithful$eruptions)
#' l1_modes(fit, test = TRUE)
#' l1_hdr(fit, 0.8)
#' l1_moments(fit)
#' l1_expect(fit, log)
#' @order 1
#' @export
l1_modes <- function(fit, least.excess = 0.005, test = FALSE, level = 0.95, seed = NULL) {
  if (is_grouped(fit)) return(by_group(fit, l1_modes, least.excess, test, level, seed))
  curve <- curve_of(fit)
  modes <- if (as_flag(test, "test")) {
    ask(
      "test_modes",
      state = fit$state, least_excess = least.excess, level = level, rng = as_seed(seed)
    )
  } else {
    answer(curve, "modes", least_excess = least.excess)
  }
  if (test) {
    added <- match(c("ci_lower", "ci_upper", "pvalue"), names(modes))
    names(modes)[added] <- c("lwr", "upr", "p.value")
  }
  list2DF(with_places(modes, fit, c("location", "lower", "upper", "lwr", "upr")))
}

#' @rdname l1_modes
#' @export
l1_hdr <- function(fit, level = 0.95) {
  if (is_grouped(fit)) {
    return(if (is_joint(fit[[1]])) sapply(fit, l1_hdr, level) else by_group(fit, l1_hdr, level))
  }
  if (is_joint(fit)) return(answer(surface_of(fit), "hdr_level", level = level))
  list2DF(with_places(answer(curve_of(fit), "hdr", level = level), fit, c("lower", "upper")))
}

#' @rdname l1_modes
#' @export
l1_moments <- function(fit) {
  if (is_grouped(fit)) return(by_group(fit, function(one) list2DF(as.list(l1_moments(one)))))
  members <- c(mean = "mean", variance = "var", entropy = "entropy")
  moments <- lapply(members, answer, state = curve_of(fit))
  if (is_timed(fit)) with_places(moments, fit, "mean") else unlist(moments)
}

#' @rdname l1_modes
#' @export
l1_expect <- function(fit, f, ..., lower = -Inf, upper = Inf) {
  f <- match.fun(f)
  values <- function(x) {
    found <- f(as_places(x, fit), ...)
    if (is.logical(found)) as.double(found) else c(found)
  }
  expect <- function(one) {
    limit <- function(x, name) {
      if (is.numeric(x) && all(is.infinite(x))) x else from_places(x, one, name)
    }
    ask(
      "expect",
      state = curve_of(one), f = values, lower = limit(lower, "lower"),
      upper = limit(upper, "upper")
    )
  }
  if (is_grouped(fit)) vapply(fit, expect, 0) else expect(fit)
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
#' @param p.adjust.method how to allow for the number of pairs: a method of [p.adjust()] but
#'   `"none"`.
#' @return
#' `l1_distance` gives a number from 0 to 2, half of which is the total variation distance.
#'
#' `l1_test` gives an `"htest"` or, for groups, a data frame with a row for each pair. That has both
#' `pvalue` and `pvalue_adjusted`. No p-value is under `1 / (1 + permutations)`, so many pairs need
#' many permutations.
#' @examplesIf pyl1kde_available()
#' fits <- l1kde(Sepal.Width ~ Species, iris)
#' l1_distance(fits$setosa, fits$virginica)
#' l1_test(fits$versicolor, fits$virginica)
#' l1_test(fits)
#' @order 1
#' @export
l1_test <- function(x, y = NULL, permutations = 999, seed = NULL, p.adjust.method = "holm") {
  compare <- function(...) {
    answer(state_of(x), "compare", ..., permutations = permutations, rng = as_seed(seed))
  }
  method <- adjustments[[as_choice(p.adjust.method, "p.adjust.method", names(adjustments))]]
  if (is_grouped(x) && is.null(y)) {
    check_single(x[[1]], "each group of x")
    return(list2DF(lapply(compare(method = method), unlist)))
  }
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

# p.adjust()'s methods, as statsmodels names them.
adjustments <- c(
  holm = "holm", hochberg = "simes-hochberg", hommel = "hommel", bonferroni = "bonferroni",
  BH = "fdr_bh", BY = "fdr_by", fdr = "fdr_bh"
)
