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
  for (text in c(names(fits), "Species", "Sepal.Length", "smoothing bias", "\nh f\n")) {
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
