# Plots. Python decides what to show, in pyl1kde/_report/layouts.py, and R draws it.

#' Plot a Fit
#'
#' Draws the density, with limits and a scale under which the bulk can be seen. The axis label says
#' how much mass lies out of view. Atoms are dots on stems, against an axis from 0 to 1 on the
#' right. Groups are named with their sizes.
#'
#' @details
#' Discrete data have no curve, so their atoms use the left axis. In ridges and violins an atom has
#' its probability written beside it. A violin also shows the fit's quartiles and median.
#'
#' @param x a result of [l1kde()].
#' @param band `"pointwise"` or `"simultaneous"`, for a 95% band. A density's is as in
#'   [predict.l1kde()], and follows [set.seed()].
#' @param rug whether to mark the data along the axis.
#' @param legend `"auto"` for a place that covers nothing, a position such as `"topright"`, or
#'   `NULL` for none. It names at most 20 groups.
#' @param col,lty,lwd the style of the line, or of each group's. By default more than eight groups
#'   on one pair of axes differ in `lty` too.
#' @param ... arguments of [plot.default()], such as `xlim` and `main`, or of [lines()].
#' @param kind `"density"`, `"cdf"` or `"sf"`. The densities of groups can be drawn as an
#'   `"overlay"`, in a row each with `"ridge"` or `"violin"`, or in a panel each with `"facet"`.
#' @param log `TRUE` for a log axis, on which a density is that of `log10(x)`, so that areas stay
#'   true. `"x"`, `"y"`, `"xy"` and `""` only name the log axes, as in [plot.default()], and the
#'   height is still the density of `x`. With `TRUE` or `FALSE`, a tall spike gets a log axis of
#'   heights.
#' @param hist whether to add the data's histogram or, to a cdf or sf, their steps.
#' @param fill whether to shade under the curve. By default only ridges and violins are shaded.
#' @param scale.by.size whether each group's area is its share of the rows, or of the weight.
#' @param polar whether a periodic density goes round a circle. `lines` needs a plot that does not.
#' @return The fit, invisibly.
#' @examplesIf pyl1kde_available()
#' plot(l1kde(faithful$eruptions), band = "simultaneous")
#' plot(l1kde(rivers), log = TRUE, hist = TRUE)
#' plot(l1kde(Sepal.Length ~ Species, iris), kind = "cdf")
#' plot(l1kde(weight ~ feed, chickwts), kind = "ridge")
#'
#' hist(rivers, 40, freq = FALSE)
#' lines(l1kde(rivers), col = 2)
#' @order 1
#' @export
plot.l1kde <- function(x, band = NULL, rug = TRUE, col = 1, lty = 1, lwd = 1.5, ...,
                       kind = "density", log = FALSE, hist = FALSE, fill = FALSE, polar = TRUE) {
  options <- plot_options(kind, band, log, hist, fill, rug = as_flag(rug, "rug"))
  style <- list(col = col, lty = lty, lwd = lwd)
  plot_fits(list(x), x$data.name, NULL, options, log, style, NULL, polar, ...)
  invisible(x)
}

#' @rdname plot.l1kde
#' @export
plot.l1kde_groups <- function(x, band = NULL, legend = "auto",
                              col = grDevices::hcl.colors(length(x), "Dark 3"), lty = NULL,
                              lwd = 1.5, ..., kind = "overlay", log = FALSE, hist = FALSE,
                              fill = NULL, scale.by.size = FALSE, polar = TRUE) {
  if (is_joint(x[[1]])) {
    if (!is.null(band) || kind != "overlay" || hist) {
      refuse("value_error", "band, kind and hist are for fits of one variable; see l1_marginal()")
    }
    plot_joint_groups(x, legend, col, lty, lwd, ..., log = log)
    return(invisible(x))
  }
  scaled <- as_flag(scale.by.size, "scale.by.size")
  options <- plot_options(kind, band, log, hist, fill, scale_by_size = scaled)
  style <- list(col = col, lty = lty, lwd = lwd)
  plot_fits(x, attr(x, "data.name"), attr(x, "by"), options, log, style, legend, polar, ...)
  invisible(x)
}

#' @rdname plot.l1kde
#' @importFrom graphics lines
#' @export
lines.l1kde <- function(x, band = NULL, col = 1, ..., kind = "density", log = FALSE, hist = FALSE,
                        fill = FALSE) {
  if (as_flag(log, "log") && !graphics::par("xlog")) {
    refuse("value_error", "log = TRUE needs a plot with a log axis; draw that with log = TRUE too")
  }
  options <- plot_options(kind, band, log, hist, fill)
  xlim <- `attributes<-`(sort(graphics::grconvertX(0:1, "npc")), scale_of(x)$like)
  view <- lay_out(list(x), "", options, xlim, NULL, if (graphics::par("xlog")) "x" else "")
  draw_layer(view$layers[[1]], atom_axis(view), col = col, ...)
  invisible(x)
}

plot_options <- function(kind, band, log, hist, fill, ...) {
  if (!(isTRUE(log) || isFALSE(log) || is.null(log) || isTRUE(log %in% log_axes))) {
    refuse("value_error", 'log must be TRUE, FALSE, "x", "y", "xy" or ""')
  }
  list(
    kind = kind, band = as_band(band), log = isTRUE(log), hist = as_flag(hist, "hist"),
    fill = if (!is.null(fill)) as_flag(fill, "fill"), rng = if (is.null(band)) 0 else as_seed(NULL),
    ...
  )
}

log_axes <- c("", "x", "y", "xy", "yx")

lay_out <- function(fits, name, options, xlim, ylim, log, by = NULL, polar = FALSE) {
  view <- ask(
    "lay_out",
    states = lapply(unname(fits), state_of), name = axis_name(name, fits[[1]]),
    groups = names(fits), options = options, by = by, xlim = from_places(xlim, fits[[1]], "xlim"),
    ylim = ylim, log = if (is.character(log)) log, polar = as_flag(polar, "polar")
  )
  in_own_units(view, fits[[1]])
}

# These names start with a dot, so that a user's argument cannot match one by its first letters.
plot_fits <- function(.fits, .name, .by, .options, .log, .style, .legend, .polar, ...,
                      xlim = NULL, ylim = NULL, xlab = view$xlabel, ylab = view$ylabel) {
  view <- lay_out(.fits, .name, .options, xlim, ylim, .log, .by, .polar)
  if (is.null(.style$lty)) .style$lty <- 1 + vapply(view$layers, `[[`, 0, "dash")
  style <- lapply(.style, rep_len, length(.fits))
  if (!is.null(view$round)) return(plot_round(view, .fits[[1]], style, .legend, xlab, ylab, ...))
  if (.options$kind == "facet") return(plot_facets(view, style, xlab, ylab, ...))
  if (view$has_rows) return(plot_rows(view, style, xlab, if (missing(ylab)) .by else ylab, ...))

  key <- if (!is.null(.legend)) legend_for(view, style, .legend)
  if (!is.null(key) && is.null(ylim)) view <- stretched(view, key$stretch)
  plot_panel(view, style, seq_along(.fits), xlab = xlab, ylab = ylab, ...)
  add_caption(view)
  if (!is.null(key)) do.call(graphics::legend, key$arguments)
}

plot_panel <- function(view, style, chosen, ..., yaxp = view$ticks, xaxt = "s",
                       atom_label = view$atom_label) {
  graphics::plot.default(
    NA,
    xlim = view$xlim, ylim = view$ylim, log = view$log, xaxs = "i", yaxs = "i", yaxp = yaxp,
    xaxt = if (is.null(view$dates)) xaxt else "n", ...
  )
  if (!is.null(view$dates)) graphics::Axis(view$dates, side = 1, xaxt = xaxt)
  if (view$has_rows) graphics::abline(h = layer_bases(view), col = faded("black", 0.12))
  height <- atom_axis(view, atom_label)
  for (i in chosen) {
    data_col <- if (length(chosen) > 1 && !view$has_rows) style$col[i] else "grey35"
    draw_layer(
      view$layers[[i]], height,
      col = style$col[i], lty = style$lty[i], lwd = style$lwd[i], data_col = data_col
    )
  }
}

draw_layer <- function(layer, height, col, ..., data_col = "grey35") {
  # A log axis has no place for zero.
  lifted <- function(y) pmax(y, min(graphics::grconvertY(c(-1, 2), "npc")))
  for (area in layer$areas) {
    given <- !is.na(area$upper)
    for (run in split(which(given), cumsum(!given)[given])) {
      graphics::polygon(
        area$x[c(run, rev(run))], lifted(c(area$lower[run], area$upper[rev(run)])),
        col = faded(if (area$is_data) data_col else col, area$opacity),
        border = if (area$is_data) faded(data_col, 0.8) else NA, lwd = 0.7
      )
    }
  }
  graphics::lines(layer$x, lifted(layer$y), col = col, ...)
  if (length(layer$atoms)) {
    tops <- height(layer$masses)
    graphics::segments(layer$atoms, lifted(layer$base), y1 = tops, col = col, lwd = 1.5)
    graphics::points(layer$atoms, tops, pch = 19, col = col)
    # A note may reach into the margin, but only from an atom that is in view.
    across <- graphics::grconvertX(layer$atoms[seq_along(layer$notes)], to = "npc")
    for (i in which(across >= 0 & across <= 1)) {
      graphics::text(
        layer$atoms[i], tops[i], layer$notes[i], adj = c(-0.3, -0.2), cex = 0.8, xpd = TRUE
      )
    }
  }
  if (length(layer$marks)) {
    graphics::rug(layer$marks, 0.025, col = faded(col, layer$opacity), quiet = TRUE)
  }
  if (length(layer$quartiles)) {
    graphics::lines(layer$quartiles, rep(layer$base, 3), col = "grey15", lwd = 3, lend = 1)
    graphics::points(layer$quartiles[2], layer$base, pch = 21, col = "grey15", bg = "white")
  }
}

# Atoms have probabilities and not densities, so beside a curve they need their own axis.
# It fits in the usual margin, so that later additions to the plot land where they should.
atom_axis <- function(view, label = view$atom_label) {
  if (is.null(view$atom_label)) return(identity)
  height <- function(p) graphics::grconvertY(p / view$atom_ceiling, "npc")
  ticks <- 0:5 / 5
  graphics::axis(
    4, height(ticks), if (is.null(label)) FALSE else format(ticks),
    mgp = c(0, 0.1, 0), tcl = -0.2, cex.axis = 0.8
  )
  if (!is.null(label)) graphics::mtext(label, side = 4, line = 1, cex = small())
  height
}

add_caption <- function(view, ...) {
  if (nzchar(view$caption)) graphics::mtext(view$caption, line = 0.2, adj = 1, cex = small(), ...)
}

faded <- function(col, opacity) grDevices::adjustcolor(col, opacity)

small <- function() 0.8 * graphics::par("cex")
