# A fit as a distribution.

#' The Fitted Distribution
#'
#' The density, distribution function, quantiles, random draws and hazard of a fit.
#'
#' @param x,q values of the variable.
#' @param p probabilities.
#' @param n the number of draws, or a vector of that length. They follow [set.seed()].
#' @param fit a result of [l1kde()].
#' @param newdata rows to score, as for [predict.l1kde()]. By default, the data.
#' @param log,log.p,lower.tail as for [dnorm()].
#' @return
#' Numbers, with the names and shape of the first argument. Atoms count in all but `dl1kde`, whose
#' integral is 1 less their mass. `dl1kde` and `rl1kde` also serve a joint fit; see [l1kde_joint].
#'
#' `hl1kde` is the density over the upper tail. Both tails keep their accuracy where they are small.
#'
#' `l1_pmf` is the probability of exactly `x`: an atom's mass, and 0 elsewhere.
#'
#' To score rows, use `l1_loglikeobs`: the log mass at an atom, and the log density elsewhere. It
#' also serves a joint fit. Without `newdata` it sums to `logLik`, so each term is multiplied by any
#' weight, scaled to a mean of 1, and by any count. An interval scores the log of its probability.
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(rivers)
#' dl1kde(500, fit)
#' pl1kde(1000, fit, lower.tail = FALSE)
#' ql1kde(0.9, fit)
#' set.seed(1)
#' rl1kde(3, fit)
#'
#' zeros <- l1kde(c(rep(0, 30), rivers))
#' l1_pmf(0, zeros)
#' l1_loglikeobs(zeros, c(0, 500, 5000))
#' @order 1
#' @export
dl1kde <- function(x, fit, log = FALSE) {
  method <- if (as_flag(log, "log")) "logpdf" else "pdf"
  if (is_joint(fit)) evaluate_joint(fit, method, x, "x") else evaluate(fit, method, x, "x")
}

#' @rdname dl1kde
#' @export
l1_pmf <- function(x, fit) evaluate(fit, "pmf", x, "x")

#' @rdname dl1kde
#' @export
pl1kde <- function(q, fit, lower.tail = TRUE, log.p = FALSE) {
  tails <- by_tail(c("cdf", "sf"), lower.tail)
  p <- evaluate(fit, tails[1], q, "q")
  if (!as_flag(log.p, "log.p")) return(p)
  # A probability near 1 has lost the digits that its logarithm needs, and the other tail has them.
  large <- which(p > 0.5)
  replace(log(p), large, log1p(-evaluate(fit, tails[2], q[large], "q")))
}

#' @rdname dl1kde
#' @export
ql1kde <- function(p, fit, lower.tail = TRUE, log.p = FALSE) {
  tails <- by_tail(c("ppf", "isf"), lower.tail)
  if (!as_flag(log.p, "log.p")) return(evaluate(fit, tails[1], p, "p"))
  quantiles <- evaluate(fit, tails[1], exp(p), "p")
  large <- which(p > log(0.5))
  replace(quantiles, large, evaluate(fit, tails[2], -expm1(p[large]), "p"))
}

by_tail <- function(methods, lower.tail) {
  if (as_flag(lower.tail, "lower.tail")) methods else rev(methods)
}

#' @rdname dl1kde
#' @export
hl1kde <- function(x, fit) evaluate(fit, "hazard", x, "x")

#' @rdname dl1kde
#' @export
rl1kde <- function(n, fit) {
  n <- if (length(n) > 1) length(n) else as_count(n, "n")
  state <- if (is_joint(fit)) surface_of(fit) else curve_of(fit)
  draws <- answer(state, "rvs", size = n, rng = as_seed(NULL))
  if (is_joint(fit)) colnames(draws) <- fit$data.name
  as_places(draws, fit)
}

evaluate <- function(fit, method, x, name) {
  state <- curve_of(fit)
  at <- function(points) ask("evaluate", state = state, method = method, x = points)
  if (method %in% c("ppf", "isf", "quantiles")) return(as_places(elementwise(x, name, at), fit))
  elementwise(from_places(x, fit, name), name, at)
}

# As with dnorm(), the result has the names, the shape and the NAs of x.
elementwise <- function(x, name, f) {
  points <- if (is.logical(x) && all(is.na(x))) as.double(x) else as_numbers(x, name)
  values <- f(points)
  if (anyNA(points)) values[is.na(points)] <- points[is.na(points)]
  attributes(values) <- attributes(x)[names(attributes(x)) %in% c("dim", "dimnames", "names")]
  values
}
