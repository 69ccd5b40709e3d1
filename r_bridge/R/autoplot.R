# A fit that has already been made, as a ggplot.

#' Plot a Fit with ggplot2
#'
#' Draws a fit as [geom_l1kde()] would, without fitting again. A joint fit gives contours, with a
#' panel for each pair of variables.
#'
#' @param object a result of [l1kde()].
#' @param band,level,n,from,to as for [as.data.frame.l1kde()].
#' @param levels,points as for [plot.l1kde_joint()].
#' @param ... fixed aesthetics of the lines.
#' @return A ggplot. The data of groups have each grouping variable, for facets.
#' @examplesIf pyl1kde_available() && requireNamespace("ggplot2", quietly = TRUE)
#' library(ggplot2)
#' autoplot(l1kde(rivers)) + theme_minimal()
#' @order 1
#' @exportS3Method ggplot2::autoplot
autoplot.l1kde <- function(object, band = NULL, level = 0.95, n = NULL, from = NULL, to = NULL,
                           ...) {
  rows <- as.data.frame(object, n = n, from = from, to = to, band = band, level = level)
  has_curve <- any(rows$density > 0) || !any(rows$probability > 0)
  if (!has_curve) rows$density <- rows$probability
  shown <- c(x = "x", y = "density", probability = "probability")
  if (!is.null(band)) shown <- c(shown, lower = "lwr", upper = "upr")
  if (is_grouped(object)) shown <- c(shown, colour = "group")
  labels <- list(
    x = variable_name(object), y = if (has_curve) "Density" else "Probability",
    colour = attr(object, "by"),
    caption = if (!is.null(band)) {
      sprintf("Shaded: %g%% %s band for the true density", 100 * level, as_band(band))
    }
  )
  mapping <- columns(shown)
  mapping$discrete <- !has_curve
  ggplot2::ggplot(rows) +
    new_layer("identity", GeomL1kde, mapping, NULL, "identity", NA, TRUE, list(...)) +
    do.call(ggplot2::labs, Filter(length, labels))
}

#' @rdname autoplot.l1kde
#' @exportS3Method ggplot2::autoplot
autoplot.l1kde_groups <- autoplot.l1kde

#' @rdname autoplot.l1kde
#' @exportS3Method ggplot2::autoplot
autoplot.l1kde_joint <- function(object, levels = c(0.25, 0.5, 0.75, 0.95), points = TRUE, ...) {
  view <- joint_view(object, levels, "", NULL, points)
  names <- factor(object$data.name, object$data.name)
  by_pair <- function(f) {
    do.call(rbind, lapply(view$pairs, function(pair) {
      cbind(f(pair), across = names[pair$across + 1], up = names[pair$up + 1])
    }))
  }
  dots <- if (view$points) {
    rows <- by_pair(function(pair) points_in_view(view$sides[c(pair$across, pair$up) + 1]))
    ggplot2::geom_point(data = rows, colour = "grey45", alpha = view$opacity, size = 0.7)
  }
  lines <- by_pair(function(pair) contour_paths(pair, share_labels(view)))
  ggplot2::ggplot(lines, columns(c(x = "x", y = "y"))) +
    dots +
    ggplot2::geom_path(columns(c(group = "path", colour = "mass")), ...) +
    ggplot2::scale_colour_manual("Mass enclosed", values = view$col) +
    if (length(names) == 2) {
      ggplot2::labs(x = object$data.name[1], y = object$data.name[2])
    } else {
      list(
        ggplot2::facet_grid(up ~ across, scales = "free", switch = "both"),
        ggplot2::labs(x = NULL, y = NULL), ggplot2::theme(strip.placement = "outside")
      )
    }
}

columns <- function(names) do.call(ggplot2::aes, lapply(names, as.name))

points_in_view <- function(sides) {
  is_seen <- function(side) side$points >= side$limits[1] & side$points <= side$limits[2]
  rows <- data.frame(x = sides[[1]]$points, y = sides[[2]]$points)
  rows[is_seen(sides[[1]]) & is_seen(sides[[2]]), ]
}

contour_paths <- function(pair, labels) {
  paths <- grDevices::contourLines(pair$x, pair$y, t(pair$heights), levels = pair$levels)
  do.call(rbind, Map(function(path, number) {
    mass <- factor(labels[match(path$level, pair$levels)], labels)
    data.frame(x = path$x, y = path$y, path = number, mass = mass)
  }, paths, seq_along(paths)))
}
