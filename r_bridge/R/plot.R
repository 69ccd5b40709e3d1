# Plots. Python decides what to show, in pyl1kde/_report/view.py, and R draws it.

#' Plot a Fit
#'
#' Draws the density, with limits and a scale under which the bulk can be seen. The axis label says
#' how much mass lies out of view. Atoms are dots on stems, against an axis from 0 to 1 on the
#' right.
#'
#' @details
#' On a log axis the height is still the density of the variable, not of its logarithm. Discrete
#' data have no curve, so their atoms use the left axis.
#'
#' @param x a result of [l1kde()].
#' @param band `"pointwise"` or `"simultaneous"`, for a 95% band as in [predict.l1kde()]. It follows
#'   [set.seed()].
#' @param rug whether to mark the data along the axis.
#' @param legend the legend's position, or `NULL` for none.
#' @param col,lty,lwd the style of the line, or of each group's.
#' @param ... arguments of [plot.default()], such as `xlim` and `log`, or of [lines()].
#' @return The fit, invisibly.
#' @examples
#' plot(l1kde(faithful$eruptions), band = "simultaneous")
#' plot(l1kde(Sepal.Length ~ Species, iris))
#'
#' hist(rivers, 40, freq = FALSE)
#' lines(l1kde(rivers), col = 2)
#' @order 1
#' @export
plot.l1kde <- function(x, band = NULL, rug = TRUE, col = 1, lty = 1, lwd = 1.5, ...) {
  style <- list(col = col, lty = lty, lwd = lwd)
  layer <- plot_fits(list(x), x$data.name, band, style, ...)[[1]]
  if (as_flag(rug, "rug") && length(layer$marks)) {
    graphics::rug(layer$marks, 0.025, col = faded(col, layer$opacity), quiet = TRUE)
  }
  invisible(x)
}

#' @rdname plot.l1kde
#' @export
plot.l1kde_groups <- function(x, band = NULL, legend = "topright",
                              col = grDevices::hcl.colors(length(x), "Dark 3"), lty = 1,
                              lwd = 1.5, ...) {
  style <- list(col = col, lty = lty, lwd = lwd)
  plot_fits(x, attr(x, "data.name"), band, style, ...)
  if (!is.null(legend)) {
    graphics::legend(
      legend,
      legend = names(x), title = attr(x, "by"), col = col, lty = lty, lwd = lwd, bty = "n",
      inset = 0.02
    )
  }
  invisible(x)
}

#' @rdname plot.l1kde
#' @importFrom graphics lines
#' @export
lines.l1kde <- function(x, band = NULL, col = 1, ...) {
  log <- if (graphics::par("xlog")) "x" else ""
  view <- lay_out(list(x), "", sort(graphics::grconvertX(0:1, "npc")), log, band)
  draw_curve(view$layers[[1]], col = col, ...)
  draw_atoms(view$layers[[1]], atom_axis(view), col)
  invisible(x)
}

lay_out <- function(fits, name, xlim, log, band) {
  ask(
    "lay_out",
    states = lapply(unname(fits), state_of), name = name, xlim = xlim, log = log,
    band = as_band(band), rng = if (!is.null(band)) as_seed(NULL)
  )
}

plot_fits <- function(fits, name, band, style, xlim = NULL, ylim = view$ylim, xlab = view$xlabel,
                      ylab = view$ylabel, log = NULL, ...) {
  view <- lay_out(fits, name, xlim, log, band)
  graphics::plot.default(
    NA,
    xlim = view$xlim, ylim = ylim, xlab = xlab, ylab = ylab, log = view$log,
    xaxs = "i", yaxs = "i", ...
  )
  height <- atom_axis(view)
  for (i in seq_along(fits)) {
    own <- lapply(style, function(values) rep_len(values, length(fits))[i])
    draw_curve(view$layers[[i]], col = own$col, lty = own$lty, lwd = own$lwd)
    draw_atoms(view$layers[[i]], height, own$col)
  }
  if (!is.null(view$caption)) graphics::mtext(view$caption, line = 0.2, adj = 1, cex = small())
  view$layers
}

draw_curve <- function(layer, col, ...) {
  # A log axis has no place for zero.
  lifted <- function(y) pmax(y, graphics::grconvertY(-1, "npc"))
  given <- !is.na(layer$upper)
  for (run in split(which(given), cumsum(!given)[given])) {
    graphics::polygon(
      layer$x[c(run, rev(run))], lifted(c(layer$lower[run], layer$upper[rev(run)])),
      col = faded(col, 0.2), border = NA
    )
  }
  graphics::lines(layer$x, lifted(layer$y), col = col, ...)
}

draw_atoms <- function(layer, height, col) {
  graphics::lines(layer$atoms, height(layer$masses), type = "h", col = col, lwd = 1.5)
  graphics::points(layer$atoms, height(layer$masses), pch = 19, col = col)
}

# Atoms have probabilities and not densities, so beside a curve they need their own axis.
# It fits in the usual margin, so that later additions to the plot land where they should.
atom_axis <- function(view) {
  if (is.null(view$atom_label)) return(identity)
  height <- function(p) graphics::grconvertY(p / view$atom_ceiling, "npc")
  ticks <- 0:5 / 5
  graphics::axis(4, height(ticks), format(ticks), mgp = c(0, 0.1, 0), tcl = -0.2, cex.axis = 0.8)
  graphics::mtext(view$atom_label, side = 4, line = 1, cex = small())
  height
}

faded <- function(col, opacity) grDevices::adjustcolor(col, opacity)

small <- function() 0.8 * graphics::par("cex")
