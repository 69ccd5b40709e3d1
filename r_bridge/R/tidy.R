# A fit as data frames. pyl1kde/r/_serve/tables.py computes the columns.

# roxygen's usual `generics::tidy` would run in pyl1kde.r.export(), where generics may be absent.
#' Generics from Other Packages
#'
#' [generics::tidy()], [generics::glance()] and [generics::augment()] are exported again. For their
#' methods, see [tidy.l1kde()].
#'
#' @name reexports
#' @aliases tidy glance augment
#' @keywords internal
#' @importFrom generics tidy glance augment
#' @export tidy glance augment
NULL

#' A Fit as a Data Frame
#'
#' `as.data.frame` and `tidy` give the curve, `glance` gives one row about the fit, and `augment`
#' gives each row of data with its place in the distribution. All take any result of [l1kde()]; for
#' the columns that groups add, see [l1kde_groups].
#'
#' @param x a result of [l1kde()].
#' @param n,from,to the number of evenly spaced points, and their ends. If none is given, the points
#'   follow the mass, over what `plot` shows and the central 99% as far as the data reach. Otherwise
#'   `n` is 512 by default. A joint fit takes an end for each variable, and has `n` points along
#'   each, or by default about 10,000 in all.
#' @param band,level,seed as for [predict.l1kde()]. A joint fit has no bands.
#' @param conf.int,conf.level whether to add a pointwise band, and its coverage.
#' @param data,newdata a data frame with the fit's variables, whose other columns are kept. By
#'   default, the complete rows that were fitted.
#' @param row.names,optional not used.
#' @param ... for `tidy`, arguments of `as.data.frame`.
#' @return
#' `as.data.frame`: `x`, `density` and `probability`, with `lwr` and `upr` for a band, which `tidy`
#' calls `conf.low` and `conf.high`. Each atom in range has a row, where alone `probability` is
#' positive; discrete data have no other rows. A joint fit has its variables and `density`, on a
#' grid that takes in their atoms.
#'
#' `glance`: `nobs` and Kish's `nobs.effective`; the distribution's `mean`, `sd` and `median`; its
#' numbers of `modes` and `atoms`, the `atom.mass` and the censored `mass.beyond`;
#' `bw`, `degree`, `logLik`, `kernel` and
#' `map`. A joint fit has those that are not about one variable.
#'
#' `augment`: the rows, with the density `.fitted`, an atom's `.probability`, the distribution
#' function `.cdf`, and the unweighted score `.loglik` of [l1_loglikeobs()]. A joint fit has the
#' first and the last. An interval has its `.probability` and its score. The fit's own rows come
#' with any `freq`, and its intervals as `lower` and `upper`.
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(~eruptions, faithful)
#' as.data.frame(fit, n = 5, from = 1, to = 5, band = "pointwise")
#' glance(fit)
#' head(augment(fit, faithful))
#' @order 1
#' @export
tidy.l1kde <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  rows <- function(band = if (as_flag(conf.int, "conf.int")) "pointwise", level = conf.level, ...) {
    as.data.frame(x, band = band, level = level, ...)
  }
  rows <- rows(...)
  if (is_joint(members_of(x)[[1]])) return(rows)
  names(rows)[names(rows) %in% c("lwr", "upr")] <- c("conf.low", "conf.high")
  rows
}

#' @export
tidy.l1kde_groups <- tidy.l1kde

#' @export
tidy.l1kde_joint <- tidy.l1kde

#' @rdname tidy.l1kde
#' @export
as.data.frame.l1kde <- function(x, row.names = NULL, optional = FALSE, ..., n = NULL, from = NULL,
                                to = NULL, band = NULL, level = 0.95, seed = NULL) {
  end <- function(value, name) as_ends(from_places(value, x, name), name, 1)
  columns <- ask(
    "curve_table",
    state = x$state, n = n, start = end(from, "from"), stop = end(to, "to"), band = as_band(band),
    level = level, rng = if (!is.null(band)) as_seed(seed)
  )
  list2DF(with_places(columns, x, "x", whole = FALSE))
}

#' @export
as.data.frame.l1kde_groups <- function(x, ...) by_group(x, as.data.frame, ...)

#' @export
as.data.frame.l1kde_joint <- function(x, ..., n = NULL, from = NULL, to = NULL, band = NULL) {
  if (!is.null(band)) refuse("value_error", "band is for a fit of one variable")
  grid <- joint_grid(x, n, from, to, TRUE)
  points <- structure(expand.grid(grid$axes), names = x$data.name)
  beside(points, list(density = grid$density))
}

joint_grid <- function(fit, n, from, to, with_piles) {
  ask(
    "joint_grid",
    state = state_of(fit), n = n, start = as_ends(from, "from", length(fit$bw)),
    stop = as_ends(to, "to", length(fit$bw)), with_piles = with_piles
  )
}

as_ends <- function(x, name, count) {
  if (is.null(x)) return(NULL)
  if (length(x) != count) refuse("value_error", name, " must have ", count, " value(s)")
  as_numbers(x, name)
}

#' @rdname tidy.l1kde
#' @export
glance.l1kde <- function(x, ...) list2DF(with_choices(ask("overview", state = x$state), x))

with_choices <- function(row, fit) {
  row <- with_places(row, fit, c("mean", "median"))
  if (!is_joint(fit)) row$sd <- as_spans(row$sd, fit)
  c(row, kernel = fit$kernel, map = if (!is_joint(fit)) map_formula(fit$transform))
}

#' @export
glance.l1kde_groups <- function(x, ...) by_group(x, glance.l1kde)

#' @export
glance.l1kde_joint <- glance.l1kde

#' @rdname tidy.l1kde
#' @export
augment.l1kde <- function(x, data = NULL, newdata = data, ...) {
  if (!is.null(newdata)) check_class(newdata, "newdata", "data.frame", "a data frame")
  rows <- if (is.null(newdata)) fitted_rows(x) else newdata
  added <- if (is_grouped(x)) {
    in_own_groups(x, newdata, places_in)
  } else {
    places_in(x, if (is.null(newdata)) own_values(x) else new_values(x, newdata))
  }
  replace(rows, names(added), added)
}

#' @export
augment.l1kde_groups <- augment.l1kde

#' @export
augment.l1kde_joint <- augment.l1kde

places_in <- function(fit, x) {
  scores <- l1_loglikeobs(fit, x)
  if (is_joint(fit)) return(data.frame(.fitted = dl1kde(x, fit), .loglik = scores))
  is_wide <- if (has_intervals(x)) which(x[, 1] < x[, 2])
  if (has_intervals(x)) x <- replace(x[, 1], is_wide, NA)
  data.frame(
    .fitted = dl1kde(x, fit), .probability = replace(l1_pmf(x, fit), is_wide, exp(scores[is_wide])),
    .cdf = pl1kde(x, fit), .loglik = scores
  )
}

fitted_rows <- function(fit) {
  if (is_grouped(fit)) {
    # A group whose intervals are all exact values holds them as one column.
    as_ends <- any(vapply(fit, function(one) !is.null(one$state$data$upper), NA))
    values <- in_own_groups(fit, NULL, function(one, x) {
      own_frame(one, if (as_ends && !has_intervals(x)) l1_intervals(x, x) else x)
    })
    return(beside(group_columns(fit)[row_groups(fit), , drop = FALSE], values))
  }
  own_frame(fit, own_values(fit))
}

own_frame <- function(fit, x) {
  rows <- if (is.matrix(x)) as.data.frame(unclass(x)) else structure(list(x), names = fit$data.name)
  freq <- fit$state$data$freq_weights
  list2DF(if (is.null(freq)) rows else beside(rows, list(freq = freq)))
}

#' Simulate from a Fit
#'
#' Draws new samples, each with as many rows as the data have or count. They may have 100 million
#' rows in all.
#'
#' @param object a result of [l1kde()].
#' @param nsim the number of samples.
#' @param seed a seed, which leaves R's random numbers alone. `NULL` follows [set.seed()].
#' @param ... not used.
#' @return
#' A data frame with the columns `sim_1`, `sim_2` and so on, and the attribute `"seed"`, which
#' repeats it. For groups, each row is drawn from the group of that row of [augment.l1kde()]; a
#' table's groups come one after another. For a
#' joint fit, each column is a matrix.
#' @seealso [rl1kde()]
#' @examplesIf pyl1kde_available()
#' head(simulate(l1kde(rivers), 3, seed = 1))
#' @importFrom stats simulate
#' @export
simulate.l1kde <- function(object, nsim = 1, seed = NULL, ...) {
  check_no_dots(...)
  nsim <- as_count(nsim, "nsim")
  seed <- as_seed(seed)
  fits <- members_of(object)
  sizes <- vapply(fits, nobs, 0)
  if (max(nsim, 1) * sum(sizes) > 1e8) {
    refuse("value_error", "simulate draws at most 1e8 rows, and each sample has ",
      format_size(sum(sizes)), "; lower nsim, or use rl1kde()"
    )
  }
  is_table <- !is.null(fits[[1]]$state$data$freq_weights)
  groups <- if (is_grouped(object) && !is_table) row_groups(object) else rep(seq_along(fits), sizes)
  sizes <- tabulate(groups, length(fits))
  draws <- ask("draw", states = lapply(fits, state_of), sizes = nsim * sizes, rng = seed)
  samples <- lapply(seq_len(nsim), function(i) {
    own <- Map(take, draws, lapply(sizes, function(size) (i - 1) * size + seq_len(size)))
    if (!is_joint(fits[[1]])) return(as_places(unlist(own)[order(order(groups))], object))
    rows <- take(do.call(rbind, own), order(order(groups)))
    structure(rows, dimnames = list(NULL, fits[[1]]$data.name))
  })
  structure(
    samples,
    names = sprintf("sim_%d", seq_len(nsim)), row.names = seq_along(groups), class = "data.frame",
    seed = seed
  )
}

#' @export
simulate.l1kde_groups <- simulate.l1kde

#' @export
simulate.l1kde_joint <- simulate.l1kde
