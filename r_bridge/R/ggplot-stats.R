# The stats behind the ggplot2 layers. pyl1kde/r/_serve/curves.py fits and lays out each panel.

# ggplot2 is only suggested, so its objects are made on first use. R CMD INSTALL also touches them.
has_ggplot2 <- function() requireNamespace("ggplot2", quietly = TRUE)

row_aes <- c("weight", "freq")

#' @rdname geom_l1kde
#' @format NULL
#' @usage NULL
#' @export
delayedAssign("StatL1kde", if (has_ggplot2()) ggplot2::ggproto(
  "StatL1kde", ggplot2::Stat,
  required_aes = "x|y", non_missing_aes = row_aes, dropped_aes = row_aes,
  extra_params = c("na.rm", "orientation"),
  default_aes = ggplot2::aes(
    x = ggplot2::after_stat(density), y = ggplot2::after_stat(density),
    height = ggplot2::after_stat(density), weight = NULL, freq = NULL
  ),
  setup_params = function(data, params) {
    params$flipped_aes <- ggplot2::has_flipped_aes(
      data, params,
      main_is_orthogonal = FALSE, main_is_continuous = TRUE
    )
    params
  },
  compute_layer = function(self, data, params, layout) {
    rows <- ggplot2::ggproto_parent(ggplot2::Stat, self)$compute_layer(data, params, layout)
    # With no curve anywhere, the axis of heights is free to show probabilities.
    if (!nrow(rows)) return(rows)
    rows$discrete <- all(rows$discrete)
    if (rows$discrete[1]) {
      peaks <- stats::ave(rows$probability, rows$PANEL, rows$group, FUN = max)
      rows <- with_heights(rows, rows$probability, peaks)
    }
    rows
  },
  compute_panel = function(self, data, scales, bw = "yatracos", adjust = 1, kernel = NULL,
                           bounds = c(-Inf, Inf), transform = "auto", degree = "auto",
                           atoms = "auto", seed = 0, n = 512, trim = FALSE, band = NULL,
                           level = 0.95, period = NULL, band_as_rows = FALSE,
                           flipped_aes = FALSE) {
    data <- ggplot2::flip_data(data, flipped_aes)
    options <- fit_options(bw, adjust, kernel, transform, degree, atoms, seed)
    # Ridges have a baseline each, so they are never stacked.
    grid <- if (is.null(data[["y"]])) "shared" else "wide"
    axis <- scales[[if (flipped_aes) "y" else "x"]]
    curves <- panel_curves(data, axis, bounds, options, grid, n, trim, band, level, period = period)
    if (band_as_rows) curves <- lapply(curves, unfold_band)
    with_aesthetics(self, curves, data, scales, flipped_aes)
  },
  compute_group = function(data, scales, curves) curves[[as.character(data$group[1])]]
))

#' @rdname geom_l1kde
#' @format NULL
#' @usage NULL
#' @export
delayedAssign("StatL1atoms", if (has_ggplot2()) ggplot2::ggproto(
  "StatL1atoms", StatL1kde,
  default_aes = ggplot2::aes(
    x = ggplot2::after_stat(density), y = ggplot2::after_stat(density),
    size = ggplot2::after_stat(probability), weight = NULL, freq = NULL
  ),
  compute_group = function(data, scales, curves) {
    curve <- StatL1kde$compute_group(data, scales, curves)
    if (!nrow(curve)) return(curve)
    # The points lie on the baseline.
    with_heights(curve, 0, 0)[curve$probability > 0, ]
  }
))

#' @rdname geom_l1violin
#' @format NULL
#' @usage NULL
#' @export
delayedAssign("StatL1violin", if (has_ggplot2()) ggplot2::ggproto(
  "StatL1violin", ggplot2::Stat,
  required_aes = c("x", "y"), non_missing_aes = row_aes, dropped_aes = row_aes,
  extra_params = c("na.rm", "orientation"), default_aes = ggplot2::aes(weight = NULL, freq = NULL),
  setup_params = function(data, params) {
    params$flipped_aes <- ggplot2::has_flipped_aes(
      data, params,
      main_is_orthogonal = TRUE, group_has_equal = TRUE
    )
    params
  },
  compute_panel = function(self, data, scales, bw = "yatracos", adjust = 1, kernel = NULL,
                           bounds = c(-Inf, Inf), transform = "auto", degree = "auto",
                           atoms = "auto", seed = 0, n = 512, trim = FALSE, scale = "area",
                           quantiles = NULL, width = NULL, flipped_aes = FALSE) {
    # An upright violin is a density on its side.
    data <- ggplot2::flip_data(data, !flipped_aes)
    options <- fit_options(bw, adjust, kernel, transform, degree, atoms, seed)
    axis <- scales[[if (flipped_aes) "x" else "y"]]
    curves <- panel_curves(data, axis, bounds, options, "own", n, trim, quantiles = quantiles)
    if (is.null(width)) width <- violin_room(data)
    rows <- with_aesthetics(self, curves, data, scales, !flipped_aes)
    if (!nrow(rows)) return(rows)
    rows$flipped_aes <- flipped_aes
    rows$width <- width
    widths <- rows[[c(area = "density", count = "count", width = "scaled")[[scale]]]]
    rows$violinwidth <- share_of(widths, max(widths))
    rows
  },
  compute_group = function(data, scales, curves) {
    curve <- StatL1kde$compute_group(data, scales, curves)
    # Along a continuous axis, a violin stands in the middle of its group.
    if (nrow(curve)) curve$y <- mean(range(data$y))
    curve
  }
))

# The violins' places are in `y`. Along a continuous axis, a violin spans its group.
violin_room <- function(data) {
  spans <- tapply(as.double(data$y), data$group, function(y) diff(range(y)))
  0.9 * if (any(spans > 0)) stats::median(spans[spans > 0]) else ggplot2::resolution(data$y, FALSE)
}

# A data frame for each group in the panel, by the group's number. The values are in `x`.
panel_curves <- function(data, axis, bounds, options, grid, n, trim, band = NULL, level = 0.95,
                         quantiles = NULL, period = NULL) {
  column <- function(name) if (!is.null(data[[name]])) as_numbers(data[[name]], name)
  groups <- factor(data$group)
  members <- split_rows(
    list(x = as.double(data[["x"]]), weights = column("weight"), freq = column("freq")), groups
  )
  if (!is.null(options$atoms) && !is.character(options$atoms)) {
    options$atoms <- Filter(is.finite, on_axis(options$atoms, axis))
  }
  curves <- ask(
    "fit_curves",
    rows = members, labels = levels(groups), options = options,
    bounds = as_bounds(axis_bounds(bounds, axis)), period = period, limits = axis_limits(axis),
    grid = grid, n = n, trim = as_flag(trim, "trim"), band = as_band(band), level = level,
    quantiles = quantiles
  )
  names(members) <- levels(groups)
  Map(function(own, curve) {
    if (!length(curve$x)) return(data.frame())
    counts <- if (is.null(own$freq)) rep(1L, length(own$x)) else own$freq
    total <- sum(if (is.null(own$weights)) counts else counts * own$weights)
    rows <- data.frame(curve, n = sum(counts), total = total)
    with_heights(rows, rows$density, max(rows$density))
  }, members, curves)
}

with_heights <- function(rows, density, peak) {
  rows$density <- density
  rows$count <- density * rows$n
  rows$wdensity <- density * rows$total
  rows$scaled <- rows$ndensity <- share_of(density, peak)
  rows
}

share_of <- function(part, whole) part / replace(whole, whole == 0, 1)

# ggplot2 gives each curve the aesthetics that are constant in its group.
with_aesthetics <- function(stat, curves, data, scales, flipped) {
  rows <- ggplot2::ggproto_parent(ggplot2::Stat, stat)$compute_panel(data, scales, curves = curves)
  if (nrow(rows)) rows$flipped_aes <- flipped
  ggplot2::flip_data(rows, flipped)
}

# As rows, a band's limits pass through the same after_stat() and scale as the curve does.
unfold_band <- function(curve) {
  if (is.null(curve[["lwr"]])) return(curve)
  rows <- curve[rep(seq_len(nrow(curve)), 3), ]
  rows$part <- rep(c("curve", "lower", "upper"), each = nrow(curve))
  with_heights(rows, c(curve$density, curve$lwr, curve$upr), max(curve$density))
}

# A stat sees the values after the axis's transformation, and users give them before it.
on_axis <- function(values, axis) {
  if (axis$is_discrete()) values else as.double(suppressWarnings(axis$transform(values)))
}

axis_bounds <- function(bounds, axis) {
  if (is.numeric(bounds) && all(is.infinite(bounds))) return(as_interval(bounds, "bounds"))
  if (!is_time(bounds) || length(bounds) != 2) as_interval(bounds, "bounds")
  ends <- on_axis(bounds, axis)
  # NA is an open end among dates, and the logarithm has no value below zero.
  ends[is.na(ends)] <- c(-Inf, Inf)[is.na(ends)]
  sort(ends)
}

# ggplot2 would drop, with a warning, any part of a curve beyond limits that the user has set.
axis_limits <- function(axis) {
  if (is.null(axis$limits) || axis$is_discrete()) return(c(-Inf, Inf))
  ends <- as.double(axis$get_limits())
  is_open <- if (is.function(axis$limits)) FALSE else is.na(axis$limits)
  ends[is_open] <- (c(-Inf, Inf) * if (ends[1] > ends[2]) -1 else 1)[is_open]
  sort(ends)
}
