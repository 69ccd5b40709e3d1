# Times faceted plots of diamonds, with 35 curves each, and writes one row of CSV for each round.

library(ggplot2)
library(pyl1kde)

seconds <- function(plot) {
  gc()
  sum(system.time(print(plot))[c("user.self", "sys.self")])
}

mass_error <- function(plot) {
  curves <- split(layer_data(plot), ~ PANEL + group, drop = TRUE)
  stopifnot(length(curves) == 35)
  mass <- function(curve) {
    heights <- curve$density
    sum(diff(curve$x) * (heights[-1] + heights[-length(heights)]) / 2, curve$probability)
  }
  max(abs(vapply(curves, mass, 0) - 1))
}

pdf(NULL)
cat("column,ours,theirs,mass_error\n")
for (column in c("price", "carat", "depth")) {
  base <- ggplot(diamonds, aes(.data[[column]], colour = color)) + facet_wrap(~cut)
  plots <- list(base + geom_l1kde(), base + geom_density(bw = "SJ"))
  error <- mass_error(plots[[1]])
  # The first round warms the session up, and is left out.
  times <- replicate(4, vapply(plots, seconds, 0))[, -1]
  cat(sprintf("%s,%f,%f,%f\n", column, times[1, ], times[2, ], error), sep = "")
}
