# Transformations, and the difficulty Q(f) of a known density.

#' Transformations
#'
#' An increasing map from the data's scale to the scale on which the kernel smooths.
#'
#' @details
#' - `"box-cox"`: `power = 0`: `(x^power - 1) / power`, or the logarithm at 0.
#' - `"shifted-power"`: `origin`, `power = 0`, `scale = 1`: Box-Cox of `(x - origin) / scale`. A
#'   negative scale mirrors it, for data skewed to the left.
#' - `"asinh"`: `center = 0`, `scale = 1`, `power = 0`: draws in both tails.
#' - `"ruppert-wand"`: `alpha`, `sigma`, `center = 0`: widens a sharp peak.
#' - `"logit"`, `"probit"`, `"arcsine"`: `lower = 0`, `upper = 1`: stretch both ends of an interval.
#' - `"reflect"`: `lower = -Inf`, `upper = Inf`, a map `base`, and `fades = c(0, 0)`: edges at which
#'   the density may jump. Beyond an edge it falls by a factor of e over the distance `fades`.
#'
#' @param family one of the names below.
#' @param ... the family's parameters, by name.
#' @param object a map, such as a fit's `transform`.
#' @param newdata the values to map.
#' @param type `"forward"`, `"inverse"` or `"slope"`.
#' @return A map, for [l1kde()] or [difficulty()]. `predict` gives numbers.
#' @examplesIf pyl1kde_available()
#' map <- l1_transform("shifted-power", origin = 100)
#' map
#' predict(map, c(101, 200))
#' l1kde(rivers, transform = map)
#' @order 1
#' @export
l1_transform <- function(family, ...) {
  parameters <- list(...)
  if (sum(nzchar(names(parameters))) < length(parameters)) {
    refuse("type_error", "the parameters of a map must be named; see ?l1_transform")
  }
  if (!is.null(parameters[["base"]])) check_map(parameters[["base"]], "base")
  for (name in setdiff(names(parameters), "base")) check_numeric(parameters[[name]], name)
  new_map(ask("make_map", family = family, parameters = parameters))
}

new_map <- function(reply) {
  if (!is.null(reply)) structure(reply$plain, formula = reply$formula, class = "l1_transform")
}

check_map <- function(x, name) check_class(x, name, "l1_transform", "a map from l1_transform()")

#' @export
format.l1_transform <- function(x, ...) attr(x, "formula")

#' @export
print.l1_transform <- function(x, ...) {
  edges <- if (x$family == "Reflected") Filter(is.finite, c(x$lower, x$upper))
  cat("Map: ", format(x), if (length(edges)) ", reflected at ", toString(signif(as.double(edges))),
    "\n", sep = ""
  )
  invisible(x)
}

#' @rdname l1_transform
#' @export
predict.l1_transform <- function(object, newdata, type = "forward", ...) {
  type <- as_choice(type, "type", c("forward", "inverse", "slope"))
  elementwise(newdata, "newdata", function(x) ask("apply_map", plain = object, x = x, type = type))
}

#' How Hard a Known Density Is to Estimate
#'
#' Wand and Devroye's Q(f), to which the least L1 error of a plain kernel estimate is proportional,
#' and the member of a family of maps that minimises it.
#'
#' @param f a density function that takes a vector, as for [integrate()].
#' @param ... further arguments of `f`.
#' @param support the interval outside which `f` is taken to be 0.
#' @param points the places of any peaks too narrow for a scan of the support to find.
#' @param transform a map from [l1_transform()], to measure the mapped variable's density.
#' @param family `"box-cox"`, `"shifted-power"`, `"ruppert-wand"` or `"asinh"`.
#' @return
#' `difficulty` gives a list with
#'
#' - `q`: Q(f), which is 1.99 for a normal density.
#' - `b.star`, `sigma.g`: the simpler measure B\*(f), and the counterpart of Q for squared error.
#' - `bandwidth`, `error`: with the Gaussian kernel, the best bandwidth is about
#'   `bandwidth * n^(-1/5)`, and its L1 error `error * n^(-2/5)`.
#' - `reason`: why Q is infinite, if it is.
#'
#' `best_transform` gives the `transform`, the difficulty `before` and `after` it, and `are`: the
#' share of the sample that gives the same error with the map.
#' @references
#' Wand, M. P. and Devroye, L. (1993). How easy is a given density to estimate? *Computational
#' Statistics & Data Analysis*.
#' @examplesIf pyl1kde_available()
#' difficulty(dnorm)
#' difficulty(dexp)
#' difficulty(dexp, support = c(0, Inf), transform = l1_transform("box-cox", power = 0))
#' best_transform(dgamma, "box-cox", shape = 3, support = c(0, Inf))
#' @order 1
#' @export
difficulty <- function(f, ..., support = c(-Inf, Inf), points = NULL, transform = NULL) {
  if (!is.null(transform)) check_map(transform, "transform")
  new_difficulty(ask(
    "measure",
    f = as_density(f, ...), support = as_interval(support, "support"), points = points,
    transform = transform
  ))
}

#' @rdname difficulty
#' @export
best_transform <- function(f, family, ..., support = c(-Inf, Inf), points = NULL) {
  best <- ask(
    "best_map",
    f = as_density(f, ...), family = family, support = as_interval(support, "support"),
    points = points
  )
  best$transform <- new_map(best$transform)
  best[c("before", "after")] <- lapply(best[c("before", "after")], new_difficulty)
  structure(best, class = "l1_best_transform")
}

as_density <- function(f, ...) {
  check_class(f, "f", "function", "a density function, such as dnorm")
  function(x) {
    values <- f(x, ...)
    if (length(values) != length(x)) {
      refuse("value_error", "f must return one value for each x; see ?Vectorize")
    }
    values
  }
}

new_difficulty <- function(reply) structure(reply, class = "l1_difficulty")

#' @export
print.l1_difficulty <- function(x, ...) print.summary.l1kde(x)

#' @export
print.l1_best_transform <- function(x, ...) print.summary.l1kde(x)
