# What plots of dates, durations and angles add to those in plot.R.

# Put a view in R's own coordinates for the data's class, so that abline() and the like agree.
in_own_units <- function(view, fit) {
  if (!is_timed(fit) || !is.null(view$round)) return(view)
  moved <- function(part) {
    for (name in intersect(names(part), c("x", "atoms", "marks", "quartiles", "xlim"))) {
      part[[name]] <- as.vector(unclass(as_places(part[[name]], fit, whole = FALSE)))
    }
    part
  }
  view$layers <- lapply(view$layers, function(layer) {
    replace(moved(layer), "areas", list(lapply(layer$areas, moved)))
  })
  if (is_dated(fit)) view$dates <- as_places(view$xlim, fit, whole = FALSE)
  moved(view)
}

axis_name <- function(name, fit) {
  units <- scale_of(fit)$like[["units"]]
  if (is.null(units)) name else sprintf("%s (%s)", name, units)
}

# Radians run anticlockwise from the right, and anything else as a compass or a clock does.
bearing <- function(view, fit) {
  about <- scale_of(fit)$like$circularp
  if (is.null(about)) {
    about <- if (view$round$in_radians) list(zero = 0) else list(zero = pi / 2, rotation = "clock")
  }
  sign <- if (identical(about$rotation, "clock")) -1 else 1
  function(angle, radius) complex(modulus = radius, argument = about$zero + sign * angle)
}

plot_round <- function(view, fit, style, legend, xlab, ylab, ...) {
  at <- bearing(view, fit)
  top <- view$ylim[2]
  limits <- c(-1.15, 1.15) * top
  graphics::plot.default(
    NA,
    xlim = limits, ylim = limits, asp = 1, axes = FALSE, xlab = xlab, ylab = ylab, ...
  )
  rings <- Filter(function(height) height > 0 && height < 0.9 * top, pretty(c(0, top), 3))
  for (height in c(rings, top)) graphics::lines(at(0:200 * pi / 100, height), col = "grey85")
  rim <- at(view$round$angles, top)
  graphics::segments(0, 0, Re(rim), Im(rim), col = "grey85")
  graphics::text(1.13 * rim, labels = view$round$labels, cex = 0.9, xpd = NA)
  if (length(rings)) {
    graphics::text(at(pi / 8, rings), labels = format(rings), cex = 0.7, col = "grey40")
  }
  for (i in seq_along(view$layers)) {
    layer <- view$layers[[i]]
    col <- style$col[i]
    for (area in layer$areas) {
      ends <- c(at(area$x, area$lower), rev(at(area$x, pmin(area$upper, top))))
      tint <- if (area$is_data && length(view$layers) == 1) "grey35" else col
      graphics::polygon(ends[!is.na(ends)], col = faded(tint, area$opacity), border = NA)
    }
    if (length(layer$x)) {
      graphics::lines(at(layer$x, layer$y), col = col, lty = style$lty[i], lwd = style$lwd[i])
    }
    if (length(layer$marks)) {
      marks <- at(layer$marks, top)
      graphics::segments(
        Re(marks), Im(marks), 0.96 * Re(marks), 0.96 * Im(marks), col = faded(col, layer$opacity)
      )
    }
    if (length(layer$atoms)) {
      tips <- at(layer$atoms, layer$masses)
      graphics::segments(0, 0, Re(tips), Im(tips), col = col, lwd = 1.5)
      graphics::points(tips, pch = 19, col = col)
      graphics::text(tips[seq_along(layer$notes)], labels = layer$notes, pos = 3, cex = 0.8)
    }
  }
  add_caption(view)
  if (is.null(legend)) return()
  do.call(graphics::legend, c(lapply(style, `[`, seq_along(view$legend$labels)), list(
    x = if (identical(legend, "auto")) "topleft" else legend, legend = view$legend$labels,
    title = view$legend$title, bty = "n", cex = 0.8, xpd = NA
  )))
}
