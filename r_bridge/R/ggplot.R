# Layers for ggplot2.

#' Densities in ggplot2
#'
#' Draws [l1kde()]'s estimate where you would use [ggplot2::geom_density()]. Each group gets its own
#' map and bandwidth, and the groups in a panel share one reading of the data.
#'
#' @details
#' The curves span the data, and their own tails until next to no mass is left. The points
#' crowd where the mass does, and each height is the mean density around its point, so a curve
#' keeps its area however narrow a peak is. A panel's groups share their points, and can be stacked.
#'
#' An atom is a dot on a stem, labelled with its probability, and the stem takes that share of the
#' panel's height. The curve holds the rest of the mass. A group of one value is an atom. If a layer
#' has only atoms, `density` is their probability, and the axis shows it.
#'
#' With a transformed scale, such as `scale_x_log10()`, the estimate is of the transformed values.
#' `bounds` and `atoms` are still given in the data's units. The aesthetic `weight` gives importance
#' weights, and `freq` the counts of a table.
#'
#' On a scale of dates or times, a density is per day or per second, as `geom_density`'s is.
#'
#' For ridgelines, pass `stat = "l1kde"` to `ggridges::geom_density_ridges()`. That geom draws no
#' atoms, so add `stat_l1atoms()`, which marks each with a point whose size shows its probability.
#'
#' @section Computed variables:
#' For [ggplot2::after_stat()]:
#'
#' - `density`, and `probability`, which is positive only at an atom.
#' - `count`, `wdensity`: the density times the number of rows `n`, and times their `total` weight.
#' - `scaled`, `ndensity`: the density over its maximum.
#' - `lwr`, `upr`: the limits of the density's band, if there is one.
#'
#' @param mapping,data,geom,position,na.rm,orientation,show.legend,inherit.aes as for
#'   [ggplot2::geom_density()].
#' @param ... fixed aesthetics, and these options of [l1kde()]: `bw`, `adjust`, `kernel`, `bounds`,
#'   `transform`, `degree`, `atoms`, `seed` and, but for violins, a number as `period`.
#'   `atom.labels = FALSE` leaves the atoms unlabelled.
#' @param band,level `"pointwise"` or `"simultaneous"` for a band, and its coverage, as in
#'   [predict.l1kde()]. The resampling follows the option `seed`. Bands cannot be stacked.
#' @param n the number of points on each curve, beside the atoms.
#' @param trim whether to cut each curve at the ends of its own data, which loses its tails' mass.
#' @return A layer.
#' @seealso [geom_l1violin()], [autoplot.l1kde()]
#' @examplesIf pyl1kde_available() && requireNamespace("ggplot2", quietly = TRUE)
#' library(ggplot2)
#' ggplot(mpg, aes(hwy, colour = drv)) + geom_l1kde(band = "pointwise")
#' ggplot(mpg, aes(hwy, after_stat(count), fill = drv)) + geom_l1kde(position = "stack")
#' @order 1
#' @export
geom_l1kde <- function(mapping = NULL, data = NULL, position = "identity", ..., band = NULL,
                       level = 0.95, n = 512, trim = FALSE, na.rm = FALSE, orientation = NA,
                       show.legend = NA, inherit.aes = TRUE) {
  stat_l1kde(
    mapping, data, GeomL1kde, position, ...,
    band = band, level = level, n = n, trim = trim, na.rm = na.rm, orientation = orientation,
    show.legend = show.legend, inherit.aes = inherit.aes
  )
}

#' @rdname geom_l1kde
#' @export
stat_l1kde <- function(mapping = NULL, data = NULL, geom = GeomL1kde, position = "identity", ...,
                       band = NULL, level = 0.95, n = 512, trim = FALSE, na.rm = FALSE,
                       orientation = NA, show.legend = NA, inherit.aes = TRUE) {
  layer <- new_layer(
    StatL1kde, geom, mapping, data, position, show.legend, inherit.aes,
    list(
      band = as_band(band), level = level, n = n, trim = trim, na.rm = na.rm,
      orientation = orientation, ...
    )
  )
  if (!is.null(band) && inherits(layer$position, "PositionStack")) {
    refuse("value_error", 'band cannot be stacked; use position = "identity"')
  }
  layer$stat_params$band_as_rows <- inherits(layer$geom, "GeomL1kde")
  layer
}

#' @rdname geom_l1kde
#' @export
stat_l1atoms <- function(mapping = NULL, data = NULL, geom = "point", position = "identity", ...,
                         na.rm = FALSE, orientation = NA, show.legend = NA, inherit.aes = TRUE) {
  new_layer(
    StatL1atoms, geom, mapping, data, position, show.legend, inherit.aes,
    list(na.rm = na.rm, orientation = orientation, ...)
  )
}

#' Violins in ggplot2
#'
#' Draws [l1kde()]'s estimate where you would use [ggplot2::geom_violin()]. An atom is a crossbar
#' with a dot at each end, which takes its probability's share of the full width.
#'
#' @inheritParams geom_l1kde
#' @param mapping,data,position,na.rm,orientation,show.legend,inherit.aes as for
#'   [ggplot2::geom_violin()].
#' @param ... fixed aesthetics, `width`, and the options of [l1kde()] that [geom_l1kde()] takes.
#' @param scale `"area"` makes each violin's area follow its curve's mass, and `"count"` its number
#'   of rows. `"width"` makes all equally wide.
#' @param quantiles probabilities, at whose quantiles in the fitted distribution to draw lines.
#' @return A layer, with the computed variables of [geom_l1kde()].
#' @examplesIf pyl1kde_available() && requireNamespace("ggplot2", quietly = TRUE)
#' library(ggplot2)
#' ggplot(mpg, aes(drv, hwy)) + geom_l1violin(quantiles = 0.5)
#' @order 1
#' @export
geom_l1violin <- function(mapping = NULL, data = NULL, position = "dodge", ..., scale = "area",
                          quantiles = NULL, n = 512, trim = FALSE, na.rm = FALSE, orientation = NA,
                          show.legend = NA, inherit.aes = TRUE) {
  new_layer(
    StatL1violin, GeomL1violin, mapping, data, position, show.legend, inherit.aes,
    list(
      scale = as_choice(scale, "scale", c("area", "count", "width")), quantiles = quantiles, n = n,
      trim = trim, na.rm = na.rm, orientation = orientation, ...
    )
  )
}

new_layer <- function(stat, geom, mapping, data, position, show.legend, inherit.aes, params) {
  ggplot2::layer(
    geom, stat, data, mapping, position, params,
    inherit.aes = inherit.aes, show.legend = show.legend
  )
}
