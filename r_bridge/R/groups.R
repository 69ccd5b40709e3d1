# Fits by group: a named list of fits.

fit_groups <- function(x, by, weights, bounds, na.rm, options, origin) {
  groups <- interaction(by, sep = ", ", lex.order = TRUE, drop = TRUE)
  rows <- complete_rows(as_column(x, "x"), weights, na.rm, groups)
  if (anyNA(rows$groups)) refuse("value_error", "some rows have no group; use na.rm = TRUE")
  reply <- ask(
    "fit_groups",
    x = rows$x, weights = rows$weights, bounds = as_interval(bounds, "bounds"), options = options,
    codes = as.integer(rows$groups), labels = levels(groups)
  )
  members <- split(seq_along(rows$x), rows$groups)[match(reply$labels, levels(groups))]
  reply$fits <- Map(function(fit, i) {
    with_rows(fit, list(x = rows$x[i], weights = rows$weights[i], dropped = 0), origin$name)
  }, reply$fits, members)
  reply[c("name", "by", "dropped")] <- list(origin$name, toString(names(by)), rows$dropped)
  new_groups(reply, origin)
}

new_groups <- function(reply, origin) {
  structure(
    lapply(reply$fits, new_fit, origin),
    names = reply$labels, class = "l1kde_groups", call = origin$call,
    data.name = reply$name, by = reply$by, dropped = reply$dropped,
    failures = structure(as.character(reply$reasons), names = as.character(reply$failed))
  )
}

groups_state <- function(fits) {
  failures <- attr(fits, "failures")
  member <- function(key, fit) c(list(key = key), fit$state[c("data", "plan", "curve")])
  failure <- function(key, reason) list(key = key, reason = reason)
  c(fits[[1]]$state[c("format", "version")], list(
    kind = "groups", name = attr(fits, "data.name"), by = attr(fits, "by"),
    dropped = attr(fits, "dropped"),
    groups = unname(Map(member, names(fits), fits)),
    failures = unname(Map(failure, as.character(names(failures)), failures))
  ))
}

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

summary.l1kde_groups <- function(object, ...) summary.l1kde(object)

as.data.frame.l1kde_groups <- function(x, ...) {
  curves <- lapply(unname(x), as.data.frame)
  group <- factor(rep(names(x), vapply(curves, nrow, 0L)), names(x))
  cbind(group, do.call(rbind, curves))
}
