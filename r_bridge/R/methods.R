# The standard generics, for a fit of one variable.

#' @export
print.l1kde <- function(x, digits = 4, ...) {
  print_heading("L1 kernel density estimate", x$call)
  fields <- c(Data = sprintf("%s (%s obs.)", x$data.name, format_size(x$n)))
  fields <- c(fields, Given = x$state$data$given)
  if (x$bw > 0) {
    scale <- if (map_formula(x$transform) != "none") " on the mapped scale"
    fields["Map"] <- map_formula(x$transform)
    fields["Bandwidth"] <- paste0(format(x$bw, digits = digits), scale)
    if (is_timed(x)) fields["Unit"] <- if (is_dated(x)) "day" else "second"
    fields["Kernel"] <- paste0(x$kernel, ", degree ", x$degree)
  }
  if (nrow(x$atoms)) {
    mass <- 100 * sum(x$atoms$probability)
    fields["Atoms"] <- sprintf("%d, with %.1f%% of the mass", nrow(x$atoms), mass)
  }
  if (isTRUE(x$mass.beyond > 0)) {
    known <- toString(if (is_timed(x)) format(x$known.range) else signif(x$known.range, digits))
    hidden <- 100 * x$mass.beyond
    fields["Censored"] <- sprintf("%.1f%% of the mass lies outside (%s)", hidden, known)
  }
  print_fields(fields)
  print_doubts(x, "Warning:")
  invisible(x)
}

print_doubts <- function(fit, prefix) {
  writeLines(strwrap(sprintf("%s %s", prefix, unlist(fit$state$plan$doubts))))
}

print_heading <- function(title, call) {
  writeLines(c(title, "", "Call:", paste0("  ", deparse(call, nlines = 4)), ""))
}

print_fields <- function(fields) writeLines(paste(format(paste0(names(fields), ":")), fields))

map_formula <- function(map) if (is.null(map) || format(map) == "x") "none" else format(map)

map_formulas <- function(fit) {
  vapply(if (is_joint(fit)) fit$transform else list(fit$transform), map_formula, "")
}

format_size <- function(n) format(n, big.mark = ",", scientific = FALSE)

#' Methods for a Fit
#'
#' The standard generics, for a result of [l1kde()].
#'
#' @details
#' The bands are for the true density. They allow for smoothing bias and the fit's choices, but not
#' for features too narrow for the sample to show. The simultaneous band is `NaN` where the data are
#' too sparse.
#'
#' @param object,x a fit.
#' @param newdata points, or a data frame that holds the variable. By default, the data.
#' @param band `"pointwise"` or `"simultaneous"`, for a bootstrap band.
#' @param type `"density"`, `"cdf"`, `"sf"` or `"hazard"`. Bands are for the density.
#' @param level,resamples the band's coverage, and the number of resamples, from 20 to 100,000.
#' @param seed the seed of the resampling. `NULL` follows [set.seed()].
#' @param probs,names as for [quantile()].
#' @param na.rm,... not used.
#' @return
#' `summary` gives the lines of its `text`, its `notes`, which include any reasons to doubt the fit,
#' and three data frames:
#'
#' - `statistics`: the columns of [glance.l1kde()], with a row for each group. A joint fit has a row
#'   for each variable. `as.data.frame` and `knitr::kable` take this table from a summary.
#' - `quantiles`: five of the `estimate`, and of the `sample` if that has exact rows.
#' - `atoms`: each `value` and its `probability`. A joint fit also has its matrix `H`.
#'
#' `predict` gives the density or, with a band, a data frame of `x`, `fit`, `se`, `lwr` and `upr`.
#' To score rows, use [l1_loglikeobs()], which counts atoms.
#'
#' `logLik` has `df = NA`, since a kernel estimate has no count of parameters.
#'
#' `mean` and `median` are those of the fitted distribution, for each group or variable. `nobs`
#' counts the complete rows of positive weight.
#' @seealso [confint.l1kde()], [tidy.l1kde()], [l1kde_groups]
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(~eruptions, faithful)
#' summary(fit)
#' quantile(fit)
#' logLik(fit)
#' predict(fit, data.frame(eruptions = 2:4), band = "pointwise")
#' summary(fit)$quantiles
#' @order 1
#' @export
summary.l1kde <- function(object, ...) {
  reply <- ask("summarise", state = state_of(object))
  members <- Map(summary_tables, members_of(object), reply$members)
  tables <- sapply(names(members[[1]]), simplify = FALSE, function(name) {
    frames <- lapply(members, `[[`, name)
    if (is_grouped(object)) stack_rows(keys_in_names(object), frames) else frames[[1]]
  })
  words <- lapply(reply[c("text", "notes")], as.character)
  structure(c(words, tables, if (is_joint(object)) object["H"]), class = "summary.l1kde")
}

summary_tables <- function(fit, parts) {
  if (!is_joint(fit)) parts$statistics[[1]] <- with_choices(parts$statistics[[1]], fit)
  parts[-1] <- lapply(parts[-1], lapply, with_places, fit, c("value", "sample", "estimate"))
  tables <- lapply(parts, function(part) {
    if (is_joint(fit)) stack_variables(fit, lapply(part, list2DF)) else list2DF(part[[1]])
  })
  if (is_joint(fit)) tables$statistics$map <- unname(map_formulas(fit))
  tables
}

#' @export
as.data.frame.summary.l1kde <- function(x, ...) x$statistics

#' @export
print.summary.l1kde <- function(x, ...) {
  writeLines(x$text)
  invisible(x)
}

#' @rdname summary.l1kde
#' @importFrom stats predict
#' @export
predict.l1kde <- function(object, newdata = NULL, band = NULL, level = 0.95, resamples = 200,
                          seed = NULL, ..., type = "density") {
  check_no_dots(...)
  type <- as_choice(type, "type", c("density", "cdf", "sf", "hazard"))
  if (type != "density") {
    if (!is.null(band)) refuse("value_error", "band is for the density; see l1_bootstrap()")
    return(at_rows(object, type, if (is.null(newdata)) own_values(object) else newdata))
  }
  if (is.null(band)) return(at_rows(object, "predict", newdata))
  prefix <- c(pointwise = "mean_ci_", simultaneous = "simultaneous_ci_")[as_band(band)]
  x <- from_places(new_values(object, newdata), object, "newdata")
  if (!is.null(x)) x <- as_column(x, "newdata")
  columns <- ask(
    "bands",
    state = state_of(object), x = x, level = level, resamples = resamples, rng = as_seed(seed)
  )
  data.frame(
    x = as_places(columns[["x"]], object, whole = FALSE), fit = columns[["mean"]],
    se = columns[["mean_se"]], lwr = columns[[paste0(prefix, "lower")]],
    upr = columns[[paste0(prefix, "upper")]]
  )
}

#' @rdname dl1kde
#' @export
l1_loglikeobs <- function(fit, newdata = NULL) at_rows(fit, "loglikeobs", newdata)

# Call a method of the fit on new rows, or on its own.
at_rows <- function(fit, method, newdata) {
  if (!is_joint(fit)) check_single(fit, "fit")
  if (is.null(newdata)) return(ask("evaluate", state = fit$state, method = method, x = NULL))
  if (is_joint(fit)) return(evaluate_joint(fit, method, newdata, "newdata"))
  x <- new_values(fit, newdata)
  if (method != "loglikeobs" || !has_intervals(x)) return(evaluate(fit, method, x, "newdata"))
  ends <- interval_ends(x)
  ask("evaluate", state = curve_of(fit), method = method, x = ends$x, upper = ends$upper)
}

new_values <- function(fit, newdata) {
  if (!is.list(newdata) || is_time(newdata)) return(newdata)
  columns <- new_columns(fit, newdata)
  if (is_joint(fit)) return(structure(columns, names = fit$data.name))
  x <- columns[[1]]
  if (has_intervals(x)) return(as_intervals(x))
  if (is_time(x) || is_angle(x)) x else as_column(columns, "newdata")
}

# The rows that were fitted: a vector, intervals, or a matrix.
own_values <- function(fit) {
  values <- ask("rows", state = fit$state)
  if (is_joint(fit)) return(structure(values, dimnames = list(NULL, fit$data.name)))
  if (is.matrix(values)) l1_intervals(values[, 1], values[, 2]) else as_places(values, fit)
}

as_band <- function(band) {
  if (!is.null(band)) as_choice(band, "band", c("pointwise", "simultaneous"))
}

# The fitted variables in new data, found by name or else through the fit's formula.
new_columns <- function(fit, newdata, name = "newdata") {
  wanted <- fit$data.name
  if (all(wanted %in% names(newdata))) {
    as_frame(as.list(newdata)[wanted])
  } else if (any(all.vars(fit$terms) %in% names(newdata))) {
    stats::model.frame(fit$terms, without_missing_codes(newdata), na.action = stats::na.pass)
  } else if (is_unnamed(fit) && length(newdata) == 1) {
    as_frame(as.list(newdata))
  } else {
    refuse("value_error", name, " must have the column(s) ", toString(wanted), ", or be the values")
  }
}

# A column may be intervals, whose length depends on the package survival being loaded.
as_frame <- function(columns) {
  if (has_intervals(columns[[1]])) columns[[1]] <- as_intervals(columns[[1]])
  list2DF(columns)
}

# The name of a bare vector is only the call's text. A name from a file may be a lost formula's.
is_unnamed <- function(fit) {
  !is_joint(fit) && is.null(fit$terms) && identical(fit$call[[1]], quote(l1kde))
}

#' @rdname summary.l1kde
#' @importFrom stats quantile
#' @export
quantile.l1kde <- function(x, probs = c(0.05, 0.25, 0.5, 0.75, 0.95), names = TRUE, ...) {
  quantiles <- evaluate(x, "quantiles", unname(probs), "probs")
  if (names) names(quantiles) <- percent_names(probs)
  quantiles
}

# A kernel estimate has no count of parameters, so AIC() gives NA instead of a wrong number.
#' @rdname summary.l1kde
#' @importFrom stats logLik
#' @export
logLik.l1kde <- function(object, ...) {
  value <- answer(state_of(object), "llf")
  structure(value, df = NA_real_, nobs = object$n, class = "logLik")
}

#' @rdname summary.l1kde
#' @export
mean.l1kde <- function(x, ...) as_places(answer(curve_of(x), "mean"), x)

#' @rdname summary.l1kde
#' @importFrom stats median
#' @export
median.l1kde <- function(x, na.rm = FALSE, ...) evaluate(x, "quantiles", 0.5, "p")

#' @rdname summary.l1kde
#' @importFrom stats nobs
#' @export
nobs.l1kde <- function(object, ...) object$n
