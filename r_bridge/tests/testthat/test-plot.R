test_that("a far outlier does not squash the bulk, unless asked to", {
  fit <- l1kde(c(seeded(1, rnorm(300)), 1e6))
  expect_lt(drawn(plot(fit))$usr[2], 10)
  expect_equal(drawn(plot(fit, xlim = c(-1, 50), ylim = c(0, 2)))$usr, c(-1, 50, 0, 2))
})

test_that("a spike gets a log axis, unless asked not to", {
  fit <- l1kde(seeded(1, c(rnorm(250, 0, 0.001), rnorm(250, 10))))
  expect_true(expect_silent(drawn(plot(fit, band = "pointwise")))$ylog)
  expect_false(grepl("log scale", drawn(plot(fit, log = ""))$page))
})

test_that("atoms get their own axis beside a curve", {
  expect_match(drawn(plot(l1kde(inflated)))$page, "Probability of an atom")
  expect_false(grepl("Probability", drawn(plot(l1kde(skewed)))$page))
  expect_match(drawn(plot(l1kde(rep(0:1, 20))))$page, "(Probability)", fixed = TRUE)
})

test_that("bands are shaded and explained, and groups are named", {
  fits <- l1kde(Sepal.Length ~ Species, iris)
  page <- drawn(plot(fits, band = "simultaneous"))$page
  for (text in c(names(fits), "Species", "Sepal.Length", "true curve", "\nh f\n")) {
    expect_match(page, text, fixed = TRUE)
  }
  expect_false(grepl("\nh f\n", drawn(plot(fits))$page))
})

test_that("lines adds the curve to a plot", {
  segments <- function(code) lengths(gregexpr(" l\n", drawn(code)$page))
  expect_gt(segments(list(hist(skewed), lines(l1kde(skewed)))), segments(hist(skewed)) + 300)
})

test_that("a log axis shows the positive values", {
  for (x in list(skewed, inflated, seeded(1, rexp(300)), rep(0:2, 20))) {
    limits <- 10^expect_silent(drawn(plot(l1kde(x), log = "xy")))$usr
    expect_true(limits[1] > 1e-5 && limits[1] < 1 && limits[2] > 2 && limits[2] < 100)
  }
  expect_silent(drawn(list(plot(l1kde(skewed), log = "x"), lines(l1kde(inflated)))))
  expect_true(expect_silent(drawn(plot(l1kde(cbind(skewed, rev(skewed))), log = "xy")))$ylog)
  expect_error(drawn(plot(l1kde(-skewed), log = "x")), "needs positive values")
})

test_that("atoms are drawn against an axis up to 1, also by lines", {
  page <- drawn(list(plot(l1kde(skewed)), lines(l1kde(c(1, skewed), atoms = 1))))$page
  expect_match(page, "Probability of an atom")
  expect_match(page, "(1.0)", fixed = TRUE)
})

test_that("log = TRUE gives the density of the logarithm, and log = 'x' that of x", {
  fit <- l1kde(1000 * skewed)
  of_log <- drawn(plot(fit, log = TRUE, hist = TRUE, fill = TRUE))
  expect_match(of_log$page, "Density of log10")
  expect_true(of_log$usr[4] > 0.8 && of_log$usr[4] < 2)
  expect_lt(drawn(plot(fit, log = "x"))$usr[4], 0.01)
  expect_silent(drawn(list(plot(fit, log = TRUE), lines(fit, log = TRUE, fill = TRUE))))
  expect_error(drawn(list(plot(fit), lines(fit, log = TRUE))), "needs a plot with a log axis")
})

test_that("a cdf and an sf have atoms as steps, on one axis", {
  for (kind in c("cdf", "sf")) {
    plot <- expect_silent(drawn(plot(l1kde(inflated), kind = kind, hist = TRUE, band = "point")))
    expect_equal(plot$usr[3:4], c(0, 1.06))
    expect_false(grepl("of an atom", plot$page))
  }
})

twelve <- l1kde(x ~ g, data.frame(x = seeded(1, rnorm(960, 11:22)), g = month.abb), bw = 0.4)

test_that("every kind names twelve groups with their sizes, and leaves par() as it was", {
  for (kind in c("overlay", "ridge", "violin", "facet", "cdf", "sf")) {
    page <- expect_silent(drawn({
      before <- graphics::par("mar", "mfrow", "oma", "cex", "mgp")
      plot(twelve, kind = kind, hist = TRUE, log = TRUE, scale.by.size = TRUE, main = "Months")
      expect_equal(graphics::par(names(before)), before)
    }))$page
    for (text in c(paste(month.abb, "\\(n = 80\\)"), "Months")) {
      expect_match(page, text, fixed = TRUE)
    }
  }
})

test_that("the legend covers no curve", {
  box <- NULL
  real <- graphics::legend
  local_mocked_bindings(legend = function(...) box <<- real(...)$rect, .package = "graphics")
  for (kind in c("overlay", "cdf", "sf")) {
    drawn(plot(twelve, kind = kind))
    x <- seq(box$left, box$left + box$w, length.out = 200)
    y <- sapply(twelve, function(fit) {
      switch(kind, overlay = dl1kde(x, fit), cdf = pl1kde(x, fit), sf = 1 - pl1kde(x, fit))
    })
    expect_false(any(y > box$top - box$h & y < box$top))
  }
})

test_that("wrong options are refused", {
  fit <- l1kde(skewed)
  expect_error(drawn(plot(fit, kind = "ridge")), "kind must be one of density, cdf, sf")
  expect_error(drawn(plot(fit, log = "z")), "log must be")
  expect_error(drawn(plot(fit, hist = "yes")), "hist must be TRUE or FALSE")
  expect_error(drawn(plot(fit, log = TRUE, xlim = c(0, 1))), "xlim must be positive")
  expect_error(drawn(plot(twelve, kind = "ridge", log = "y")), "no axis of heights")
})
