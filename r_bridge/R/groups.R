# Fits by group: a named list of fits.

#' Fits by Group
#'
#' A formula such as `income ~ region + sex` gives a named list of fits, of class `"l1kde_groups"`.
#' `cbind(income, age) ~ region` gives a list of [joint fits][l1kde_joint].
#' `[[` and `$` take one fit, and `[` takes some of the groups.
#'
#' @param x,object a fit by groups.
#' @param i names, places or a logical vector. Each group can be taken once.
#' @param newdata a data frame with the variable and the grouping variables, whose rows each go to
#'   their own group's fit; or values, at which to evaluate every group. By default, the data.
#' @param ... arguments of [predict.l1kde()] or [quantile.l1kde()].
#' @return
#' `predict` gives a density for each row, which is `NA` if its group has no fit. For values it
#' gives a matrix with a column for each group. With a `band`, both give a data frame.
#'
#' `quantile` gives a matrix with a row for each group, and `mean` and `median` a named vector or,
#' for joint fits, a matrix. `nobs` is the total.
#'
#' Data frames, such as those of [as.data.frame.l1kde()], [glance.l1kde()] and [l1_modes()], start
#' with the factor `group`, and then each grouping variable. One whose name is taken gets a suffix,
#' as in `x.1`. In a fit that was read from a file, they are all factors.
#' @examplesIf pyl1kde_available()
#' fits <- l1kde(mpg ~ am + vs, mtcars)
#' quantile(fits)
#' predict(fits[1:2], c(15, 20))
#' predict(fits, mtcars[1:3, ])
#' l1_modes(fits)
#' @order 1
#' @name l1kde_groups
NULL

# `keys` has the grouping variables of each fit, and `rows` the group of each row of the data.
with_rows <- function(fits, keys, rows) {
  rownames(keys) <- NULL
  rows <- match(levels(rows), names(fits))[rows]
  structure(fits, keys = keys, rows = rows[!is.na(rows)])
}

is_grouped <- function(fit) inherits(fit, "l1kde_groups")

members_of <- function(fit) if (is_grouped(fit)) unname(unclass(fit)) else list(fit)

variable_name <- function(fit) if (is_grouped(fit)) attr(fit, "data.name") else fit$data.name

# A fit from a file or an earlier release has only its groups' names to go by.
group_keys <- function(fits) {
  if (is.null(attr(fits, "keys"))) keys_in_names(fits) else attr(fits, "keys")
}

keys_in_names <- function(fits) {
  by <- strsplit(attr(fits, "by"), ", ", fixed = TRUE)[[1]]
  parts <- strsplit(names(fits), ", ", fixed = TRUE)
  if (any(lengths(parts) != length(by))) {
    by <- attr(fits, "by")
    parts <- as.list(names(fits))
  }
  keys <- lapply(seq_along(by), function(i) vapply(parts, `[`, "", i))
  list2DF(structure(lapply(keys, function(key) factor(key, unique(key))), names = by))
}

# The place among the fits of each row's group.
row_groups <- function(fits) {
  if (!is.null(attr(fits, "rows"))) return(attr(fits, "rows"))
  rep(seq_along(fits), vapply(fits, line_count, 0))
}

line_count <- function(fit) {
  values <- fit$state$data$values
  if (length(values)) length(values) / length(fit$data.name) else fit$n
}

by_group <- function(fits, f, ...) stack_groups(fits, lapply(fits, f, ...))

stack_groups <- function(fits, frames) stack_rows(group_columns(fits), frames)

group_columns <- function(fits) {
  keys <- group_keys(fits)
  if (identical(names(keys), "group")) keys <- NULL
  list2DF(c(list(group = factor(names(fits), names(fits))), keys))
}

# The frames, one below another, each after its row of `keys`.
stack_rows <- function(keys, frames) {
  places <- rep(seq_along(frames), vapply(frames, nrow, 0L))
  beside(keys[places, , drop = FALSE], do.call(rbind, unname(frames)))
}

# The values keep their names, which code relies on.
beside <- function(keys, values) {
  names(keys) <- make.unique(c(names(values), names(keys)))[-seq_along(values)]
  list2DF(c(keys, values))
}

new_groups <- function(reply, origin) {
  structure(
    lapply(reply$members, new_member, origin),
    names = reply$labels, class = "l1kde_groups", call = origin$call,
    data.name = reply$name, by = reply$by, dropped = reply$dropped,
    by.terms = origin$by.terms,
    failures = structure(as.character(reply$reasons), names = as.character(reply$failed))
  )
}

# The inverse of new_groups().
group_parts <- function(fits) {
  failures <- attr(fits, "failures")
  list(
    members = unname(lapply(fits, state_of)), labels = names(fits), name = attr(fits, "data.name"),
    by = attr(fits, "by"), dropped = attr(fits, "dropped"), failed = as.character(names(failures)),
    reasons = failures
  )
}

#' @export
print.l1kde_groups <- function(x, digits = 4, ...) {
  print_heading("L1 kernel density estimates by group", attr(x, "call"))
  joined <- function(f) vapply(x, function(fit) toString(f(fit)), "")
  groups <- list(
    names(x),
    n = sapply(x, nobs), map = joined(map_formulas), degree = vapply(x, `[[`, 0, "degree"),
    bandwidth = if (is_joint(x[[1]])) joined(function(fit) signif(fit$bw, digits)) else {
      vapply(x, `[[`, 0, "bw")
    }
  )
  beyond <- unlist(lapply(x, `[[`, "mass.beyond"))
  if (any(beyond > 0)) groups$mass.beyond <- beyond
  names(groups)[1] <- attr(x, "by")
  print(list2DF(groups), digits = digits, row.names = FALSE)
  for (group in names(x)) print_doubts(x[[group]], paste0("Warning for ", group, ":"))
  failures <- attr(x, "failures")
  writeLines(sprintf("%s was not fitted: %s", names(failures), failures))
  invisible(x)
}

#' @export
summary.l1kde_groups <- function(object, ...) summary.l1kde(object)
