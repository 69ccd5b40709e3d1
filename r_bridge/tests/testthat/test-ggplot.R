skip_if_not_installed("ggplot2")
library(ggplot2)

area <- function(x, y) sum(diff(x) * (y[-1] + y[-length(y)]) / 2)

masses <- function(rows, along = "x") {
  curves <- split(rows, list(rows$PANEL, rows$group), drop = TRUE)
  unname(vapply(curves, function(one) area(one[[along]], one$density) + sum(one$probability), 0))
}

expect_mass_1 <- function(rows, ...) expect_lt(max(abs(masses(rows, ...) - 1)), 0.005)

# The text on the page, once the plot has been drawn without complaint.
page_of <- function(plot) expect_silent(drawn(print(plot)))$page

two <- data.frame(x = c(inflated, 2 * skewed), g = rep(c("a", "b"), c(400, 300)), w = 1:7)

test_that("each curve is the group's fit, with its weights and options", {
  rows <- layer_data(ggplot(two, aes(x, colour = g, weight = w)) + geom_l1kde(adjust = 1.5))
  fits <- l1kde(x ~ g, two, weights = w, adjust = 1.5)
  for (i in 1:2) {
    own <- rows[rows$group == i & rows$x > 0, ]
    expect_equal(own$y, dl1kde(own$x, fits[[i]]), tolerance = 2e-3)
    expect_equal(own$count, own$density * fits[[i]]$n)
    expect_equal(own$wdensity, own$density * sum(two$w[two$g == names(fits)[i]]))
    expect_equal(max(own$scaled), 1)
  }
  expect_equal(rows$probability[rows$x == 0], c(l1_pmf(0, fits$a), 0))
})

test_that("a curve keeps its mass in every facet, however narrow or long it is", {
  samples <- seeded(1, list(
    rlnorm(300, 0, 2.5), rcauchy(300), c(rnorm(299), 1e6), rnorm(300, 5, 1e-4), runif(300), 1:2
  ))
  data <- data.frame(x = unlist(samples), g = factor(rep(seq_along(samples), lengths(samples))))
  expect_mass_1(layer_data(ggplot(data, aes(x, colour = g)) + geom_l1kde()))
  expect_mass_1(layer_data(ggplot(data, aes(x)) + geom_l1kde() + facet_wrap(~g, scales = "free")))
})

test_that("on a transformed scale the estimate is of the transformed values", {
  base <- ggplot(data.frame(x = pmin(skewed, 5)), aes(x))
  rows <- layer_data(base + geom_l1kde(bounds = c(0, 5), atoms = 5, bw = 0.2) + scale_x_log10())
  fit <- l1kde(log10(pmin(skewed, 5)), bounds = c(-Inf, log10(5)), atoms = log10(5), bw = 0.2)
  expect_equal(rows$y, dl1kde(rows$x, fit), tolerance = 2e-3)
  expect_equal(rows$x[rows$probability > 0], log10(5))
  reversed <- layer_data(base + geom_l1kde(bounds = c(0, 5), bw = 0.5) + scale_x_reverse())
  expect_equal(range(reversed$x), c(-5, 0), tolerance = 1e-3)
})

test_that("a curve stays within the user's limits, or its own data if trimmed", {
  base <- ggplot(faithful, aes(waiting))
  rows <- expect_silent(layer_data(base + geom_l1kde(bw = 5) + xlim(42, NA)))
  expect_true(min(rows$x) == 42 && max(rows$x) > 100)
  expect_equal(range(layer_data(base + geom_l1kde(trim = TRUE))$x), range(faithful$waiting))
  expect_identical(nrow(layer_data(base + stat_l1kde(geom = "line", n = 77))), 77L)
})

test_that("a flipped layer is the same layer", {
  upright <- layer_data(ggplot(two, aes(x, colour = g)) + geom_l1kde(band = "pointwise"))
  plot <- ggplot(two, aes(y = x, colour = g)) + geom_l1kde(band = "pointwise")
  columns <- c("x", "y", "upper", "probability")
  expect_equal(flip_data(layer_data(plot), TRUE)[columns], upright[columns])
  expect_match(page_of(plot), "(25%)", fixed = TRUE)
})

test_that("stacked counts add up to the rows", {
  plot <- ggplot(iris, aes(Petal.Length, after_stat(count), fill = Species))
  top <- subset(layer_data(plot + geom_l1kde(position = "stack")), group == 1)
  expect_equal(area(top$x, top$ymax), 150, tolerance = 0.002)
  page_of(plot + geom_l1kde(position = "fill"))
  expect_error(geom_l1kde(position = "stack", band = "pointwise"), "cannot be stacked")
})

test_that("a band is the fit's, and follows the curve through after_stat and the scale", {
  base <- ggplot(data.frame(skewed), aes(skewed))
  rows <- layer_data(base + geom_l1kde(band = "pointwise", level = 0.8))
  band <- predict(l1kde(skewed), rows$x, band = "pointwise", level = 0.8, seed = 0)
  expect_equal(rows[c("lower", "upper")], band[c("lwr", "upr")], ignore_attr = TRUE)
  layer <- geom_l1kde(aes(y = after_stat(count)), band = "pointwise", level = 0.8)
  expect_equal(layer_data(base + layer + scale_y_sqrt())$upper, sqrt(300 * band$upr))
  expect_match(page_of(base + geom_l1kde(band = "simultaneous")), "\nh f\n")
})

test_that("tiny, constant and weightless groups leave the plot standing", {
  data <- data.frame(x = c(skewed, 1, 2, 2, 3, 4), g = rep(letters[1:4], c(300, 1, 2, 2)))
  plot <- ggplot(data, aes(x, colour = g)) + geom_l1kde(band = "pointwise")
  expect_mass_1(layer_data(plot))
  expect_match(page_of(plot + facet_wrap(~g)), "(100%)", fixed = TRUE)
  page_of(ggplot(data, aes(g, x)) + geom_l1violin(quantiles = 0.5))
  page_of(ggplot(data[302:303, ], aes(x)) + geom_l1kde())
  plot <- ggplot(data, aes(x, colour = g, weight = 1 * (g != "d"))) + geom_l1kde()
  expect_warning(rows <- layer_data(plot), "no weight", class = "pyl1kde_group_warning")
  expect_setequal(rows$group, 1:3)
})

test_that("a facet need not hold every atom that is named", {
  rows <- layer_data(ggplot(two, aes(x)) + geom_l1kde(atoms = 0) + facet_wrap(~g))
  expect_equal(c(tapply(rows$probability, rows$PANEL, sum)), c(`1` = 0.25, `2` = 0))
})

test_that("discrete data show their probabilities on the axis", {
  x <- rep(0:2, c(50, 30, 20))
  for (plot in list(ggplot(data.frame(x), aes(x)) + geom_l1kde(), autoplot(l1kde(x)))) {
    expect_equal(layer_data(plot)$y, c(0.5, 0.3, 0.2))
    expect_false(grepl("%)", page_of(plot), fixed = TRUE))
  }
})

test_that("violins have their fits' shapes and quantiles, either way up", {
  plot <- ggplot(two, aes(g, x)) + geom_l1violin(quantiles = 0.5)
  rows <- layer_data(plot)
  expect_mass_1(rows, "y")
  expect_equal(rows$violinwidth, rows$density / max(rows$density))
  expect_equal(rows$y[!is.na(rows$quantile)], unname(median(l1kde(x ~ g, two))))
  sideways <- ggplot(two, aes(x, g)) + geom_l1violin(quantiles = 0.5, scale = "width")
  expect_equal(layer_data(sideways)$x, rows$y)
  expect_equal(layer_data(sideways)$violinwidth, rows$scaled)
  for (each in list(plot, sideways)) page_of(each)
  dodged <- layer_data(ggplot(ToothGrowth, aes(factor(dose), len, fill = supp)) + geom_l1violin())
  expect_equal(sort(unique(as.double(dodged$x))), rep(1:3, each = 2) + c(-0.225, 0.225))
})

test_that("the stat serves ridgelines, whose atoms have a layer of their own", {
  skip_if_not_installed("ggridges")
  plot <- ggplot(two, aes(x, g)) + ggridges::geom_density_ridges(stat = "l1kde") + stat_l1atoms()
  rows <- layer_data(plot)
  expect_mass_1(rows)
  expect_identical(rows$height, rows$density)
  atoms <- layer_data(plot, 2)
  expect_equal(c(atoms$x, as.double(atoms$y), atoms$probability), c(0, 1, 0.25))
  page_of(plot)
})

test_that("autoplot draws each kind of fit, and names stay text", {
  fits <- l1kde(`a$b` ~ g, cbind(two, `a$b` = two$x))
  page <- page_of(autoplot(fits, band = "pointwise") + facet_wrap(~g))
  for (text in c("a$b", "(25%)", "true density")) expect_match(page, text, fixed = TRUE)
  expect_equal(layer_data(autoplot(fits$b))$y, as.data.frame(fits$b)$density)
  joint <- l1kde(faithful)
  path <- layer_data(autoplot(joint, levels = 0.5, points = FALSE))
  heights <- dl1kde(cbind(path$x, path$y), joint)
  expect_equal(heights, rep(l1_hdr(joint, 0.5), nrow(path)), tolerance = 0.01)
  expect_match(page_of(autoplot(l1kde(trees))), "Volume")
})
