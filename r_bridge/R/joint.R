# Fits of several variables together.

#' Joint Densities
#'
#' Given a matrix, a data frame or a formula such as `~ a + b`, [l1kde()] estimates the joint
#' density of two to eight variables. `cbind(a, b) ~ g` fits each [group][l1kde_groups].
#'
#' @details
#' A column has the atoms that it would have alone: a pile of zeros, a top code, or every value of a
#' small count. The density is then the probability of a point's atoms, times the density of its
#' other values. Plots show the rows on an atom of one variable as a violin, and on atoms of both as
#' a disc.
#'
#' These options of `l1kde` differ.
#'
#' - `bw`: `"yatracos"`, `"hns"`, a [minimum_distance()] selector, one standard deviation, one for
#'   each variable, the kernel's covariance matrix, or a function of the transformed rows such as
#'   `ks::Hpi`.
#' - `kernel`: a kernel's name gives its product. There are also `"radial-epanechnikov"`,
#'   `"radial-biweight"`, `"radial-triweight"` and `"radial-rectangular"`.
#' - `transform`, `bounds`, `atoms`: one setting for all columns, a list with one for each, or a
#'   list named by column. Values can be named as atoms only in a list.
#'
#' Passing back `bw = fit$H`, `transform = fit$transform` and `degree = fit$degree` gives the same
#' estimate, since `transform` carries any atoms and clusters. With another `bw` it is only the
#' maps.
#'
#' @param fit,object,x a joint fit.
#' @param column a variable's name or place.
#' @param newdata a data frame that holds the variables, a matrix with a row for each point, or one
#'   point. By default, the data.
#' @param levels the probabilities that the contours enclose.
#' @param points whether to draw the data, or 2000 rows of them.
#' @param legend the legend's position, or `NULL` for none.
#' @param col the contours' colours, from the innermost, or those of the image or the surface.
#' @param add whether to draw on the current plot.
#' @param drawlabels whether to write on each contour the probability that it encloses.
#' @param n the number of points along each variable.
#' @param xlab,ylab,zlab,main,log,xlim,ylim,theta,phi,... arguments of [plot.default()], [image()]
#'   or [persp()]. With more than two variables, `plot` gives a pairs plot, with its own labels.
#' @return
#' A joint fit has class `"l1kde_joint"`. Its `H` is the bandwidth matrix on the transformed scale,
#' as \pkg{ks} defines it, and `atoms` is a data frame. It works with `print`, `summary`, `logLik`,
#' [confint.l1kde()], [l1_conditional()], [dl1kde()], [rl1kde()],
#' [l1_hdr()], [tidy.l1kde()], [simulate.l1kde()], [write_l1kde()] and [saveRDS()]. `contour`,
#' `image` and `persp` draw a fit of two variables; `persp` gives its matrix for [trans3d()].
#' `plot` draws groups of two variables together, in a colour each.
#'
#' `l1_marginal` gives one variable's distribution under the joint estimate, as a fit of one
#' variable. Fitting the column alone is more accurate.
#' @seealso [Hyatracos()]
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(faithful)
#' fit
#' plot(fit)
#' image(fit)
#' contour(fit, add = TRUE)
#' predict(fit, data.frame(eruptions = 2, waiting = 55))
#' rl1kde(3, fit)
#' l1_modes(l1_marginal(fit, "waiting"))
#'
#' plot(l1kde(~ Ozone + Wind + Temp, airquality, bounds = list(Ozone = c(0, Inf))))
#' @order 1
#' @name l1kde_joint
NULL

joint_settings <- function(bounds, options, names) {
  options$earlier <- attr(options$transform, "fit")
  options$transform <- by_column(options$transform, "transform", names, "auto")
  if (is.numeric(options$atoms)) {
    refuse("value_error", "atoms must name their column, as in list(", names[1], " = 0)")
  }
  # Python would take a list that holds a bare number as one setting for all columns.
  options$atoms <- lapply(by_column(options$atoms, "atoms", names, "auto"), function(each) {
    if (is.numeric(each)) as.list(each) else each
  })
  bounds <- lapply(by_column(bounds, "bounds", names, NULL), function(pair) {
    if (is.null(pair)) c(-Inf, Inf) else as_interval(pair, "bounds")
  })
  list(bounds = bounds, options = options, names = names)
}

column_names <- function(x) {
  names <- if (is.null(colnames(x))) character(ncol(x)) else colnames(x)
  ifelse(is.na(names) | names == "", paste0("V", seq_along(names)), names)
}

is_by_column <- function(option) is.list(option) && all(oldClass(option) == "l1_maps")

# One setting for each column, from a shared one, a list in order, or a list by name.
by_column <- function(option, name, columns, default) {
  if (is.character(option) && (length(option) > 1 || !is.null(names(option)))) {
    option <- as.list(option)
  }
  if (!is_by_column(option)) return(rep(list(option), length(columns)))
  if (is.null(names(option))) return(unclass(option))
  places <- match(names(option), columns)
  if (anyNA(places)) refuse("value_error", name, " must be named by columns: ", toString(columns))
  replace(rep(list(default), length(columns)), places, option)
}

new_joint <- function(reply, origin) {
  named <- function(values) structure(values, names = reply$names)
  fit <- structure(class = "l1kde_joint", list(
    H = structure(reply$H, dimnames = list(reply$names, reply$names)), bw = named(reply$bw),
    n = as_size(reply$nobs), call = origin$call, data.name = reply$names,
    has.na = reply$dropped > 0, kernel = reply$kernel,
    transform = named(lapply(reply$transform, new_map)), degree = reply$degree,
    atoms = NULL, terms = origin$terms, state = reply$state
  ))
  fit$atoms <- stack_variables(fit, lapply(reply$atoms, list2DF))
  if (reply$has_parts) {
    fit$transform <- structure(fit$transform, fit = surface_of(fit), class = "l1_maps")
  }
  fit
}

#' @export
print.l1_maps <- function(x, ...) {
  print(x[names(x)])
  writeLines("With their fit's H and degree, these bring back its atoms and clusters.")
  invisible(x)
}

stack_variables <- function(fit, frames) stack_rows(data.frame(variable = fit$data.name), frames)

is_joint <- function(fit) inherits(fit, "l1kde_joint")

evaluate_joint <- function(fit, method, x, name) {
  if (is.list(x)) {
    x <- new_columns(fit, x, name)
  } else {
    if (is.null(dim(x))) x <- t(x)
    if (all(fit$data.name %in% colnames(x))) x <- x[, fit$data.name, drop = FALSE]
  }
  ask("evaluate", state = surface_of(fit), method = method, x = as_table(x, name))
}

#' @export
print.l1kde_joint <- function(x, digits = 4, ...) {
  print_heading("Joint L1 kernel density estimate", x$call)
  print_fields(c(
    Data = sprintf("%d variables (%s obs.)", length(x$bw), format_size(x$n)),
    Given = x$state$data$given,
    Kernel = paste0(x$kernel, ", degree ", x$degree)
  ))
  writeLines("")
  variables <- data.frame(map = map_formulas(x), bandwidth = x$bw)
  if (NROW(x$atoms)) variables$atoms <- tabulate(match(x$atoms$variable, x$data.name), length(x$bw))
  print(variables, digits = digits)
  invisible(x)
}

#' @export
summary.l1kde_joint <- function(object, ...) summary.l1kde(object)

#' @export
logLik.l1kde_joint <- function(object, ...) logLik.l1kde(object)

#' @export
nobs.l1kde_joint <- function(object, ...) object$n

#' @export
mean.l1kde_joint <- function(x, ...) by_variable(x, mean)

#' @export
median.l1kde_joint <- function(x, na.rm = FALSE, ...) by_variable(x, median)

by_variable <- function(fit, f) vapply(fit$data.name, function(name) f(l1_marginal(fit, name)), 0)

#' @rdname l1kde_joint
#' @export
predict.l1kde_joint <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  at_rows(object, "predict", newdata)
}
