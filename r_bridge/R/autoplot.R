# A fit that has already been made, as a ggplot.

#' Plot a Fit with ggplot2
#'
#' Draws a fit as [geom_l1kde()] would, without fitting again. A joint fit gives contours, with a
#' panel for each pair of variables, and a colour for each of any groups.
#'
#' @param object a result of [l1kde()].
#' @param band,level,n,from,to as for [as.data.frame.l1kde()].
#' @param levels,points as for [plot.l1kde_joint()].
#' @param ... fixed aesthetics of the lines. For groups, also the arguments above.
#' @return A ggplot. The data of groups have each grouping variable, for facets.
#' @examplesIf pyl1kde_available() && requireNamespace("ggplot2", quietly = TRUE)
#' library(ggplot2)
#' autoplot(l1kde(rivers)) + theme_minimal()
#' @order 1
#' @exportS3Method ggplot2::autoplot
autoplot.l1kde <- function(object, band = NULL, level = 0.95, n = NULL, from = NULL, to = NULL,
                           ...) {
  rows <- as.data.frame(object, n = n, from = from, to = to, band = band, level = level)
  if (!is_dated(object)) rows$x <- as.vector(unclass(rows$x))
  has_curve <- any(rows$density > 0) || !any(rows$probability > 0)
  if (!has_curve) rows$density <- rows$probability
  shown <- c(x = "x", y = "density", probability = "probability")
  if (!is.null(band)) shown <- c(shown, lower = "lwr", upper = "upr")
  if (is_grouped(object)) shown <- c(shown, colour = "group")
  unit <- if (is_timed(object)) paste(" per", if (is_dated(object)) "day" else "second")
  labels <- list(
    x = axis_name(variable_name(object), object),
    y = if (has_curve) paste0("Density", unit) else "Probability",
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
autoplot.l1kde_groups <- function(object, ...) {
  if (is_joint(object[[1]])) autoplot.l1kde_joint(object, ...) else autoplot.l1kde(object, ...)
}

#' @rdname autoplot.l1kde
#' @exportS3Method ggplot2::autoplot
autoplot.l1kde_joint <- function(object, levels = NULL, points = TRUE, ...) {
  grouped <- is_grouped(object)
  if (is.null(levels)) levels <- if (grouped) c(0.5, 0.95) else c(0.25, 0.5, 0.75, 0.95)
  views <- lapply(members_of(object), joint_view, levels, "", NULL, points)
  names <- members_of(object)[[1]]$data.name
  # Groups take a colour each where a single fit has the fixed `tint`.
  layer <- function(geom, rows_of, tint, mapping = character(), ...) {
    frames <- lapply(views, by_pair, rows_of, factor(names, names))
    rows <- if (grouped) stack_groups(object, frames) else frames[[1]]
    if (!nrow(rows)) return(NULL)
    if (grouped) {
      rows$path <- paste(rows$group, rows[["path"]])
      mapping[names(tint)] <- "group"
    }
    fixed <- c(list(...), tint[!names(tint) %in% names(mapping)])
    mapping <- columns(c(x = "x", y = "y", mapping[!names(mapping) %in% names(fixed)]))
    do.call(geom, c(list(mapping, rows), fixed[!duplicated(names(fixed))]))
  }
  ggplot2::ggplot() +
    layer(
      ggplot2::geom_point, points_in_view, c(colour = "grey45"),
      alpha = views[[1]]$opacity, size = 0.7
    ) +
    layer(
      ggplot2::geom_polygon, violin_paths, c(fill = "steelblue"), c(group = "path"),
      alpha = 0.4
    ) +
    layer(ggplot2::geom_point, disc_rows, c(colour = "steelblue"), c(size = "mass")) +
    layer(
      ggplot2::geom_path, contour_paths, c(colour = NA), c(group = "path", colour = "mass"), ...
    ) +
    ggplot2::scale_size_area("Probability") +
    (if (grouped) {
      enclosed <- paste("Contours enclose", toString(share_labels(views[[1]])))
      list(
        ggplot2::scale_colour_discrete(attr(object, "by")), ggplot2::guides(fill = "none"),
        ggplot2::labs(caption = enclosed)
      )
    } else {
      ggplot2::scale_colour_manual("Mass enclosed", values = views[[1]]$col)
    }) +
    if (length(names) == 2) {
      ggplot2::labs(x = names[1], y = names[2])
    } else {
      list(
        ggplot2::facet_grid(up ~ across, scales = "free", switch = "both"),
        ggplot2::labs(x = NULL, y = NULL), ggplot2::theme(strip.placement = "outside")
      )
    }
}

columns <- function(names) do.call(ggplot2::aes, lapply(names, as.name))

# The rows of one layer in every panel.
by_pair <- function(view, rows_of, names) {
  panels <- data.frame(
    across = names[1 + vapply(view$pairs, `[[`, 0, "across")],
    up = names[1 + vapply(view$pairs, `[[`, 0, "up")]
  )
  stack_rows(panels, lapply(view$pairs, rows_of, view))
}

points_in_view <- function(pair, view) {
  sides <- view$sides[c(pair$across, pair$up) + 1]
  is_seen <- function(side) side$points >= side$limits[1] & side$points <= side$limits[2]
  rows <- data.frame(x = sides[[1]]$points, y = sides[[2]]$points)
  rows[view$points & is_seen(sides[[1]]) & is_seen(sides[[2]]), ]
}

disc_rows <- function(pair, view) list2DF(pair$discs)

violin_paths <- function(pair, view) path_rows(pair$violins)

contour_paths <- function(pair, view) {
  paths <- if (length(pair$levels)) {
    grDevices::contourLines(pair$x, pair$y, t(pair$heights), levels = pair$levels)
  }
  rows <- path_rows(paths)
  places <- match(vapply(paths, `[[`, 0, "level"), pair$levels)[rows$path]
  cbind(rows, mass = factor(places, seq_along(view$shares), share_labels(view)))
}

path_rows <- function(paths) {
  along <- function(axis) lapply(paths, `[[`, axis)
  data.frame(
    x = as.double(unlist(along("x"))), y = as.double(unlist(along("y"))),
    path = rep(seq_along(paths), lengths(along("x")))
  )
}
