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
#' Other classes, such as `Surv`, `units` and `integer64`, are refused.
#'
#' Errors and warnings have the classes `"pyl1kde_error"` and `"pyl1kde_warning"`, after a narrower
#' one such as `"pyl1kde_value_error"` or `"pyl1kde_group_warning"`.
#'
#' @param x a numeric vector, or a formula: `~ income` fits one variable, and `income ~ region` fits
#'   each group. For several variables, see [l1kde_joint].
#' @param bw the kernel's standard deviation on the transformed scale, or a rule for it:
#'   `"yatracos"`, `"nrd0"`, `"nrd"`, `"ucv"`, `"bcv"`, `"SJ"`, `"SJ-dpi"`, `"hns"`, `"hpi"`,
#'   `"hscv"`, `"l1"`, a [minimum_distance()] selector, or a function of the transformed values.
#' @param adjust a factor on the bandwidth.
#' @param kernel `"triweight"`, or any kernel of [density()]. The default is Gaussian, or
#'   Epanechnikov's with `minimum_distance`.
#' @param weights importance weights. Only their ratios matter, and they enter every choice.
#' @param ... in the formula method, options of the default method.
#' @param bounds limits that the variable cannot pass, such as `c(0, Inf)`.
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
#' @seealso [summary.l1kde()], [plot.l1kde()], [dl1kde()], [l1_modes()], [l1_test()]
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
                          bounds = c(-Inf, Inf), transform = "auto", degree = "auto",
                          atoms = "auto", na.rm = FALSE, seed = 0) {
  origin <- list(
    call = generic_call(match.call()),
    name = if (is.data.frame(x)) names(x) else label(substitute(x))
  )
  check_no_dots(...)
  options <- fit_options(bw, adjust, kernel, transform, degree, atoms, seed)
  fit_columns(x, weights, bounds, na.rm, options, origin)
}

#' @rdname l1kde
#' @export
l1kde.formula <- function(x, data, subset, weights, ..., bounds = c(-Inf, Inf), na.rm = TRUE) {
  call <- generic_call(match.call())
  request <- call[c(1, match(c("data", "subset", "weights"), names(call), 0))]
  request[[1]] <- quote(stats::model.frame)
  if (is.call(x[[length(x)]]) && identical(x[[length(x)]][[1]], quote(`|`))) {
    refuse("value_error", "the formula cannot hold |; join terms with +, or put an 'or' in I()")
  }
  request$formula <- x
  if (!missing(data)) request$data <- without_missing_codes(data)
  request$na.action <- quote(stats::na.pass)
  frame <- eval(request, parent.frame())
  weights <- stats::model.weights(frame)
  columns <- without_missing_codes(frame[names(frame) != "(weights)"])
  if (!length(columns)) refuse("value_error", "the formula must name a variable, as in ~ income")

  two_sided <- length(x) == 3
  variables <- if (two_sided) columns[1] else columns
  terms <- variable_terms(stats::terms(frame), seq_along(variables))
  origin <- list(call = call, name = names(variables), terms = terms)
  if (two_sided && length(columns) > 1) {
    origin$by.terms <- variable_terms(stats::terms(frame), seq_along(columns)[-1])
    fit_groups(variables, columns[-1], weights, bounds, na.rm, fit_options(...), origin)
  } else {
    fit_columns(variables, weights, bounds, na.rm, fit_options(...), origin)
  }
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
  formula <- call("~", Reduce(function(left, right) call("+", left, right), variables))
  kept <- stats::terms(stats::as.formula(formula, environment(terms)))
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

fit_columns <- function(x, weights, bounds, na.rm, options, origin) {
  if (NCOL(x) > 1) return(fit_joint(x, weights, bounds, na.rm, options, origin))
  if (is_by_column(options$transform)) check_map(options$transform, "transform")
  rows <- complete_rows(as_column(x, "x"), weights, na.rm)
  bounds <- as_interval(bounds, "bounds")
  new_fit(fit_rows(rows, bounds, options, origin$name), origin)
}

fit_rows <- function(rows, bounds, options, names) {
  ask(
    "fit",
    x = rows$x, weights = rows$weights, bounds = bounds, options = options, names = names,
    dropped = rows$dropped
  )
}

new_fit <- function(reply, origin) {
  fit <- list(
    x = reply$x, y = reply$y, bw = reply$bw, n = as.integer(reply$nobs), old.coords = FALSE,
    call = origin$call, data.name = reply$names, has.na = reply$dropped > 0,
    kernel = reply$kernel, transform = new_map(reply$transform), degree = reply$degree,
    atoms = list2DF(reply$atoms), terms = origin$terms, state = reply$state
  )
  structure(fit, class = c("l1kde", "density"))
}

# All that Python needs to rebuild a fit.
state_of <- function(fit, name = "fit") {
  check_class(fit, name, c("l1kde", "l1kde_groups", "l1kde_joint"), "a result of l1kde()")
  if (is_grouped(fit)) group_parts(fit) else fit$state
}

# The same less the data, for questions that the curve alone can answer.
curve_of <- function(fit, name = "fit") {
  check_single(fit, name)
  fit$state[names(fit$state) != "data"]
}

check_single <- function(fit, name) {
  check_class(fit, name, "l1kde", "a fit of one variable from l1kde(), or one group of a fit")
}
