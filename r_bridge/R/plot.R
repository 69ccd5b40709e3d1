# Plots. Python decides what to show, in pyl1kde/presentation/view.py, and R draws it.

plot.l1kde <- function(x, band = NULL, rug = TRUE, col = 1, lty = 1, lwd = 1.5, ...) {
  style <- list(col = col, lty = lty, lwd = lwd)
  layer <- plot_fits(list(x), x$data.name, band, style, ...)[[1]]
  if (as_flag(rug, "rug") && length(layer$marks)) {
    graphics::rug(layer$marks, 0.025, col = faded(col, layer$opacity), quiet = TRUE)
  }
  invisible(x)
}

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

lines.l1kde <- function(x, band = NULL, col = 1, ...) {
  limits <- sort(graphics::grconvertX(0:1, "npc"))
  draw_curve(lay_out(list(x), "", limits, band)$layers[[1]], col = col, ...)
  if (x$bw == 0) draw_atoms(x$atoms, identity, col)
  invisible(x)
}

lay_out <- function(fits, name, xlim, band) {
  ask(
    "lay_out",
    states = lapply(unname(fits), state_of), name = name, xlim = xlim, band = as_band(band),
    rng = if (!is.null(band)) as_seed(NULL)
  )
}

plot_fits <- function(fits, name, band, style, xlim = NULL, ylim = view$ylim, xlab = view$xlabel,
                      ylab = view$ylabel, log = if (view$log) "y" else "", ...) {
  view <- lay_out(fits, name, xlim, band)
  if (is.null(xlim)) xlim <- view$xlim else view$xlabel <- name
  if (missing(ylim) && grepl("y", log) && ylim[1] == 0) ylim[1] <- ylim[2] / 1e4
  if (!grepl("y", log)) view$ylabel <- sub(" (log scale)", "", view$ylabel, fixed = TRUE)
  smooth <- any(vapply(fits, `[[`, 0, "bw") > 0)
  two_axes <- smooth && view$atom_ceiling > 0
  graphics::plot.default(
    NA,
    xlim = xlim, ylim = ylim, xlab = xlab, ylab = ylab, log = log, xaxs = "i", yaxs = "i", ...
  )
  height <- if (two_axes) atom_axis(view) else identity
  for (i in seq_along(fits)) {
    own <- lapply(style, function(values) rep_len(values, length(fits))[i])
    draw_curve(view$layers[[i]], col = own$col, lty = own$lty, lwd = own$lwd)
    draw_atoms(fits[[i]]$atoms, height, own$col)
  }
  if (smooth && !is.null(band)) graphics::mtext(view$caption, line = 0.2, adj = 1, cex = small())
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

draw_atoms <- function(atoms, height, col) {
  graphics::lines(atoms$value, height(atoms$probability), type = "h", col = col, lwd = 1.5)
  graphics::points(atoms$value, height(atoms$probability), pch = 19, col = col)
}

# Atoms have probabilities and not densities, so beside a curve they need their own axis.
# It fits in the usual margin, so that later additions to the plot land where they should.
atom_axis <- function(view) {
  height <- function(p) graphics::grconvertY(p / view$atom_ceiling, "npc")
  ticks <- pretty(c(0, view$atom_ceiling))
  graphics::axis(4, height(ticks), format(ticks), mgp = c(0, 0.1, 0), tcl = -0.2, cex.axis = 0.8)
  graphics::mtext(view$atom_label, side = 4, line = 1, cex = small())
  height
}

faded <- function(col, opacity) grDevices::adjustcolor(col, opacity)

small <- function() 0.8 * graphics::par("cex")
