# The distributions that a joint fit holds: of one variable, and of some given others.

#' @rdname l1kde_joint
#' @export
l1_marginal <- function(fit, column) {
  call <- match.call()
  from_joint(fit, call, function(one) {
    names <- one$data.name
    axis <- match(column, if (is.numeric(column)) seq_along(names) else names)
    if (length(axis) != 1 || is.na(axis)) {
      refuse("value_error", "column must be the name or place of one of ", toString(names))
    }
    ask("marginal", state = state_of(one), axis = axis - 1)
  })
}

#' One Variable Given Others
#'
#' The exact slice of a joint estimate at a value for each of some variables, scaled to a mass of 1.
#'
#' @details
#' A condition is refused if it is outside its variable's range, not a value of a discrete variable,
#' or far from every row. A group in which it is refused is left out, with a warning.
#'
#' The result has no rows of its own, so it has no `logLik`, bands or tests. For an interval,
#' resample the joint fit with [l1_bootstrap()].
#'
#' @param .fit a [joint fit][l1kde_joint], or such fits by group.
#' @param ... a value for each variable that is given, by name, or one list of them.
#' @return A fit of the one variable that is left, or a joint fit of several; or such fits by group.
#' @examplesIf pyl1kde_available()
#' joint <- l1kde(faithful)
#' wait <- l1_conditional(joint, eruptions = 4)
#' quantile(wait)
#' plot(wait)
#' @export
l1_conditional <- function(.fit, ...) {
  given <- list(...)
  if (length(given) == 1 && is.null(names(given))) given <- as.list(given[[1]])
  call <- match.call()
  names(call)[names(call) == ".fit"] <- ""
  from_joint(.fit, call, function(one) {
    if (is.null(names(given)) || anyDuplicated(names(given)) ||
      !all(names(given) %in% one$data.name)) {
      refuse("type_error", "values must be named, once each, from ", toString(one$data.name))
    }
    ask("conditional", state = state_of(one), given = Map(as_numbers, given, names(given)))
  })
}

# The fit that `derive` asks Python for, from a joint fit or from each group's.
from_joint <- function(fit, call, derive) {
  check_class(members_of(fit)[[1]], "fit", "l1kde_joint", "a fit of several variables from l1kde()")
  derived <- function(one) {
    reply <- derive(one)
    terms <- variable_terms(one$terms, match(reply$names, one$data.name))
    new_member(reply, list(call = call, terms = terms))
  }
  if (!is_grouped(fit)) return(derived(fit))

  each <- lapply(fit, function(one) tryCatch(derived(one), pyl1kde_value_error = identity))
  failed <- vapply(each, inherits, NA, "error")
  if (all(failed)) stop(each[[1]])
  reasons <- vapply(each[failed], conditionMessage, "")
  for (text in sprintf("group '%s' was left out: %s", names(reasons), reasons)) {
    warning(condition(text, "pyl1kde_group_warning", "warning"))
  }
  kept <- if (any(failed)) fit[!failed] else fit
  fits <- each[!failed]
  attributes(fits) <- attributes(kept)
  structure(
    fits,
    call = call, data.name = toString(fits[[1]]$data.name),
    failures = c(attr(kept, "failures"), reasons)
  )
}
