# Transformations, and the difficulty Q(f) of a known density.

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

format.l1_transform <- function(x, ...) attr(x, "formula")

print.l1_transform <- function(x, ...) {
  edges <- if (x$family == "Reflected") Filter(is.finite, c(x$lower, x$upper))
  cat("Map: ", format(x), if (length(edges)) ", reflected at ", toString(signif(as.double(edges))),
    "\n", sep = ""
  )
  invisible(x)
}

predict.l1_transform <- function(object, newdata, type = "forward", ...) {
  type <- as_choice(type, "type", c("forward", "inverse", "slope"))
  elementwise(newdata, "newdata", function(x) ask("apply_map", plain = object, x = x, type = type))
}

difficulty <- function(f, ..., support = c(-Inf, Inf), points = NULL, transform = NULL) {
  if (!is.null(transform)) check_map(transform, "transform")
  new_difficulty(ask(
    "measure",
    f = as_density(f, ...), support = as_interval(support, "support"), points = points,
    transform = transform
  ))
}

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

print.l1_difficulty <- function(x, ...) print.summary.l1kde(x)

print.l1_best_transform <- function(x, ...) print.summary.l1kde(x)
