test_that("in a new Rscript, the bandwidth serves density, ks and ggplot2", {
  skip_if_not_installed("ks")
  skip_if_not_installed("ggplot2")
  found <- in_new_r(function(x) {
    pdf(NULL)
    h <- bw.yatracos(x)
    plot <- ggplot2::ggplot(data.frame(x), ggplot2::aes(x)) + ggplot2::geom_density(bw = h)
    list(
      h = h, base = density(x, bw = bw.yatracos(x)), ks = ks::kde(x, h = h, binned = FALSE),
      ggplot2 = ggplot2::layer_data(plot)
    )
  }, precip)
  expect_identical(found$base$bw, bw.yatracos(precip))
  expect_null(attributes(found$h))
  fit <- l1kde(precip, bw = found$h)
  expect_equal(found$base$y, dl1kde(found$base$x, fit), tolerance = 5e-3)
  expect_equal(found$ggplot2$y, dl1kde(found$ggplot2$x, fit), tolerance = 5e-3)
  expect_lt(max(abs(found$ks$estimate - dl1kde(found$ks$eval.points, fit))), 1e-4 * max(fit$y))
})

test_that("a fit is a density", {
  fit <- l1kde(skewed)
  expect_s3_class(fit, c("l1kde", "density"), exact = TRUE)
  expect_true(all(names(density(skewed)) %in% names(fit)))
  expect_output(getS3method("print", "density")(fit), "Data: skewed \\(300 obs")
  expect_output(print(fit), "l1kde(skewed)", fixed = TRUE)
  expect_named(quantile(fit, c(0.025, 0.5)), c("2.5%", "50%"))
  expect_identical(nobs(logLik(fit)), 300L)
  expect_equal(update(fit, adjust = 2)$bw, 2 * fit$bw)
})

test_that("passing a fit's choices back gives the same curve", {
  fit <- l1kde(skewed)
  expect_same(l1kde(skewed, bw = fit$bw, transform = fit$transform, degree = fit$degree)$y, fit$y)
})

test_that("discrete data are all atoms", {
  fit <- l1kde(rep(0:2, c(50, 30, 20)))
  expect_equal(fit$atoms, data.frame(value = 0:2, probability = c(0.5, 0.3, 0.2)))
  expect_setequal(seeded(1, rl1kde(100, fit)), 0:2)
  expect_output(print(fit), "Atoms: 3, with 100.0% of the mass")
  expect_match(summary(fit)$notes, "discrete", all = FALSE)
  expect_identical(nrow(l1_modes(fit)), 0L)
})

test_that("a formula takes data, subset and weights as lm does", {
  fit <- l1kde(~ log(Ozone), airquality, Month > 5, weights = Wind, bw = 0.3)
  rows <- na.omit(airquality[airquality$Month > 5, c("Ozone", "Wind")])
  expect_identical(fit$y, l1kde(log(rows$Ozone), weights = rows$Wind, bw = 0.3)$y)
  expect_identical(predict(fit, data.frame(Ozone = c(20, NA))), dl1kde(log(c(20, NA)), fit))
  expect_error(predict(fit, data.frame(Wind = 1)), "newdata must have")
  expect_identical(l1kde(mpg ~ 1, mtcars)$y, l1kde(mtcars$mpg)$y)
  expect_error(l1kde(~1, mtcars), "must name a variable")
})

test_that("a term that depends on the data is not computed afresh for new data", {
  fit <- l1kde(scale(mpg) ~ am, mtcars)[["1"]]
  expect_equal(predict(fit, mtcars[1:3, ]), predict(fit)[1:3])
})

test_that("groups are fitted one by one, in the order of their levels", {
  data <- transform(iris, Species = factor(Species, rev(levels(Species))), w = 1:150)
  data$Sepal.Length[1] <- NA
  fits <- l1kde(Sepal.Length ~ Species, data, weights = w)
  expect_named(fits, levels(data$Species))
  alone <- l1kde(data$Sepal.Length[2:50], weights = 2:50)
  expect_same(fits$setosa$y, alone$y)
  expect_equal(logLik(fits$setosa), logLik(alone))
  expect_match(summary(fits)$text, "149 (1 missing dropped)", fixed = TRUE, all = FALSE)
  expect_output(print(fits), "virginica +50")
  expect_identical(levels(as.data.frame(fits)$group), names(fits))
  expect_identical(l1_test(fits, permutations = 9)$second, c("versicolor", "setosa", "setosa"))
  expect_named(l1kde(mpg ~ am + vs, mtcars), c("0, 0", "0, 1", "1, 0", "1, 1"))
  expect_error(dl1kde(1, fits), "one group of a fit")
})

test_that("a hostile name stays text", {
  for (name in c("<b>a_b&c,=1", "stop('run')", "100%s {x} \\ \"", "None")) {
    data <- structure(data.frame(skewed, c(name, "b")), names = c(name, "g"))
    fit <- l1kde(data[1], bw = 1)
    expect_output(print(fit), name, fixed = TRUE)
    expect_match(summary(fit)$text, name, fixed = TRUE, all = FALSE)
    expect_identical(predict(fit, data), predict(fit))
    fits <- l1kde(eval(call("~", as.name(name), quote(g))), data, bw = 1)
    expect_setequal(names(fits), c(name, "b"))
    expect_identical(attr(fits, "data.name"), name)
  }
})

test_that("a name in any encoding arrives whole", {
  name <- iconv("gr\u00f6\u00dfe", "UTF-8", "latin1")
  fits <- l1kde(x ~ g, data.frame(x = skewed, g = c(name, "\u65e5")), bw = 1)
  expect_setequal(names(fits), c(name, "\u65e5"))
  expect_match(summary(fits)$text, "gr\u00f6\u00dfe", all = FALSE)
})

test_that("bad arguments are named", {
  expect_error(l1kde(skewed, n = 512), "unused argument: n")
  expect_error(l1kde(~mpg, mtcars, from = 0), "unused argument: from")
  expect_error(l1kde(skewed, bounds = c(0, NA)), "bounds must be c(lower, upper)", fixed = TRUE)
  expect_error(l1kde(skewed, bounds = c(1, Inf)), "x has \\d+ value.* outside bounds")
  expect_error(l1kde(skewed, weights = 1:2), "weights must have 300 values")
  expect_error(l1kde(skewed, transform = log), "transform must be a map")
  expect_error(l1kde(skewed, seed = -1), "seed must be")
  expect_error(bw.yatracos(faithful), "x must be one column")
  expect_error(dl1kde(1, density(skewed)), "fit must be")
  fit <- l1kde(skewed)
  expect_error(ql1kde(2, fit), "p must lie between 0 and 1")
  expect_error(predict(fit, 1, band = "wide"), "band must be one of")
  expect_error(predict(fit, 1, band = "pointwise", level = 95), "level must")
  expect_error(l1_test(fit), "y must be")
})

test_that("nothing in R's default packages is masked", {
  theirs <- lapply(c("base", "stats", "graphics", "grDevices", "utils"), getNamespaceExports)
  expect_length(intersect(getNamespaceExports("pyl1kde"), unlist(theirs)), 0)
})

test_that("x is even and y keeps the mass, as in any density", {
  wide <- seeded(1, list(rlnorm(1000, 0, 2.5), rcauchy(2000), c(rnorm(500), 1e6), inflated))
  for (x in c(list(rivers, precip), wide)) {
    fit <- l1kde(x)
    step <- diff(fit$x)
    expect_equal(max(step), min(step))
    expect_equal(sum(fit$y) * step[1] + sum(fit$atoms$probability), 1, tolerance = 0.006)
    expect_lt(step[1], IQR(x) / 10)
  }
  fit <- l1kde(precip)
  expect_equal(fit$y, dl1kde(fit$x, fit), tolerance = 1e-3)
})

test_that("as.data.frame spans the bulk and holds the atoms", {
  fit <- l1kde(c(rep(0, 100), seeded(1, rlnorm(300, 0, 2.5))))
  curve <- as.data.frame(fit)
  expect_lte(max(curve$x), max(fit$state$data$values))
  expect_gt(pl1kde(max(curve$x), fit), 0.99)
  expect_identical(curve$density, dl1kde(curve$x, fit))
  expect_equal(unlist(curve[curve$probability > 0, -2]), c(x = 0, probability = 0.25))
  expect_equal(as.data.frame(l1kde(rep(0:1, 20)))$probability, c(0.5, 0.5))
})

test_that("the bandwidth is one that the grids of density, ks and ggplot2 can draw", {
  skip_if_not_installed("ks")
  skip_if_not_installed("ggplot2")
  z <- seeded(1, rlnorm(1000, 0, 2.5))
  h <- bw.yatracos(z)
  area <- function(x, y) sum(y) * diff(x)[1]
  expect_equal(with(density(z, bw = h), area(x, y)), 1, tolerance = 0.02)
  expect_equal(with(ks::kde(z, h = h), area(eval.points, estimate)), 1, tolerance = 0.02)
  expect_identical(bw.yatracos(z, gridsize = Inf), l1kde(z, transform = NULL)$bw)
  expect_error(bw.yatracos(z, gridsize = 0), "gridsize must be")

  curve <- ggplot2::layer_data(
    ggplot2::ggplot(data.frame(z), ggplot2::aes(z)) + ggplot2::geom_density(bw = h) +
      ggplot2::expand_limits(x = range(z) + c(-3, 3) * h)
  )
  expect_equal(area(curve$x, curve$y), 1, tolerance = 0.02)

  pair <- cbind(z, rev(z))
  joint <- ks::kde(pair, H = Hyatracos(pair))
  cell <- prod(vapply(joint$eval.points, function(x) diff(x)[1], 0))
  expect_equal(sum(joint$estimate) * cell, 1, tolerance = 0.02)
})

test_that("rows are scored by the mass of an atom, and sum to the log likelihood", {
  fit <- l1kde(inflated, weights = rep(1:2, 200))
  expect_equal(sum(l1_loglikeobs(fit)), c(logLik(fit)))
  expect_equal(l1_loglikeobs(fit, c(a = 0)), c(a = log(0.25)))
  expect_equal(l1_pmf(c(0, 1, NA), fit), c(0.25, 0, NA))
  joint <- l1kde(faithful)
  expect_equal(sum(l1_loglikeobs(joint, faithful[2:1])), c(logLik(joint)))
})

test_that("predict never skips a formula", {
  new <- data.frame(mpg = 20)
  group <- l1kde(log(mpg) ~ am, mtcars)[["1"]]
  for (fit in list(group, l1_marginal(l1kde(~ wt + log(mpg), mtcars), 2))) {
    expect_identical(predict(fit, new), dl1kde(log(20), fit))
    file <- tempfile()
    write_l1kde(fit, file)
    expect_error(predict(read_l1kde(file), new), "must have the column(s) log(mpg)", fixed = TRUE)
  }
  halved <- l1kde(mpg / 2 ~ 1, mtcars)
  expect_identical(predict(halved, new), dl1kde(10, halved))
  expect_identical(predict(l1kde(mtcars$mpg), new), dl1kde(20, l1kde(mtcars$mpg)))
})

test_that("a formula keeps the caller's names, and puts no missing value in a group", {
  fit <- local({
    log <- log10
    l1kde(~ log(mpg), mtcars)
  })
  expect_identical(predict(fit, data.frame(mpg = 20)), dl1kde(log10(20), fit))
  fits <- l1kde(Wind ~ I(Ozone > 30), airquality)
  expect_identical(fits[[1]]$n + fits[[2]]$n, sum(!is.na(airquality$Ozone)))
  expect_error(l1kde(mpg ~ am | vs, mtcars), "join terms with +", fixed = TRUE)
})

test_that("absurd work is refused", {
  fit <- l1kde(skewed)
  expect_error(predict(fit, 1, band = "pointwise", resamples = 1e8), "resamples must be at most")
  expect_error(l1_test(fit, fit, permutations = 1e9), "permutations must be at most")
})

test_that("fits in pieces and through a mixture are read, replayed and saved", {
  set.seed(1)
  samples <- list(
    pieces = c(runif(1500, 0, 0.5), runif(500, 0.5, 2)),
    mixture = c(rnorm(2250), rnorm(750, 1.5, 0.3))
  )
  for (word in names(samples)) {
    x <- samples[[word]]
    fit <- l1kde(x)
    expect_match(paste(summary(fit)$text, collapse = " "), word)
    again <- l1kde(x, bw = fit$bw, transform = fit$transform, degree = fit$degree)
    expect_equal(dl1kde(x, again), dl1kde(x, fit))
    file <- tempfile()
    write_l1kde(fit, file)
    expect_equal(pl1kde(x, read_l1kde(file)), pl1kde(x, fit))
    expect_equal(sum(fit$y) * diff(fit$x)[1], 1, tolerance = 0.01)
    expect_true(all(predict(fit, c(0.2, 1), band = "pointwise")$se > 0))
  }
})
