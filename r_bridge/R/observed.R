# Data that are more than a column of numbers: intervals, tables and histograms.

#' Tables, Brackets and Censoring
#'
#' `l1_intervals` holds values that are known only to lie in intervals, for [l1kde()]. It can stand
#' in a formula or a data frame.
#'
#' @details
#' | The data | The call |
#' |---|---|
#' | Values with counts | `l1kde(values, freq = counts)`, or `l1kde(table(x))` |
#' | Brackets | `l1kde(l1_intervals(lower, upper), freq = counts)`, or `l1kde(hist(x))` |
#' | Censored times | `l1kde(Surv(time, status) ~ arm, data)` |
#' | Values under a detection limit | `l1kde(l1_intervals(ifelse(seen, x, 0), pmax(x, limit)))` |
#'
#' A table gives the fit of its rows. A `Surv` may be right-, left- or interval-censored. Whether a
#' row is censored, and where, must be independent of its value.
#'
#' The shape of an open bracket continues the trend before it, and `summary` marks it as
#' extrapolated. Where the data end in censoring, the fit has the rest of the mass as `mass.beyond`,
#' outside its `known.range`. Whatever depends on where that mass lies is `NaN`: the density there,
#' the quantiles and draws that fall there, and the moments. Left-censored values are filled in if
#' `bounds` gives them a floor.
#'
#' @param lower,upper the ends. Equal ends are an exact value, an infinite end is censored, and `NA`
#'   is a missing row. Intervals may overlap.
#' @return A matrix with the columns `lower` and `upper`, of class `"l1_intervals"`.
#' @examplesIf pyl1kde_available() && requireNamespace("survival", quietly = TRUE)
#' edges <- c(0, 15, 25, 35, 50, 75, 100, 150, 200, Inf)
#' counts <- c(830, 740, 760, 1060, 1620, 1230, 1640, 920, 1190)
#' quantile(l1kde(l1_intervals(edges[-10], edges[-1]), freq = counts))
#'
#' fit <- l1kde(~ survival::Surv(time, status), survival::lung)
#' fit$mass.beyond
#' hl1kde(365, fit)
#' plot(fit, kind = "sf")
#' @export
l1_intervals <- function(lower, upper) {
  ends <- list(lower = as_column(lower, "lower"), upper = as_column(upper, "upper"))
  if (length(ends$lower) != length(ends$upper) && all(lengths(ends) != 1)) {
    refuse("value_error", "lower and upper must have one length; got ", toString(lengths(ends)))
  }
  ends <- do.call(cbind, ends)
  # R's NA would raise a floating-point warning in NumPy.
  ends[!stats::complete.cases(ends), ] <- NaN
  structure(ends, class = "l1_intervals")
}

#' @export
`[.l1_intervals` <- function(x, i, j, drop = TRUE) {
  if (!missing(j)) return(unclass(x)[i, j, drop = drop])
  structure(unclass(x)[i, , drop = FALSE], class = class(x))
}

#' @export
length.l1_intervals <- function(x) nrow(x)

#' @export
format.l1_intervals <- function(x, digits = NULL, ...) {
  ends <- format(unclass(x), digits = digits, trim = TRUE, drop0trailing = TRUE)
  ifelse(ends[, 1] == ends[, 2], ends[, 1], sprintf("(%s, %s)", ends[, 1], ends[, 2]))
}

#' @export
print.l1_intervals <- function(x, ...) {
  print(format(x, ...), quote = FALSE)
  invisible(x)
}

#' @export
as.data.frame.l1_intervals <- function(x, ...) as.data.frame.model.matrix(x, ...)

has_intervals <- function(x) inherits(x, c("l1_intervals", "Surv"))

as_intervals <- function(x) {
  if (!inherits(x, "Surv")) return(x)
  type <- attr(x, "type")
  if (!isTRUE(type %in% c("right", "left", "interval"))) {
    refuse(
      "value_error", "a Surv must be right-, left- or interval-censored; got the type ", type,
      ". Late entry (start, stop] and competing events are more than censoring, and are not fitted"
    )
  }
  x <- unclass(x)
  time <- x[, 1]
  # As for the type "interval": 0 is right-censored, 1 exact, 2 left-censored and 3 an interval.
  status <- if (type == "left") 2 - x[, 2] else x[, ncol(x)]
  upper <- ifelse(status == 0, Inf, ifelse(status == 3, x[, 2], time))
  l1_intervals(ifelse(status == 2, -Inf, time), upper)
}

# Data that carry their own counts, as values and `freq`, with any names of the variables.
with_counts <- function(x, freq) {
  if (!inherits(x, c("table", "histogram"))) return(list(x = x, freq = freq))
  if (!is.null(freq)) refuse("value_error", "freq must be left out, since x holds the counts")
  if (inherits(x, "histogram")) {
    bins <- l1_intervals(x$breaks[-length(x$breaks)], x$breaks[-1])
    return(list(x = bins, freq = x$counts, name = x$xname))
  }
  values <- expand.grid(lapply(dimnames(provideDimnames(x)), table_values))
  name <- if (any(nzchar(names(dimnames(x))))) names(values)
  list(x = values, freq = as.vector(x), name = name)
}

table_values <- function(labels) {
  values <- suppressWarnings(as.double(labels))
  if (length(wrong <- labels[is.na(values) & !labels %in% c(NA, "NaN")])) {
    refuse(
      "value_error", "the names of a table must be numbers; got ", sQuote(wrong[1], FALSE),
      ". For brackets use l1_intervals(lower, upper) and freq; to fit the counts, as.vector(x)"
    )
  }
  values
}

# The columns of pyl1kde/r/_serve/rows.py that hold the values, and what those stand for.
as_observed <- function(x, name) {
  if (is.data.frame(x) && length(x) == 1) x <- x[[1]]
  if (has_intervals(x)) return(interval_ends(x))
  if (is_time(x) && NCOL(x) == 1) {
    return(list(x = in_seconds(x), time = time_kind(x), like = likeness(x)))
  }
  if (is_angle(x) && NCOL(x) == 1) {
    return(list(x = as.double(unclass(x)), period = own_period(x), like = likeness(x)))
  }
  if (NCOL(x) == 1) return(list(x = as_column(x, name)))
  list(x = as_table(x, name), names = column_names(x))
}

interval_ends <- function(x) {
  ends <- unname(unclass(as_intervals(x)))
  list(x = ends[, 1], upper = ends[, 2])
}

# Some rows of a vector, a matrix or a data frame.
take <- function(x, rows) if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]

# The complete rows of the data and of what goes with them, with a count of the rest.
complete_rows <- function(x, weights, na.rm, upper = NULL, freq = NULL, groups = NULL) {
  as_flag(na.rm, "na.rm")
  along <- function(values, name) {
    if (is.null(values)) return(NULL)
    values <- as_column(values, name)
    if (length(values) == NROW(x)) return(values)
    refuse("value_error", name, " must have ", NROW(x), " values; got ", length(values))
  }
  rows <- list(
    x = x, upper = upper, weights = along(weights, "weights"), freq = along(freq, "freq"),
    groups = groups
  )
  # Without na.rm it is Python that objects to NA, in a pass that it makes anyway.
  if (!na.rm || !anyNA(rows, recursive = TRUE)) return(c(rows, dropped = 0))
  keep <- do.call(stats::complete.cases, unname(rows))
  lost <- if (is.null(freq)) !keep else replace(rows$freq, is.na(rows$freq), 1)[!keep]
  c(lapply(rows, take, keep), dropped = as.double(sum(lost)))
}

row_columns <- c("x", "upper", "weights", "freq")

split_rows <- function(rows, groups) {
  lapply(unname(split(seq_along(groups), groups)), function(own) lapply(rows, take, own))
}
