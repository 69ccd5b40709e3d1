# How recorded data are read, and what a fit says when it cannot follow them.

test_that("an isolated pile is an atom, and heaps are smoothed", {
  ages <- seeded(1, round(rnorm(5000, 45, 12)))
  heaped <- ifelse(seq_along(ages) %% 2 == 0, 5 * round(ages / 5), ages)
  fit <- l1kde(heaped)
  expect_identical(nrow(fit$atoms), 0L)
  expect_identical(nrow(l1_modes(fit)), 1L)
  expect_match(summary(fit)$notes, "heaps are smoothed", all = FALSE)
  expect_identical(l1kde(c(heaped, rep(999, 1000)))$atoms$value, 999)
})

test_that("groups share one reading", {
  few_zeros <- c(0, 0, skewed)
  expect_identical(nrow(l1kde(few_zeros)$atoms), 0L)
  data <- data.frame(x = c(inflated, few_zeros), g = rep(c("many", "few"), c(400, 302)))
  expect_equal(l1_pmf(0, l1kde(x ~ g, data)$few), 2 / 302)
})

test_that("data that never cross zero get a default fit that does not", {
  x <- seeded(1, abs(rnorm(200, 1)))
  expect_identical(pl1kde(0, l1kde(x)), 0)
  expect_identical(pl1kde(0, l1kde(-x), lower.tail = FALSE), 0)
  expect_gt(pl1kde(0, l1kde(x, transform = NULL)), 0.01)
})

test_that("a fit that still contradicts its data warns, and prints the warning", {
  # Nothing that is tried opens three poles with ten decades of detail on each side.
  x <- seeded(1, c(0, 1e3, 2e3) + sample(c(-1, 1), 2100, TRUE) * 10^runif(2100, -10, 0))
  expect_warning(fit <- l1kde(x), "agrees with the data", class = "pyl1kde_fit_warning")
  expect_output(print(fit), "Warning: No curve")
  expect_false(any(grepl("Warning", capture.output(l1kde(skewed)))))

  data <- data.frame(x = c(x, skewed), g = rep(c("wild", "tame"), c(2100, 300)))
  expect_warning(fits <- l1kde(x ~ g, data), "group 'wild'", class = "pyl1kde_fit_warning")
  expect_output(print(fits), "Warning for wild: No curve")
})

test_that("the test reports the distance that it tests, which no bandwidth of a fit changes", {
  other <- l1kde(seeded(2, rlnorm(300, 0.3)))
  fits <- list(l1kde(skewed), l1kde(skewed, bw = 0.005))
  tests <- lapply(fits, l1_test, other, seed = 1)
  expect_identical(tests[[1]][c("statistic", "p.value")], tests[[2]][c("statistic", "p.value")])
  expect_equal(unname(tests[[1]]$statistic), l1_distance(fits[[1]], other), tolerance = 0.25)
  expect_gt(l1_distance(fits[[2]], other), 2 * tests[[2]]$statistic)
})

test_that("rows that are only repeated do not make two samples differ", {
  samples <- seeded(3, list(rnorm(150), rnorm(150)))
  fits <- lapply(samples, function(x) l1kde(rep(x, 10)))
  expect_gt(l1_test(fits[[1]], fits[[2]], seed = 1)$p.value, 0.05)
})
