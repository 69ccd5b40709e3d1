# The standard generics, for a fit of one variable.

print.l1kde <- function(x, digits = 4, ...) {
  print_heading("L1 kernel density estimate", x$call)
  fields <- c(Data = sprintf("%s (%s obs.)", x$data.name, format(x$n, big.mark = ",")))
  if (x$bw > 0) {
    scale <- if (map_formula(x$transform) != "none") " on the mapped scale"
    fields["Map"] <- map_formula(x$transform)
    fields["Bandwidth"] <- paste0(format(x$bw, digits = digits), scale)
    fields["Kernel"] <- paste0(x$kernel, ", degree ", x$degree)
  }
  if (nrow(x$atoms)) {
    mass <- 100 * sum(x$atoms$probability)
    fields["Atoms"] <- sprintf("%d, with %.1f%% of the mass", nrow(x$atoms), mass)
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

summary.l1kde <- function(object, ...) {
  reply <- ask("summarise", state = state_of(object))
  structure(lapply(reply, as.character), class = "summary.l1kde")
}

print.summary.l1kde <- function(x, ...) {
  writeLines(x$text)
  invisible(x)
}

predict.l1kde <- function(object, newdata = NULL, band = NULL, level = 0.95, resamples = 200,
                          seed = NULL, ...) {
  check_no_dots(...)
  if (is.null(band)) return(at_rows(object, "predict", newdata))
  prefix <- c(pointwise = "mean_ci_", simultaneous = "simultaneous_ci_")[as_band(band)]
  x <- if (!is.null(newdata)) as_column(new_values(object, newdata), "newdata")
  columns <- ask(
    "bands",
    state = state_of(object), x = x, level = level, resamples = resamples, rng = as_seed(seed)
  )
  data.frame(
    x = columns[["x"]], fit = columns[["mean"]], se = columns[["mean_se"]],
    lwr = columns[[paste0(prefix, "lower")]], upr = columns[[paste0(prefix, "upper")]]
  )
}

l1_loglikeobs <- function(fit, newdata = NULL) at_rows(fit, "loglikeobs", newdata)

# Call a method of the fit on new rows, or on its own.
at_rows <- function(fit, method, newdata) {
  if (!is_joint(fit)) check_single(fit, "fit")
  if (is.null(newdata)) return(ask("evaluate", state = fit$state, method = method, x = NULL))
  if (is_joint(fit)) return(evaluate_joint(fit, method, newdata, "newdata"))
  evaluate(fit, method, new_values(fit, newdata), "newdata")
}

new_values <- function(fit, newdata) {
  if (is.list(newdata)) as_column(new_columns(fit, newdata), "newdata") else newdata
}

as_band <- function(band) {
  if (!is.null(band)) as_choice(band, "band", c("pointwise", "simultaneous"))
}

# The fitted variables in new data, found by name or else through the fit's formula.
new_columns <- function(fit, newdata, name = "newdata") {
  wanted <- fit$data.name
  if (all(wanted %in% names(newdata))) {
    list2DF(as.list(newdata)[wanted])
  } else if (any(all.vars(fit$terms) %in% names(newdata))) {
    stats::model.frame(fit$terms, without_missing_codes(newdata), na.action = stats::na.pass)
  } else if (is_unnamed(fit) && length(newdata) == 1) {
    list2DF(as.list(newdata))
  } else {
    refuse("value_error", name, " must have the column(s) ", toString(wanted), ", or be the values")
  }
}

# The name of a bare vector is only the call's text. A name from a file may be a lost formula's.
is_unnamed <- function(fit) {
  !is_joint(fit) && is.null(fit$terms) && identical(fit$call[[1]], quote(l1kde))
}

quantile.l1kde <- function(x, probs = c(0.05, 0.25, 0.5, 0.75, 0.95), names = TRUE, ...) {
  quantiles <- evaluate(x, "ppf", unname(probs), "probs")
  if (names) names(quantiles) <- sprintf("%.7g%%", 100 * probs)
  quantiles
}

# A kernel estimate has no count of parameters, so AIC() gives NA instead of a wrong number.
logLik.l1kde <- function(object, ...) {
  value <- ask("log_likelihood", state = state_of(object))
  structure(value, df = NA_real_, nobs = object$n, class = "logLik")
}

as.data.frame.l1kde <- function(x, ...) list2DF(ask("tabulate", state = x$state))
