# A fit as a distribution.

dl1kde <- function(x, fit, log = FALSE) {
  method <- if (as_flag(log, "log")) "logpdf" else "pdf"
  if (is_joint(fit)) evaluate_joint(fit, method, x, "x") else evaluate(fit, method, x, "x")
}

l1_pmf <- function(x, fit) evaluate(fit, "pmf", x, "x")

pl1kde <- function(q, fit, lower.tail = TRUE, log.p = FALSE) {
  p <- evaluate(fit, if (as_flag(lower.tail, "lower.tail")) "cdf" else "sf", q, "q")
  if (as_flag(log.p, "log.p")) log(p) else p
}

ql1kde <- function(p, fit, lower.tail = TRUE, log.p = FALSE) {
  if (as_flag(log.p, "log.p")) p <- exp(p)
  evaluate(fit, "ppf", if (as_flag(lower.tail, "lower.tail")) p else 1 - p, "p")
}

rl1kde <- function(n, fit) {
  n <- if (length(n) > 1) length(n) else as_count(n, "n")
  state <- if (is_joint(fit)) state_of(fit) else curve_of(fit)
  draws <- ask("draw", state = state, n = n, rng = as_seed(NULL))
  if (is_joint(fit)) colnames(draws) <- fit$data.name
  draws
}

evaluate <- function(fit, method, x, name) {
  state <- curve_of(fit)
  elementwise(x, name, function(points) ask("evaluate", state = state, method = method, x = points))
}

# As with dnorm(), the result has the names, the shape and the NAs of x.
elementwise <- function(x, name, f) {
  points <- if (is.logical(x) && all(is.na(x))) as.double(x) else as_numbers(x, name)
  values <- f(points)
  if (anyNA(points)) values[is.na(points)] <- points[is.na(points)]
  attributes(values) <- attributes(x)[names(attributes(x)) %in% c("dim", "dimnames", "names")]
  values
}
