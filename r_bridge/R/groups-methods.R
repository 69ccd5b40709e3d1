# The standard generics, for fits by group.

#' @rdname l1kde_groups
#' @export
`[.l1kde_groups` <- function(x, i) {
  if (missing(i)) return(x)
  places <- structure(seq_along(x), names = names(x))[if (is.factor(i)) as.character(i) else i]
  if (anyNA(places) || anyDuplicated(places)) {
    refuse("value_error", "i must pick, once each, from the groups ", toString(names(x), 200))
  }
  if (!length(places)) return(list())
  fits <- unclass(x)[places]
  attributes(fits) <- replace(attributes(x), "names", list(names(fits)))
  # The rows and groups that were left out belong to the whole.
  fits <- structure(fits, dropped = 0, failures = attr(x, "failures")[0])
  rows <- factor(row_groups(x), seq_along(x), names(x))
  with_rows(fits, group_keys(x)[places, , drop = FALSE], rows)
}

#' @rdname l1kde_groups
#' @export
predict.l1kde_groups <- function(object, newdata = NULL, ...) {
  has_groups <- any(c(names(group_keys(object)), grouping_names(object)) %in% names(newdata))
  if (is.null(newdata) || (is.list(newdata) && has_groups)) {
    return(in_own_groups(object, newdata, predict, ...))
  }
  each <- lapply(object, predict, newdata, ...)
  if (is.data.frame(each[[1]])) stack_groups(object, each) else do.call(cbind, lapply(each, c))
}

grouping_names <- function(fits) all.vars(attr(fits, "by.terms"))

# f(fit, values) for each group's rows, as one vector or data frame in the order of the rows.
in_own_groups <- function(fits, newdata, f, ...) {
  groups <- if (is.null(newdata)) row_groups(fits) else new_groups_of(fits, newdata)
  rows <- split(seq_along(groups), factor(groups, seq_along(fits)))
  values <- if (is.null(newdata)) {
    lapply(fits, own_values)
  } else {
    x <- new_values(fits[[1]], newdata)
    lapply(rows, function(own) take(x, own))
  }
  # If no group has rows, one is still asked, for the shape of its answer.
  asked <- lengths(rows) > 0 | seq_along(rows) == 1
  each <- unname(Map(function(fit, x) f(fit, x, ...), unclass(fits)[asked], values[asked]))
  order <- match(seq_along(groups), unlist(rows))
  if (!is.data.frame(each[[1]])) return(unlist(each)[order])
  list2DF(do.call(rbind, each)[order, , drop = FALSE])
}

new_groups_of <- function(fits, newdata) {
  by <- list(data.name = names(group_keys(fits)), terms = attr(fits, "by.terms"))
  keys <- without_missing_codes(new_columns(by, newdata))
  labels <- as.character(interaction(keys, sep = ", ", drop = TRUE))
  groups <- match(labels, names(fits))
  if (length(unknown <- unique(labels[is.na(groups) & !is.na(labels)]))) {
    message <- paste("these groups have no fit, so their rows get NA:", toString(unknown, 200))
    warning(condition(message, "pyl1kde_group_warning", "warning"))
  }
  groups
}

#' @rdname l1kde_groups
#' @export
quantile.l1kde_groups <- function(x, ...) {
  each <- lapply(x, quantile, ...)
  if (!is_timed(x)) return(do.call(rbind, lapply(each, unclass)))
  do.call(rbind, lapply(each, function(row) list2DF(lapply(as.list(row), unname))))
}

#' @export
mean.l1kde_groups <- function(x, ...) by_member(x, mean)

#' @export
median.l1kde_groups <- function(x, na.rm = FALSE, ...) by_member(x, median)

by_member <- function(fits, f) {
  each <- lapply(fits, f)
  if (is_joint(fits[[1]])) return(do.call(rbind, each))
  `attributes<-`(unlist(each), c(list(names = names(fits)), scale_of(fits)$like))
}

#' @export
nobs.l1kde_groups <- function(object, ...) as_size(sum(vapply(object, nobs, 0)))
