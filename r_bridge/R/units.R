# Dates, durations and angles. Python fits them as such, and then answers in the fit's own numbers:
# days from an origin, or seconds. A fit's `scale` turns those into the data's class, and back.

#' Dates, Durations and Angles
#'
#' [l1kde()] takes a `Date`, a `POSIXct` or a `difftime`, and periodic data with `period`.
#'
#' @section Dates and durations:
#' Queries, `bounds` and `atoms` are then of the data's class, and `bw` may be a `difftime`. Every
#' answer that is a place has that class and time zone. A density is per day for dates and times,
#' and per second for durations; variances and `fit$bw` use the same unit.
#'
#' `confint` gives a data frame, and so does `quantile` for groups. A column cannot hold both dates
#' and durations, so the `sd` of dates is in `glance`, and not in `confint`. Intervals and joint
#' fits take only numbers.
#'
#' @section Periodic data:
#' `period = 360` is the turn from 0 to 360, and `period = c(-180, 180)` names both ends. Values and
#' queries are wrapped into it. An object of the package \pkg{circular} has its own period. With
#' times, `period` is a `difftime`, and the variable is the local time since a Monday's midnight.
#'
#' `mean` is the mean direction. `median` and `quantile` count from the point opposite it, and
#' [pl1kde()] and [ql1kde()] from the start of the turn. An arc's ends may lie outside the turn: 340
#' to 380 crosses north. `plot` draws the density round a circle, unless `polar = FALSE`.
#' @examplesIf pyl1kde_available()
#' fit <- l1kde(as.Date("2024-01-01") + rivers %/% 10)
#' quantile(fit)
#' pl1kde(as.Date("2024-03-01"), fit)
#'
#' wind <- l1kde(20 * (faithful$waiting - 70) / 3, period = 360)
#' l1_modes(wind)
#' plot(wind, hist = TRUE)
#' @name l1kde_dates
NULL

day <- 86400

is_moment <- function(x) inherits(x, c("Date", "POSIXt"))

is_time <- function(x) is_moment(x) || inherits(x, "difftime")

is_angle <- function(x) inherits(x, "circular") && !is.null(attr(x, "circularp"))

in_seconds <- function(x) {
  if (inherits(x, "difftime")) return(as.double(x, units = "secs"))
  if (inherits(x, "Date")) day * as.double(x) else as.double(as.POSIXct(x))
}

# The arguments of as_times() in pyl1kde/r/_serve/wire.py.
time_kind <- function(x) {
  if (!inherits(x, "POSIXt")) return(list(kind = if (is_moment(x)) "date" else "duration"))
  zones <- c(attr(x, "tzone")[1], Sys.getenv("TZ"))
  if (!any(nzchar(zones))) zones <- c(suppressWarnings(Sys.timezone()), "UTC")
  list(kind = "datetime", zone = setdiff(zones, c("", NA))[1])
}

own_period <- function(x) {
  if (!is_angle(x)) return(NULL)
  about <- attr(x, "circularp")
  c(radians = 2 * pi, degrees = 360, hours = 24)[[about$units]] / (1 + (about$modulo == "pi"))
}

# The attributes that make numbers a value like x.
likeness <- function(x) {
  if (inherits(x, "Date")) return(list(class = "Date"))
  if (is_moment(x)) x <- as.POSIXct(x)
  if (is_time(x) || is_angle(x)) attributes(x)[names(attributes(x)) != "names"]
}

# A value of the data's class is `start + step * number`. A file does not say which class that is.
new_scale <- function(clock, like) {
  if (is.null(clock)) return(if (!is.null(like)) list(like = like, start = 0, step = 1))
  has_origin <- clock$kind %in% c("date", "datetime")
  if (is.null(like)) {
    zone <- if (nzchar(clock$zone)) clock$zone else "UTC"
    like <- likeness(switch(clock$kind,
      date = .Date(0), datetime = .POSIXct(0, zone), .difftime(0, "secs")
    ))
  }
  seconds <- in_seconds(`attributes<-`(1, like))
  list(
    like = like, start = sum(clock$origin * c(1, 1e-9)) / seconds,
    step = (if (has_origin) day else 1) / seconds, phase_zone = if (clock$is_phase) clock$zone
  )
}

scale_of <- function(fit) members_of(fit)[[1]][["scale"]]

has_class <- function(fit, classes) any(scale_of(fit)$like$class %in% classes)

is_dated <- function(fit) has_class(fit, c("Date", "POSIXct"))

is_timed <- function(fit) is_dated(fit) || has_class(fit, "difftime")

# A curve's points keep their fractions of a day.
as_places <- function(x, fit, whole = TRUE) {
  scale <- scale_of(fit)
  if (is.null(scale)) return(x)
  x <- scale$start + scale$step * x
  if (whole && has_class(fit, "Date")) x <- floor(x + 0.5)
  `attributes<-`(x, c(attributes(x), scale$like))
}

as_spans <- function(x, fit) {
  if (is_dated(fit)) .difftime(x, "days") else if (is_timed(fit)) as_places(x, fit) else x
}

with_places <- function(columns, fit, names, ...) {
  for (name in intersect(names, names(columns))) {
    columns[[name]] <- as_places(columns[[name]], fit, ...)
  }
  columns
}

# A user's values as the fit's numbers, with their names and shape.
from_places <- function(x, fit, name) {
  scale <- scale_of(fit)
  if (is.null(scale) || is.null(x) || (is.logical(x) && all(is.na(x)))) return(x)
  if (!is_timed(fit)) {
    if (!is_angle(x)) return(x)
    if (identical(attr(x, "circularp"), scale$like$circularp)) return(unclass(x))
    refuse("type_error", name, " must have the data's units, zero and rotation")
  }
  if (is_moment(x) && !is.null(scale$phase_zone)) {
    local <- as.POSIXlt(as.POSIXct(x), if (nzchar(scale$phase_zone)) scale$phase_zone else "UTC")
    x <- .difftime(
      in_seconds(as.Date(local) - 4) + 3600 * local$hour + 60 * local$min + local$sec, "secs"
    )
  }
  if (!is_time(x) || is_moment(x) != is_dated(fit)) {
    refuse(
      "type_error", name, " must be a ", scale$like$class[1], ", as the data are; got ", class(x)[1]
    )
  }
  # A day starts at midnight where the data are.
  if (inherits(x, "Date") && has_class(fit, "POSIXct")) {
    x <- as.POSIXct(format(x), c(scale$like$tzone, "")[1])
  }
  numbers <- (in_seconds(x) / in_seconds(`attributes<-`(1, scale$like)) - scale$start) / scale$step
  structure(numbers, names = names(x), dim = dim(x))
}
