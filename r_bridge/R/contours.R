# Plots of joint fits. Python decides what to show, in pyl1kde/_report/joint_view.py.

#' @rdname l1kde_joint
#' @export
plot.l1kde_joint <- function(x, levels = c(0.25, 0.5, 0.75, 0.95), points = !add,
                             legend = if (!add) "topleft", col = NULL, xlab = x$data.name[1],
                             ylab = x$data.name[2], main = NULL, log = "", add = FALSE, ...) {
  if (nzchar(log) && length(x$bw) > 2) refuse("value_error", "log is for a plot of two variables")
  if (as_flag(add, "add")) {
    check_two_variables(x, "add = TRUE")
    log <- paste(c("x", "y")[unlist(graphics::par("xlog", "ylog"))], collapse = "")
  }
  view <- joint_view(x, levels, log, col, points)
  if (length(view$sides) > 2) {
    draw_pairs(view, x$data.name, main, !is.null(legend), ...)
    return(invisible(x))
  }
  if (add) {
    draw_contours(view$pairs[[1]], view, ...)
  } else {
    draw_pair(view$pairs[[1]], view, xlab = xlab, ylab = ylab, main = main, log = log, ...)
  }
  if (!is.null(legend)) contour_legend(view, legend)
  invisible(x)
}

plot_joint_groups <- function(x, legend, col, lty, lwd, ..., log, levels = c(0.5, 0.95),
                              points = TRUE, xlim = limits(1), ylim = limits(2),
                              xlab = x[[1]]$data.name[1], ylab = x[[1]]$data.name[2]) {
  check_two_variables(x[[1]], "a plot of groups")
  log <- if (isTRUE(log)) "xy" else if (is.character(log)) log else ""
  if (is.null(lty)) lty <- 1
  style <- lapply(list(col = col, lty = lty, lwd = lwd), rep_len, length(x))
  views <- Map(function(fit, col) joint_view(fit, levels, log, col, points), x, style$col)
  limits <- function(axis) range(sapply(views, function(view) view$sides[[axis]]$limits))
  graphics::plot.default(
    NA,
    xlim = xlim, ylim = ylim, xlab = xlab, ylab = ylab, log = log, xaxs = "i", yaxs = "i", ...
  )
  for (i in seq_along(x)) {
    own <- lapply(style, `[`, i)
    draw_contours(views[[i]]$pairs[[1]], views[[i]], own$lwd, lty = own$lty, tint = own$col)
  }
  if (is.null(legend)) return()
  labels <- sprintf("%s (n = %s)", names(x), vapply(x, function(fit) format_size(fit$n), ""))
  do.call(graphics::legend, c(style, list(
    x = if (identical(legend, "auto")) emptiest_corner(views) else legend, legend = labels,
    bty = "n", inset = 0.02, title = attr(x, "by")
  )))
  add_caption(list(caption = paste("Contours enclose", toString(share_labels(views[[1]])))))
}

emptiest_corner <- function(views) {
  along <- function(axis) unlist(lapply(views, function(view) view$sides[[axis]]$points))
  x <- graphics::grconvertX(along(1), to = "npc")
  y <- graphics::grconvertY(along(2), to = "npc")
  crowds <- crossprod(cbind(x < 0.4, x > 0.6), cbind(y > 0.7, y < 0.3))
  c("topleft", "topright", "bottomleft", "bottomright")[which.min(crowds)]
}

#' @rdname l1kde_joint
#' @importFrom graphics contour
#' @export
contour.l1kde_joint <- function(x, levels = c(0.25, 0.5, 0.75, 0.95), col = 1, add = FALSE,
                                drawlabels = TRUE, ...) {
  check_two_variables(x, "contour")
  plot.l1kde_joint(x, levels, FALSE, NULL, col, add = add, drawlabels = drawlabels, ...)
}

#' @rdname l1kde_joint
#' @importFrom graphics image
#' @export
image.l1kde_joint <- function(x, n = 151, xlim = NULL, ylim = NULL,
                              col = grDevices::hcl.colors(64, "YlOrRd", rev = TRUE),
                              xlab = x$data.name[1], ylab = x$data.name[2], ...) {
  grid <- surface(x, "image", n, xlim, ylim)
  graphics::image(grid, col = col, xlab = xlab, ylab = ylab, ...)
  invisible(x)
}

#' @rdname l1kde_joint
#' @importFrom graphics persp
#' @export
persp.l1kde_joint <- function(x, n = 51, xlim = NULL, ylim = NULL, col = "lightblue",
                              xlab = x$data.name[1], ylab = x$data.name[2], zlab = "Density",
                              theta = -30, phi = 30, ...) {
  invisible(graphics::persp(
    surface(x, "persp", n, xlim, ylim),
    col = col, xlab = xlab, ylab = ylab, zlab = zlab, theta = theta, phi = phi, ...
  ))
}

surface <- function(fit, what, n, xlim, ylim) {
  check_two_variables(fit, what)
  limits <- function(given, name) if (is.null(given)) c(NA, NA) else as_interval(given, name)
  ends <- cbind(limits(xlim, "xlim"), limits(ylim, "ylim"))
  grid <- joint_grid(fit, n, as.double(ends[1, ]), as.double(ends[2, ]), FALSE)
  list(x = grid$axes[[1]], y = grid$axes[[2]], z = matrix(grid$density, length(grid$axes[[1]])))
}

check_two_variables <- function(fit, what) {
  if (length(fit$bw) > 2) {
    refuse("value_error", what, " needs two variables; got ", length(fit$bw), ". Fit a pair alone")
  }
}

joint_view <- function(fit, levels, log, col, points) {
  levels <- as_numbers(levels, "levels")
  view <- ask("lay_out_joint", state = state_of(fit), levels = levels, log = log)
  count <- length(view$shares)
  view$col <- rep_len(if (is.null(col)) grDevices::hcl.colors(count + 1) else col, count)
  view$points <- as_flag(points, "points")
  view
}

share_labels <- function(view) paste0(100 * view$shares, "%")

draw_pair <- function(pair, view, xlim = view$sides[[pair$across + 1]]$limits,
                      ylim = view$sides[[pair$up + 1]]$limits, lty = 1, lwd = 1.5,
                      drawlabels = FALSE, ...) {
  graphics::plot.default(NA, xlim = xlim, ylim = ylim, xaxs = "i", yaxs = "i", ...)
  draw_contours(pair, view, lty = lty, lwd = lwd, drawlabels = drawlabels)
}

# A group's `tint` is for its points and atoms.
draw_contours <- function(pair, view, lwd = 1.5, drawlabels = FALSE, ..., tint = NULL) {
  atom_col <- c(tint, "steelblue")[1]
  if (view$points) {
    graphics::points(
      view$sides[[pair$across + 1]]$points, view$sides[[pair$up + 1]]$points,
      pch = 16, cex = 0.5, col = faded(c(tint, "grey45")[1], view$opacity)
    )
  }
  for (outline in pair$violins) {
    graphics::polygon(outline$x, outline$y, col = faded(atom_col, 0.4), border = NA)
  }
  discs <- pair$discs
  graphics::points(discs$x, discs$y, pch = 16, cex = 5 * sqrt(discs$mass), col = atom_col)
  if (!length(pair$levels)) return()
  graphics::contour(
    pair$x, pair$y, t(pair$heights),
    levels = pair$levels, labels = share_labels(view), col = view$col, lwd = lwd,
    drawlabels = drawlabels, add = TRUE, ...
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
      type = "l", xlim = side$limits, ylim = range(0, if (length(side$y)) 1.05 * side$y else 1),
      xaxs = "i", yaxs = "i",
      axes = FALSE, frame.plot = TRUE, ann = FALSE
    )
    if (length(side$atoms)) {
      tops <- side$masses * graphics::par("usr")[4]
      graphics::segments(side$atoms, 0, side$atoms, tops, lwd = 2)
    }
    if (i == 1) graphics::mtext("Density", 2, line = 2.5, cex = graphics::par("cex"))
  }
  label(1, names[d])
  graphics::par(mfg = c(1, d))
  graphics::plot.new()
  if (legend) contour_legend(view, "topright")
  graphics::title(main, outer = TRUE)
}

contour_legend <- function(view, position) {
  if (!length(unlist(lapply(view$pairs, `[[`, "levels")))) return()
  graphics::legend(
    position,
    legend = share_labels(view), title = "Mass enclosed", col = view$col, lwd = 1.5,
    bty = "n", inset = 0.02, xpd = NA
  )
}
