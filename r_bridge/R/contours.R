# Plots of joint fits. Python decides what to show, in pyl1kde/_report/joint_view.py.

#' @rdname l1kde_joint
#' @export
plot.l1kde_joint <- function(x, levels = c(0.25, 0.5, 0.75, 0.95), points = TRUE,
                             legend = "topleft", col = NULL, xlab = x$data.name[1],
                             ylab = x$data.name[2], main = NULL, log = "", ...) {
  if (nzchar(log) && length(x$bw) > 2) refuse("value_error", "log is for a plot of two variables")
  levels <- as_numbers(levels, "levels")
  view <- ask("lay_out_joint", state = state_of(x), levels = levels, log = log)
  count <- length(view$shares)
  if (is.null(col)) col <- grDevices::hcl.colors(count + 1)
  view$col <- rep_len(col, count)
  view$points <- as_flag(points, "points")
  if (length(view$sides) == 2) {
    draw_pair(view$pairs[[1]], view, xlab = xlab, ylab = ylab, main = main, log = log, ...)
    if (!is.null(legend)) contour_legend(view, legend)
  } else {
    draw_pairs(view, x$data.name, main, !is.null(legend), ...)
  }
  invisible(x)
}

draw_pair <- function(pair, view, xlim = across$limits, ylim = up$limits, ...) {
  across <- view$sides[[pair$across + 1]]
  up <- view$sides[[pair$up + 1]]
  graphics::plot.default(NA, xlim = xlim, ylim = ylim, xaxs = "i", yaxs = "i", ...)
  if (view$points) {
    grey <- faded("grey45", view$opacity)
    graphics::points(across$points, up$points, pch = 16, cex = 0.5, col = grey)
  }
  graphics::contour(
    pair$x, pair$y, t(pair$heights),
    levels = pair$levels, col = view$col, lwd = 1.5, drawlabels = FALSE, add = TRUE
  )
}

# Each pair's contours go below the diagonal, and each marginal on it.
draw_pairs <- function(view, names, main, legend, ...) {
  d <- length(names)
  before <- graphics::par("mfrow", "cex", "mar", "oma")
  on.exit(graphics::par(before))
  graphics::par(mfrow = c(d, d), mar = rep(0.3, 4), oma = c(4, 4, if (is.null(main)) 1 else 3, 1))
  graphics::plot.new()
  label <- function(side, text) {
    graphics::axis(side)
    graphics::mtext(text, side, line = 2.5, cex = graphics::par("cex"))
  }
  for (pair in view$pairs) {
    graphics::par(mfg = c(pair$up, pair$across) + 1)
    draw_pair(pair, view, axes = FALSE, frame.plot = TRUE, ann = FALSE, ...)
    if (pair$up == d - 1) label(1, names[pair$across + 1])
    if (pair$across == 0) label(2, names[pair$up + 1])
  }
  for (i in seq_len(d)) {
    side <- view$sides[[i]]
    graphics::par(mfg = c(i, i))
    graphics::plot.default(
      side$x, side$y,
      type = "l", xlim = side$limits, ylim = range(0, 1.05 * side$y), xaxs = "i", yaxs = "i",
      axes = FALSE, frame.plot = TRUE, ann = FALSE
    )
    if (i == 1) graphics::mtext("Density", 2, line = 2.5, cex = graphics::par("cex"))
  }
  label(1, names[d])
  graphics::par(mfg = c(1, d))
  graphics::plot.new()
  if (legend) contour_legend(view, "topright")
  graphics::title(main, outer = TRUE)
}

contour_legend <- function(view, position) {
  graphics::legend(
    position,
    legend = paste0(100 * view$shares, "%"), title = "Mass enclosed", col = view$col, lwd = 1.5,
    bty = "n", inset = 0.02, xpd = NA
  )
}
