# Confidence intervals, from Python's one bootstrap.

#' Confidence Intervals
#'
#' Bootstrap intervals for the mean, the standard deviation and quantiles, or for any numbers that
#' you compute from a fit.
#'
#' @details
#' Each resample gives the observations random weights, and keeps the fit's map and bandwidth. A
#' limit is infinite where the data cannot bound the number, as for a quantile past the largest
#' value. Groups are resampled independently.
#'
#' @param object,fit a result of [l1kde()].
#' @param parm `"mean"`, `"sd"` and percentages such as `"99%"`, or the probabilities of quantiles.
#' @param probs the probabilities of the quantiles.
#' @param statistic a function of a fit, or of one group's, that gives a vector of numbers. It may
#'   call whatever reads the distribution, such as [pl1kde()], `mean` or [l1_conditional()]. A
#'   resample has no components `x`, `y` or `atoms`, and lasts only for the call.
#' @param level the intervals' coverage.
#' @param resamples their number, from 20 to 100,000.
#' @param seed the seed of the resampling. `NULL` follows [set.seed()].
#' @param ... for `confint`, `resamples` and `seed`. For `l1_bootstrap`, arguments of `statistic`.
#' @return
#' `l1_describe`: a data frame of each `term`, its `estimate`, the limits `lwr` and `upr`, and the
#' `sample`'s own value. Before these stand the columns of any groups, and a joint fit's `variable`.
#'
#' `confint`: the usual matrix of limits or, for groups and joint fits, that data frame.
#'
#' `l1_bootstrap`: a data frame of `term`, `estimate`, `se`, `lwr` and `upr`. Its attribute
#' `"replicates"` is a matrix, with a row for each resample and a column for each of its own rows.
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(rivers)
#' confint(fit, c("mean", "90%"))
#' l1_describe(l1kde(len ~ supp, ToothGrowth), 0.5)
#' l1_bootstrap(fit, function(f) c(long = pl1kde(1000, f, lower.tail = FALSE)), resamples = 200)
#' @order 1
#' @importFrom stats confint
#' @export
confint.l1kde <- function(object, parm = c("mean", "sd", "25%", "50%", "75%"), level = 0.95, ...) {
  if (is_dated(object) && "sd" %in% parm) {
    if (!missing(parm)) refuse("value_error", 'parm cannot be "sd" for dates; see ?l1kde_dates')
    parm <- setdiff(parm, "sd")
  }
  probs <- if (is.character(parm)) percentages(setdiff(parm, moment_terms)) else parm
  if (!is.numeric(probs) || !length(parm) || !isTRUE(all(probs > 0 & probs < 1))) {
    refuse("value_error", 'parm must be "mean", "sd" or percentages such as "99%", or else ',
      "probabilities strictly between 0 and 1; got ", toString(parm, 100)
    )
  }
  terms <- if (is.character(parm)) parm else percent_names(parm)
  is_quantile <- !terms %in% moment_terms
  terms[is_quantile] <- percent_names(percentages(terms[is_quantile]))
  rows <- l1_describe(object, unique(probs), level, ...)
  size <- 2 - is_dated(object) + length(unique(probs))
  rows <- list2DF(rows[outer(match(terms, rows$term), seq(0, nrow(rows) - 1, size), `+`), ])
  if (is_grouped(object) || is_joint(object) || is_timed(object)) return(rows)
  limits <- sprintf("%.7g %%", 50 + c(-50, 50) * level)
  matrix(c(unclass(rows$lwr), unclass(rows$upr)), ncol = 2, dimnames = list(terms, limits))
}

#' @export
confint.l1kde_groups <- confint.l1kde

#' @export
confint.l1kde_joint <- confint.l1kde

moment_terms <- c("mean", "sd")

percent_names <- function(probs) sprintf("%.7g%%", 100 * probs)

percentages <- function(text) {
  suppressWarnings(as.double(sub("%$", "", replace(text, !endsWith(text, "%"), NA)))) / 100
}

#' @rdname confint.l1kde
#' @export
l1_describe <- function(fit, probs = c(0.25, 0.5, 0.75), level = 0.95, resamples = 1000,
                        seed = NULL) {
  found <- ask(
    "describe",
    state = state_of(fit), probs = as_numbers(probs, "probs"), level = level,
    resamples = resamples, rng = as_seed(seed)
  )
  terms <- function(fit) {
    if (is_grouped(fit)) return(by_group(fit, terms))
    own <- data.frame(term = c(moment_terms, percent_names(probs)))
    if (is_joint(fit)) stack_variables(fit, rep(list(own), length(fit$bw))) else own
  }
  names(found) <- c("estimate", "lwr", "upr", "sample")
  rows <- beside(terms(fit), with_places(found, fit, names(found)))
  if (is_dated(fit)) list2DF(rows[rows$term != "sd", ]) else rows
}

#' @rdname confint.l1kde
#' @export
l1_bootstrap <- function(fit, statistic, ..., level = 0.95, resamples = 1000, seed = NULL) {
  states <- lapply(members_of(fit), state_of)
  check_class(statistic, "statistic", "function", "a function of a fit")
  members <- lapply(members_of(fit), function(one) replace(one, c("x", "y", "atoms"), list(NULL)))
  terms <- vector("list", length(members))
  like <- NULL
  of_resample <- function(key) {
    value <- statistic(replace(members[[key[1]]], "state", list(list(lent = key[2]))), ...)
    if (is.null(terms[[key[1]]])) terms[[key[1]]] <<- term_names(value)
    like <<- likeness(value)
    if (is.null(like)) c(value) else as.double(unclass(value))
  }
  found <- ask(
    "bootstrap",
    states = states, statistic = of_resample, level = level, resamples = resamples,
    rng = as_seed(seed)
  )
  frames <- Map(function(term, part) {
    list2DF(structure(c(list(term), part$table), names = c("term", "estimate", "se", "lwr", "upr")))
  }, terms, found)
  rows <- if (is_grouped(fit)) stack_groups(fit, frames) else frames[[1]]
  for (name in c("estimate", "lwr", "upr")) attributes(rows[[name]]) <- like
  if (is_time(rows$estimate)) rows$se <- (rows$estimate + rows$se) - rows$estimate
  structure(rows, replicates = do.call(cbind, lapply(found, `[[`, "replicates")))
}

term_names <- function(value) {
  if (!length(value)) refuse("value_error", "statistic must give at least one number")
  places <- as.character(seq_along(value))
  if (is.null(names(value))) places else ifelse(nzchar(names(value)), names(value), places)
}
