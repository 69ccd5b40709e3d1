# What Python could not check, because NA, factors and classes do not survive the crossing.

# Classes that store the very numbers that they stand for. Others may hold bits, censored times,
# angles or a unit that new data do not share.
plain_classes <- c(
  "numeric", "double", "integer", "matrix", "array", "table", "xtabs", "AsIs", "ts", "mts", "zoo",
  "zooreg", "xts", "labelled", "haven_labelled", "haven_labelled_spss", "vctrs_vctr"
)

conversions <- c(
  factor = "If it stands for numbers, convert it with as.numeric(as.character(.))",
  Surv = "Censored times are not exact values",
  l1_intervals = "Intervals are not exact values",
  circular = "Angles can be fitted only as one variable, by l1kde()",
  integer64 = "Convert it with as.numeric(), once the package bit64 is loaded",
  difftime = 'Convert it with, for example, as.numeric(., units = "days")',
  units = "Choose its unit, and then convert it with as.numeric()",
  "If it stands for numbers, convert it with as.numeric()"
)

check_numeric <- function(x, name) {
  unknown <- setdiff(oldClass(x), plain_classes)
  if (!is.numeric(x) || length(unknown)) {
    advice <- conversions[c(which(names(conversions) %in% unknown), length(conversions))[1]]
    refuse("type_error", name, " must be numeric; got ", c(unknown, typeof(x))[1], ". ", advice)
  }
  x
}

as_numbers <- function(x, name) as.double(unclass(declared_missing(check_numeric(x, name))))

# A vector from SPSS lists the codes that stand for a missing value. Make those NA.
declared_missing <- function(x) {
  if (!inherits(x, "haven_labelled_spss")) return(x)
  values <- as.vector(unclass(x))
  range <- c(attr(x, "na_range"), Inf, -Inf)
  in_range <- if (is.numeric(values)) values >= range[1] & values <= range[2] else FALSE
  replace(values, values %in% attr(x, "na_values") | in_range, NA)
}

# This comes before a formula is applied, since an expression may drop the declaration.
without_missing_codes <- function(data) {
  coded <- if (is.list(data)) which(vapply(data, inherits, NA, "haven_labelled_spss"))
  for (place in coded) data[[place]] <- declared_missing(data[[place]])
  data
}

as_column <- function(x, name) {
  if (is.data.frame(x) && length(x) == 1) x <- x[[1]]
  if (!is.data.frame(x)) check_numeric(x, name)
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
  as_numbers(x, name)
}

# Python checks dates, and takes no bounds at all beside a period.
as_bounds <- function(x) {
  if (is_time(x) && length(x) == 2) return(x)
  if (any(is.finite(as_interval(x, "bounds")))) as_numbers(x, "bounds")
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
