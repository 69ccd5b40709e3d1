# Fits by group: a named list of fits.

fit_groups <- function(x, by, weights, bounds, na.rm, options, origin) {
  groups <- interaction(by, sep = ", ", lex.order = TRUE, drop = TRUE)
  rows <- complete_rows(as_column(x, "x"), weights, na.rm, groups)
  if (anyNA(rows$groups)) refuse("value_error", "some rows have no group; use na.rm = TRUE")
  by_group <- function(values) if (!is.null(values)) unname(split(values, rows$groups))
  reply <- ask(
    "fit_groups",
    x = by_group(rows$x), weights = by_group(rows$weights), bounds = as_interval(bounds, "bounds"),
    options = options, labels = levels(groups), name = origin$name, by = toString(names(by)),
    dropped = rows$dropped
  )
  new_groups(reply, origin)
}

new_groups <- function(reply, origin) {
  structure(
    lapply(reply$members, new_fit, origin),
    names = reply$labels, class = "l1kde_groups", call = origin$call,
    data.name = reply$name, by = reply$by, dropped = reply$dropped,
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
  groups <- list(
    names(x),
    n = vapply(x, `[[`, 0L, "n"), map = vapply(x, function(fit) map_formula(fit$transform), ""),
    degree = vapply(x, `[[`, 0, "degree"), bandwidth = vapply(x, `[[`, 0, "bw")
  )
  names(groups)[1] <- attr(x, "by")
  print(list2DF(groups), digits = digits, row.names = FALSE)
  for (group in names(x)) print_doubts(x[[group]], paste0("Warning for ", group, ":"))
  failures <- attr(x, "failures")
  writeLines(sprintf("%s was not fitted: %s", names(failures), failures))
  invisible(x)
}

#' @rdname summary.l1kde
#' @export
summary.l1kde_groups <- function(object, ...) summary.l1kde(object)

#' @rdname summary.l1kde
#' @export
as.data.frame.l1kde_groups <- function(x, ...) {
  curves <- lapply(unname(x), as.data.frame)
  group <- factor(rep(names(x), vapply(curves, nrow, 0L)), names(x))
  cbind(group, do.call(rbind, curves))
}
