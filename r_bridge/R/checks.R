# What Python could not check, because NA, factors and classes do not survive the crossing.

check_numeric <- function(x, name) {
  if (!is.numeric(x)) {
    advice <- if (is.factor(x)) "as.numeric(as.character(.))" else "as.numeric()"
    refuse(
      "type_error", name, " must be numeric; got ", if (is.array(x)) typeof(x) else class(x)[1],
      ". If it stands for numbers, convert it with ", advice
    )
  }
  x
}

as_numbers <- function(x, name) as.double(check_numeric(x, name))

as_column <- function(x, name) {
  if (is.data.frame(x) && length(x) == 1) x <- x[[1]]
  if (prod(dim(x)[-1]) != 1) refuse("value_error", name, " must be one column of values")
  as_numbers(x, name)
}

as_table <- function(x, name) {
  if (length(dim(x)) != 2 || ncol(x) < 2) {
    refuse("value_error", name, " must be a matrix or data frame of two or more columns")
  }
  cells <- if (is.data.frame(x)) {
    unlist(Map(as_column, x, paste("column", names(x), "of", name)), use.names = FALSE)
  } else {
    as_numbers(x, name)
  }
  matrix(cells, nrow(x), ncol(x))
}

as_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) refuse("type_error", name, " must be TRUE or FALSE")
  x
}

as_interval <- function(x, name) {
  if (!is.numeric(x) || length(x) != 2 || anyNA(x) || x[1] >= x[2]) {
    refuse("value_error", name, " must be c(lower, upper) with lower < upper, such as c(0, Inf)")
  }
  as.double(x)
}

as_count <- function(x, name) {
  if (!is.numeric(x) || length(x) != 1 || !is.finite(x) || x < 0 || x != round(x)) {
    refuse("value_error", name, " must be a whole number of at least 0")
  }
  x
}

as_choice <- function(x, name, choices) {
  found <- if (is.character(x) && length(x) == 1) pmatch(x, choices) else NA
  if (is.na(found)) refuse("value_error", name, " must be one of ", toString(choices))
  choices[found]
}

# Without a seed, one comes from R's own stream, so that set.seed() governs Python too.
as_seed <- function(seed) {
  if (is.null(seed)) sum(sample.int(2^26, 2) * c(1, 2^26)) else as_count(seed, "seed")
}

check_class <- function(x, name, classes, maker) {
  if (!inherits(x, classes)) refuse("type_error", name, " must be ", maker, "; got ", class(x)[1])
}

check_no_dots <- function(...) {
  if (...length()) {
    given <- c(setdiff(...names(), c("", NA)), "an unnamed value")
    refuse("type_error", "unused argument: ", given[1])
  }
}

# The complete rows of the data, their weights and their groups, with a count of the rest.
complete_rows <- function(x, weights, na.rm, groups = NULL) {
  as_flag(na.rm, "na.rm")
  if (!is.null(weights)) weights <- as_column(weights, "weights")
  if (!is.null(weights) && length(weights) != NROW(x)) {
    refuse("value_error", "weights must have ", NROW(x), " values; got ", length(weights))
  }
  rows <- list(x = x, weights = weights, groups = groups)
  # Without na.rm it is Python that objects to NA, in a pass that it makes anyway.
  if (!na.rm || !anyNA(rows, recursive = TRUE)) return(c(rows, dropped = 0))
  keep <- stats::complete.cases(x, weights, groups)
  kept <- function(part) if (is.matrix(part)) part[keep, , drop = FALSE] else part[keep]
  c(lapply(rows, kept), dropped = as.double(sum(!keep)))
}
