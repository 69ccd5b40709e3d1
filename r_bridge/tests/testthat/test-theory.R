test_that("Q of an R function is Python's Q of the same density", {
  expected <- in_python("difficulty(__import__('scipy.stats').stats.gamma(k)).q", k = 5)
  expect_equal(difficulty(dgamma, shape = 5, support = c(0, Inf))$q, expected, tolerance = 1e-4)
  expect_output(print(difficulty(dexp)), "jumps at x = 0")
})

test_that("the logarithm makes a lognormal density as easy as a normal one", {
  normal <- difficulty(dnorm)
  mapped <- difficulty(dlnorm, support = c(0, Inf), transform = l1_transform("box-cox"))
  expect_equal(mapped[c("q", "bandwidth")], normal[c("q", "bandwidth")], tolerance = 1e-3)
  best <- best_transform(dlnorm, "box-cox", support = c(0, Inf))
  expect_identical(format(best$transform), "log(x)")
  expect_equal(best$are, (normal$q / best$before$q)^2.5, tolerance = 1e-3)
})

test_that("a map goes both ways, and has a slope", {
  map <- l1_transform("probit", lower = 0, upper = 10)
  expect_equal(predict(map, c(a = 1, b = 11)), c(a = qnorm(0.1), b = NaN))
  expect_equal(predict(map, 1, "inverse"), 10 * pnorm(1))
  expect_equal(predict(map, 5, "slope"), 0.1 / dnorm(0))
  expect_output(print(l1_transform("reflect", lower = 2)), "reflected at 2")
})

test_that("a bad map is refused", {
  expect_error(l1_transform("sqrt"), "family must be one of")
  expect_error(l1_transform("box-cox", 1), "must be named")
  expect_error(l1_transform("box-cox", lambda = 1), "parameters of box-cox are power")
  expect_error(l1_transform("asinh", scale = -1), "scale > 0")
})
