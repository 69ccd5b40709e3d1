# Draws the R half of each picture. gallery.py passes a folder that holds the cases and their rows.

library(ggplot2)
library(pyl1kde)
library(survival)

# As a plain drawing, the bars leave alone the range over which the curves are computed.
shading <- function(bars, case) {
  panel <- grid::viewport(xscale = c(case$left, case$right), yscale = c(case$bottom, case$top))
  annotation_custom(grid::grobTree(grid::rectGrob(
    bars$low, 0, bars$high - bars$low, bars$height,
    just = c(0, 0), default.units = "native", gp = grid::gpar(fill = "grey87", col = NA), vp = panel
  )))
}

setwd(commandArgs(TRUE))
theme_set(theme_classic(9) + theme(
  legend.position = "inside", legend.position.inside = c(1, 1), legend.justification = c(1, 1),
  legend.key.size = unit(9, "pt"), legend.background = element_blank()
))
cases <- read.csv("cases.csv")
for (case in split(cases, cases$name)) {
  d <- read.csv(paste0(case$name, ".csv"))
  bars <- read.csv(paste0(case$name, "-bars.csv"))
  png(paste0(case$name, ".png"), 880, 250, res = 100)
  for (side in 1:2) {
    plot <- eval(str2lang(c(case$usual_r, case$ours_r)[side]))
    if (nrow(bars)) plot$layers <- c(shading(bars, case), plot$layers)
    plot <- plot +
      coord_cartesian(c(case$left, case$right), c(case$bottom, case$top), expand = FALSE) +
      labs(x = case$label, y = case$height, title = c("R: ggplot2", "R: pyl1kde")[side]) +
      theme(plot.margin = margin(5, 25, 5, 10))
    print(plot, vp = grid::viewport(x = side / 2 - 0.25, width = 0.5))
  }
  dev.off()
}
