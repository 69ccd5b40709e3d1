# The geoms: ggplot2's density and violin, with atoms, bands and quantiles added.

#' @rdname geom_l1kde
#' @format NULL
#' @usage NULL
#' @export
delayedAssign("GeomL1kde", if (has_ggplot2()) ggplot2::ggproto(
  "GeomL1kde", ggplot2::GeomDensity,
  optional_aes = c("probability", "discrete", "lower", "upper"),
  setup_data = function(self, data, params) {
    data <- ggplot2::flip_data(data, params$flipped_aes)
    data <- ggplot2::flip_data(fold_band(data), params$flipped_aes)
    data$has_curve <- !any(data[["discrete"]])
    ggplot2::ggproto_parent(ggplot2::GeomDensity, self)$setup_data(data, params)
  },
  draw_panel = function(self, data, panel_params, coord, lineend = "butt", linejoin = "round",
                        linemitre = 10, na.rm = FALSE, flipped_aes = FALSE,
                        outline.type = "upper", atom.labels = TRUE) {
    draw <- drawer(panel_params, coord, flipped_aes)
    data <- ggplot2::flip_data(data, flipped_aes)
    ranges <- ggplot2::flip_data(coord$backtransform_range(panel_params), flipped_aes)
    stems <- atom_stems(data, ranges$y)
    labels <- if (atom.labels) stem_labels(stems, ranges$x, flipped_aes)
    # A group of atoms alone has no curve to draw, unless others are stacked on it.
    curves <- data[data$has_curve & stats::ave(data$ymax != data$ymin, data$group, FUN = any), ]
    grid::grobTree(
      draw(ggplot2::GeomRibbon, band_ribbons(data), flipped_aes = flipped_aes),
      draw(
        ggplot2::GeomDensity, curves,
        lineend = lineend, linejoin = linejoin, linemitre = linemitre, na.rm = na.rm,
        flipped_aes = flipped_aes, outline.type = outline.type
      ),
      draw(ggplot2::GeomSegment, stems),
      draw(ggplot2::GeomPoint, dots(stems)),
      draw(ggplot2::GeomText, labels, check_overlap = TRUE)
    )
  }
))

#' @rdname geom_l1violin
#' @format NULL
#' @usage NULL
#' @export
delayedAssign("GeomL1violin", if (has_ggplot2()) ggplot2::ggproto(
  "GeomL1violin", ggplot2::GeomViolin,
  draw_group = function(self, data, panel_params, coord, flipped_aes = FALSE) {
    draw <- drawer(panel_params, coord, flipped_aes)
    data <- ggplot2::flip_data(data, flipped_aes)
    marks <- data[which(!is.na(data[["quantile"]])), ]
    atoms <- data[data$probability > 0, ]
    bars <- crossbars(atoms, atoms$probability)
    outline <- if (any(data$violinwidth > 0)) data[names(data) != "quantile"]
    grid::grobTree(
      draw(ggplot2::GeomViolin, outline, flipped_aes = flipped_aes),
      draw(ggplot2::GeomSegment, crossbars(marks, marks$violinwidth)),
      draw(ggplot2::GeomSegment, bars),
      draw(ggplot2::GeomPoint, dots(bars)),
      draw(ggplot2::GeomPoint, dots(crossbars(atoms, -atoms$probability)))
    )
  }
))

# A function that draws upright rows with one of ggplot2's geoms, and draws nothing for none.
drawer <- function(panel_params, coord, flipped) {
  function(geom, rows, ...) {
    if (!NROW(rows)) return(ggplot2::zeroGrob())
    geom$draw_panel(ggplot2::flip_data(rows, flipped), panel_params, coord, ...)
  }
}

# The inverse of unfold_band(). The scale of heights is trained on `lower` and `upper`.
fold_band <- function(data) {
  if (is.null(data[["part"]])) return(data)
  curve <- data[data$part == "curve", names(data) != "part"]
  curve$lower <- data$y[data$part == "lower"]
  curve$upper <- data$y[data$part == "upper"]
  curve
}

band_ribbons <- function(data) {
  if (all(is.na(data[["upper"]]))) return(NULL)
  is_given <- stats::ave(is.finite(data$upper) & data$upper != data$lower, data$group, FUN = any)
  restyled(
    data,
    ymin = data$lower, ymax = data$upper, alpha = 0.2, colour = NA,
    fill = ifelse(is.na(data$fill), data$colour, data$fill)
  )[is_given, ]
}

# A probability is no density, so beside a curve its stem takes that share of the panel's height.
atom_stems <- function(data, heights) {
  atoms <- data[which(data[["probability"]] > 0), ]
  if (!nrow(atoms)) return(NULL)
  # A mirrored layer's stems hang down.
  edge <- if (all(data$y <= 0) && any(data$y < 0)) min(heights) else max(heights)
  foot <- min(max(0, min(heights)), max(heights))
  on_axis <- !data$has_curve[1]
  restyled(
    atoms,
    xend = atoms$x, yend = if (on_axis) atoms$ymin else foot, alpha = NA,
    y = if (on_axis) atoms$y else foot + 0.95 * atoms$probability * (edge - foot),
    colour = ifelse(is.na(atoms$colour), atoms$fill, atoms$colour)
  )
}

dots <- function(stems) {
  if (!NROW(stems)) return(NULL)
  fill <- ifelse(is.na(stems$fill), stems$colour, stems$fill)
  restyled(stems, shape = 21, size = 2, stroke = 0.5, fill = fill)
}

stem_labels <- function(stems, limits, flipped) {
  stems <- stems[stems$has_curve & stems$probability >= 0.005, ]
  if (!NROW(stems)) return(NULL)
  near_end <- stems$x > max(limits) - 0.2 * abs(diff(limits))
  inward <- 0.5 + ifelse(near_end, 1, -1) * if (flipped) 1.2 else 0.8
  restyled(
    stems,
    label = sprintf("%.0f%%", 100 * stems$probability), size = 3, colour = "grey20", angle = 0,
    hjust = if (flipped) 0.5 else inward, vjust = if (flipped) inward else 0.5, family = "",
    fontface = 1, lineheight = 1
  )
}

# Lines across a violin, each over a share of its full width.
crossbars <- function(rows, shares) {
  if (!nrow(rows)) return(NULL)
  half <- shares * (rows$xmax - rows$xmin) / 2
  restyled(
    rows,
    x = rows$x - half, xend = rows$x + half, yend = rows$y, alpha = NA,
    colour = ifelse(is.na(rows$colour), rows$fill, rows$colour)
  )
}

restyled <- function(rows, ...) replace(rows, ...names(), list(...))
