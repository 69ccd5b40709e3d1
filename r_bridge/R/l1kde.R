# Fitting, and the R object that holds a fit.

l1kde <- function(x, ...) UseMethod("l1kde")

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
  if (inherits(fit, "l1kde_groups")) group_parts(fit) else fit$state
}

# The same less the data, for questions that the curve alone can answer.
curve_of <- function(fit, name = "fit") {
  check_single(fit, name)
  fit$state[names(fit$state) != "data"]
}

check_single <- function(fit, name) {
  check_class(fit, name, "l1kde", "a fit of one variable from l1kde(), or one group of a fit")
}
