# What plots of groups add to those in plot.R: a legend, rows and facets.

layer_labels <- function(view) vapply(view$layers, `[[`, "", "label")

layer_bases <- function(view) vapply(view$layers, `[[`, 0, "base")

# The arguments of legend(), and the factor by which the range of heights must grow to clear it.
legend_for <- function(view, style, position) {
  labels <- view$legend$labels
  title <- view$legend$title
  style <- lapply(style, `[`, seq_along(labels))
  cex <- if (length(labels) > 6) 0.8 else 1
  arguments <- c(list(legend = labels, title = title, bty = "n", inset = 0.02, cex = cex), style)
  if (!identical(position, "auto")) {
    return(list(arguments = c(list(position), arguments), stretch = 1))
  }

  # The panel does not exist yet, so the legend is measured in inches, as legend() will set it.
  columns <- seq_len(min(view$most_columns, length(labels)))
  letter <- cex * graphics::par("cex") * graphics::par("cin")
  inches <- function(text) max(graphics::strwidth(text, "inches", cex = cex))
  width <- pmax(columns * (inches(labels) + 4 * letter[1]), inches(title)) + letter[1]
  height <- (ceiling(length(labels) / columns) + 2) * letter[2]
  panel <- graphics::par("pin")
  place <- ask(
    "place_legend",
    envelope = view$envelope, sizes = cbind(width / panel[1], height / panel[2])
  )
  arguments <- c(list(place$position, ncol = place$columns), arguments)
  list(arguments = arguments, stretch = place$stretch)
}

stretched <- function(view, factor) {
  ends <- view$ylim
  is_log <- grepl("y", view$log)
  view$ylim[2] <- if (is_log) ends[1] * (ends[2] / ends[1])^factor else ends[2] * factor
  # The room above a probability of 1 gets no ticks.
  if (!view$is_density && !is_log && view$ylim[2] > 1) view$ticks <- c(0, 1, 5)
  view$atom_ceiling <- view$atom_ceiling * factor
  view
}

plot_rows <- function(view, style, xlab, ylab, ..., yaxt = "s") {
  labels <- layer_labels(view)
  line <- graphics::par("csi") * graphics::par("mex")
  # The labels shrink until each has a row's height, and together under half of the figure's width.
  widest <- max(graphics::strwidth(labels, "inches"))
  row <- graphics::par("pin")[2] / diff(view$ylim)
  cex <- min(0.9, row / line, 0.4 * graphics::par("fin")[1] / widest)
  left <- cex * widest / line + 1.3
  old <- graphics::par(mar = replace(graphics::par("mar"), 2, left + 1.5))
  on.exit(graphics::par(old))
  plot_panel(view, style, seq_along(labels), xlab = xlab, ylab = "", yaxt = "n", ...)
  graphics::axis(2, layer_bases(view), labels, las = 1, cex.axis = cex, gap.axis = -1, yaxt = yaxt)
  graphics::title(ylab = ylab, line = left + 0.2)
  add_caption(view)
}

plot_facets <- function(view, style, xlab, ylab, ..., main = NULL) {
  has_atoms <- !is.null(view$atom_label)
  old <- graphics::par("mfrow", "cex", "mex", "mar", "oma", "mgp")
  on.exit(graphics::par(old))
  graphics::par(mfrow = view$grid)
  graphics::par(
    mar = c(2, 2, 1.8, 0.6), mgp = c(2, 0.6, 0),
    oma = c(2, 2, 1.2 * nzchar(view$caption) + 2 * !is.null(main), 2.5 * has_atoms)
  )
  labels <- layer_labels(view)
  for (i in seq_along(labels)) {
    is_last <- i %% view$grid[2] == 0 || i == length(labels)
    plot_panel(view, style, i, xlab = "", ylab = "", ..., atom_label = if (is_last) "")
    room <- graphics::par("pin")[1] / graphics::strwidth(labels[i], "inches")
    graphics::mtext(labels[i], line = 0.3, cex = graphics::par("cex") * min(1, room))
  }
  graphics::mtext(xlab, side = 1, line = 0.5, outer = TRUE, cex = 0.9)
  graphics::mtext(ylab, side = 2, line = 0.5, outer = TRUE, cex = 0.9)
  if (has_atoms) graphics::mtext(view$atom_label, side = 4, line = 1, outer = TRUE, cex = 0.9)
  graphics::title(main, outer = TRUE, line = 0.5 + 1.2 * nzchar(view$caption))
  add_caption(view, outer = TRUE)
}
