# Fitting, and the R object that holds a fit.

#' Kernel Density Estimation in L1
#'
#' Estimates a distribution, aiming at the least L1 error. By default it sets point masses aside,
#' chooses a transformation and a degree from the data, and chooses the bandwidth by Yatracos' rule.
#'
#' @details
#' `"auto"` chooses a map and a degree only while `bw` and `transform` both have their defaults.
#' Otherwise it means the textbook estimate: no map, and degree 0.
#'
#' An atom is a value whose pile of rows far exceeds any other near it, such as zeros, a top code or
#' a sentinel. Heaps, such as ages given in fives, have others like them nearby, and are smoothed,
#' as is rounding. If the data never cross zero, a fit with `transform = "auto"` does not either.
#'
#' Where the density has a jump, a gap or several modes, the default also tries pieces that are
#' smoothed separately, and a map from a normal mixture. `summary` says what was kept. A fit in
#' pieces has a `bw` of 1, which is a factor on each piece's own bandwidth.
#'
#' Groups share one reading of the data: which values are atoms, and whether the variable crosses
#' zero. Each has its own map and bandwidth.
#'
#' A default fit is checked against its data, and redone if it contradicts them. If it still does,
#' there is a warning of class `"pyl1kde_fit_warning"`, which `print` and `summary` show too.
#'
#' Time series and labelled vectors are read as their numbers, and declared missing codes as `NA`.
#' Other classes, such as `units` and `integer64`, are refused.
#'
#' Errors and warnings have the classes `"pyl1kde_error"` and `"pyl1kde_warning"`, after a narrower
#' one such as `"pyl1kde_value_error"` or `"pyl1kde_group_warning"`.
#'
#' @param x a numeric vector, or a formula: `~ income` fits one variable, and `income ~ region` fits
#'   each group. For several variables, see [l1kde_joint]. For a `table`, a `hist`, a `Surv` or
#'   brackets, see [l1_intervals()]. For dates and angles, see [l1kde_dates].
#' @param bw the kernel's standard deviation on the transformed scale, or a rule for it:
#'   `"yatracos"`, `"nrd0"`, `"nrd"`, `"ucv"`, `"bcv"`, `"SJ"`, `"SJ-dpi"`, `"hns"`, `"hpi"`,
#'   `"hscv"`, `"l1"`, a [minimum_distance()] selector, or a function of the transformed values.
#' @param adjust a factor on the bandwidth.
#' @param kernel `"triweight"`, or any kernel of [density()]. The default is Gaussian, or
#'   Epanechnikov's with `minimum_distance`.
#' @param weights importance weights. Only their ratios matter, and they enter every choice.
#' @param freq the whole number of times that each row occurs. The fit is that of the repeated rows.
#' @param ... in the formula method, options of the default method.
#' @param bounds limits that the variable cannot pass, such as `c(0, Inf)`.
#' @param period the length of one turn of periodic data, such as 360, or its two ends.
#' @param transform `NULL` for the data's own scale, `"log"`, a map from [l1_transform()], or the
#'   name of one of its families, whose parameters the data then choose. `"auto"` also chooses the
#'   family.
#' @param degree 0 for the plain kernel estimate, or 2 for the local log-quadratic one, which has
#'   less bias and needs the Gaussian kernel.
#' @param atoms the values to treat as point masses, `"all"`, or `NULL` for none. `"auto"` finds
#'   them if `bw` is `"yatracos"`.
#' @param na.rm whether to drop incomplete rows. Otherwise they are an error.
#' @param seed the seed of the random splits. The default makes a fit repeatable and leaves R's
#'   random numbers alone. `NULL` follows [set.seed()].
#' @param data,subset as for [model.frame()].
#' @return
#' A list of class `c("l1kde", "density")`. It holds only plain R values, so [saveRDS()] keeps it
#' whole. Beside the components of a [density()], it has
#'
#' - `kernel`, `transform`, `degree`: the choices that were made. Passing them back with `bw` gives
#'   the same curve. `bw` is on the transformed scale; for a bandwidth to use elsewhere, see
#'   [bw.yatracos()].
#' - `atoms`: a data frame of the point masses. `y` is the density of the rest.
#' - `mass.beyond`: the probability that censoring leaves outside `known.range`.
#' - `scale`: for dates, durations and angles, what gives answers the data's class.
#' - `terms`: the formula's variables, if there was one.
#' - `state`: the data and the fit, in the versioned form of [write_l1kde()].
#'
#' The points `x` are evenly spaced, and `y` is the mean density over the step around each. They
#' cover at least 99.5% of the curve's mass. For exact heights, use [dl1kde()].
#'
#' A fit by groups is a named list of such fits, of class [l1kde_groups]. A group that cannot be
#' fitted is left out, with a warning.
#' @references
#' Devroye, L. and Lugosi, G. (1996). A universally acceptable smoothing factor for kernel density
#' estimates. *Annals of Statistics* 24.
#' @seealso [summary.l1kde()], [plot.l1kde()], [dl1kde()], [confint.l1kde()], [l1_modes()],
#'   [l1_test()]
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(rivers)
#' fit
#' plot(fit)
#'
#' l1kde(rivers, transform = "log", kernel = "epanechnikov")
#' l1kde(c(rep(0, 30), rivers), bounds = c(0, Inf))$atoms
#'
#' summary(l1kde(Sepal.Length ~ Species, iris))
#' @order 1
#' @export
l1kde <- function(x, ...) UseMethod("l1kde")

#' @rdname l1kde
#' @export
l1kde.default <- function(x, bw = "yatracos", adjust = 1, kernel = NULL, weights = NULL, ...,
                          freq = NULL, bounds = c(-Inf, Inf), period = NULL, transform = "auto",
                          degree = "auto", atoms = "auto", na.rm = FALSE, seed = 0) {
  counted <- with_counts(x, freq)
  origin <- list(
    call = generic_call(match.call()),
    name = c(counted$name, if (is.data.frame(x)) names(x), label(substitute(x)))[1]
  )
  check_no_dots(...)
  options <- fit_options(bw, adjust, kernel, transform, degree, atoms, seed)
  fit_rows(counted$x, weights, counted$freq, NULL, bounds, period, na.rm, options, origin)
}

#' @rdname l1kde
#' @export
l1kde.formula <- function(x, data, subset, weights, ..., freq, bounds = c(-Inf, Inf),
                          period = NULL, na.rm = TRUE) {
  call <- generic_call(match.call())
  request <- call[c(1, match(c("data", "subset", "weights", "freq"), names(call), 0))]
  request[[1]] <- quote(stats::model.frame)
  if (is.call(x[[length(x)]]) && identical(x[[length(x)]][[1]], quote(`|`))) {
    refuse("value_error", "the formula cannot hold |; join terms with +, or put an 'or' in I()")
  }
  bound <- bound_variables(x)
  request$formula <- if (length(bound)) unbound(x, bound) else x
  if (!missing(data)) request$data <- without_missing_codes(data)
  request$na.action <- quote(stats::na.pass)
  frame <- eval(request, parent.frame())
  columns <- without_missing_codes(frame[!names(frame) %in% c("(weights)", "(freq)")])
  if (!length(columns)) refuse("value_error", "the formula must name a variable, as in ~ income")

  left <- seq_len(if (length(x) == 3) max(length(bound), 1) else length(columns))
  names(columns)[which(nzchar(names(bound)))] <- setdiff(names(bound), "")
  terms <- function(places) if (length(places)) variable_terms(stats::terms(frame), places)
  origin <- list(
    call = call, name = names(columns)[1], terms = terms(left),
    by.terms = terms(seq_along(columns)[-left])
  )
  fit_rows(
    columns[left], stats::model.weights(frame), frame[["(freq)"]], columns[-left], bounds, period,
    na.rm, fit_options(...), origin
  )
}

# The a and b of cbind(a, b) ~ g. They are read one by one, since cbind() would drop their classes.
bound_variables <- function(formula) {
  left <- formula[[2]]
  if (length(formula) < 3 || !is.call(left) || !identical(left[[1]], quote(cbind))) return(list())
  if (anyDuplicated(as.list(left)[-1])) refuse("value_error", "cbind() repeats a variable")
  lapply(as.list(left)[-1], function(x) {
    is_arithmetic <- is.call(x) && !grepl("^[[:alpha:].]", label(x[[1]]))
    if (is_arithmetic) call("I", x) else x
  })
}

unbound <- function(formula, bound) one_sided(c(bound, formula[[3]]), environment(formula))

one_sided <- function(terms, environment) {
  stats::as.formula(call("~", Reduce(function(a, b) call("+", a, b), terms)), environment)
}

# After do.call(), an argument's expression is all of its data.
label <- function(expression) deparse(expression, 200, nlines = 1)

# The methods are not exported, so update() needs the generic's name.
generic_call <- function(call) {
  call[[1]] <- quote(l1kde)
  names(call)[names(call) == "x"] <- ""
  call
}

# What predict() needs to compute some of a formula's variables from new data.
variable_terms <- function(terms, places) {
  if (is.null(terms)) return(NULL)
  # Without I(), arithmetic from the left of a formula would be read as formula operators.
  variables <- lapply(as.list(attr(terms, "variables"))[places + 1], function(x) call("I", x))
  kept <- stats::terms(one_sided(variables, environment(terms)))
  structure(kept, predvars = attr(terms, "predvars")[c(1, places + 1)])
}

fit_options <- function(bw = "yatracos", adjust = 1, kernel = NULL, transform = "auto",
                        degree = "auto", atoms = "auto", seed = 0, ...) {
  check_no_dots(...)
  if (is.list(bw)) check_class(bw, "bw", "l1_selector", "a number, a name or a rule")
  for (each in if (is_by_column(transform)) transform else list(transform)) {
    if (!is.null(each) && !is.character(each)) check_map(each, "transform")
  }
  list(
    bw = bw, adjust = adjust, kernel = kernel, transform = transform, degree = degree,
    atoms = atoms, rng = as_seed(seed)
  )
}

# `by` has the grouping variables, if there are any.
fit_rows <- function(x, weights, freq, by, bounds, period, na.rm, options, origin) {
  seen <- as_observed(x, "x")
  # Periodic times are answered as durations, in the period's units.
  origin$like <- if (is.null(period) || is.null(seen$time)) seen$like else likeness(period)
  if (is.null(period)) period <- seen$period
  groups <- if (length(by)) interaction(by, sep = ", ", lex.order = TRUE, drop = TRUE)
  rows <- complete_rows(seen$x, weights, na.rm, seen$upper, freq, groups)
  settings <- if (is.matrix(seen$x)) {
    joint_settings(bounds, options, seen$names)
  } else {
    if (is_by_column(options$transform)) check_map(options$transform, "transform")
    list(bounds = as_bounds(bounds), options = options, names = origin$name)
  }
  # A matrix in a formula is one term, and its columns are found by name.
  if (length(attr(origin$terms, "term.labels")) != length(settings$names)) origin$terms <- NULL
  request <- function(operation, ...) {
    ask(
      operation, ...,
      domain = list(bounds = settings$bounds, period = period, time = seen$time),
      options = settings$options, names = settings$names, dropped = rows$dropped
    )
  }
  if (is.null(groups)) return(new_member(request("fit", rows = rows[row_columns]), origin))

  if (anyNA(rows$groups)) refuse("value_error", "some rows have no group; use na.rm = TRUE")
  reply <- request(
    "fit_groups",
    rows = split_rows(rows[row_columns], rows$groups), labels = levels(groups),
    by = toString(names(by))
  )
  fits <- new_groups(reply, origin)
  with_rows(fits, by[match(names(fits), groups), , drop = FALSE], rows$groups)
}

new_member <- function(reply, origin) (if (is.null(reply$H)) new_fit else new_joint)(reply, origin)

# A table may count more rows than an integer holds.
as_size <- function(n) if (n <= .Machine$integer.max) as.integer(n) else n

new_fit <- function(reply, origin) {
  fit <- list(
    x = reply$x, y = reply$y, bw = reply$bw, n = as_size(reply$nobs), old.coords = FALSE,
    call = origin$call, data.name = reply$names, has.na = reply$dropped > 0,
    kernel = reply$kernel, transform = new_map(reply$transform), degree = reply$degree,
    atoms = list2DF(reply$atoms), mass.beyond = reply$mass_beyond,
    known.range = reply$known_range, terms = origin$terms, state = reply$state
  )
  class(fit) <- c("l1kde", "density")
  fit$scale <- new_scale(reply$state$data$clock, origin$like)
  fit$atoms <- with_places(fit$atoms, fit, "value")
  with_places(fit, fit, c("x", "known.range"), whole = FALSE)
}

# All that Python needs to rebuild a fit.
state_of <- function(fit, name = "fit") {
  check_class(fit, name, c("l1kde", "l1kde_groups", "l1kde_joint"), "a result of l1kde()")
  if (is_grouped(fit)) group_parts(fit) else fit$state
}

# The same less the data, for questions that the curve alone can answer.
curve_of <- function(fit, name = "fit") {
  check_single(fit, name)
  period <- fit$state$data$period
  c(fit$state[names(fit$state) != "data"], if (!is.null(period)) list(period = period))
}

# A joint fit needs its rows only if they are its components.
surface_of <- function(fit) {
  state <- fit$state
  if (!length(state$strata) || state$version < 3) return(state)
  state$data <- c(state$data[c("names", "dropped", "bounds")], nobs = as.double(fit$n))
  state
}

check_single <- function(fit, name) {
  check_class(fit, name, "l1kde", "a fit of one variable from l1kde(), or one group of a fit")
}
