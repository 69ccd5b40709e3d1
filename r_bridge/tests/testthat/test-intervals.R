fit <- l1kde(skewed)
data <- data.frame(x = skewed, y = log(skewed) + seeded(2, rnorm(300)), g = c("a", "b", "c"))

test_that("confint gives Python's intervals, in R's form", {
  limits <- confint(fit, c("99%", "sd"), 0.9, resamples = 99, seed = 3)
  expect_identical(dimnames(limits), list(c("99%", "sd"), c("5 %", "95 %")))
  call <- "L1KDE(x).fit().describe([0.99], 1 - 0.9, resamples=99, rng=3).iloc[[2, 1], 1:3]"
  expect_same(c(t(limits)), in_python(call, x = skewed))
  expect_identical(confint(fit, 0.99, 0.9, resamples = 99, seed = 3), limits[1, , drop = FALSE])
  expect_identical(rownames(confint(fit, "mean", resamples = 20)), "mean")
  expect_identical(confint(fit, 0.9999, resamples = 20)[2], Inf)
  for (parm in list("median", "50", 2, NA, NULL)) expect_error(confint(fit, parm), "parm must be")
  expect_error(confint(fit, level = 95), "level must")
})

test_that("groups and variables give one frame, whose labels match its numbers", {
  fits <- l1kde(x ~ g, data)
  rows <- confint(fits, c("50%", "mean"), resamples = 20)
  expect_named(rows, c("group", "g", "term", "estimate", "lwr", "upr", "sample"))
  expect_equal(rows$estimate, c(rbind(median(fits), mean(fits))))
  joint <- l1kde(cbind(x, y) ~ g, data, bw = "hns")
  rows <- confint(joint, "mean", resamples = 20)
  means <- mapply(function(g, v) mean(data[data$g == g, v]), rows$g, rows$variable)
  expect_equal(rows$sample, unname(means))
  expect_identical(l1_describe(joint$a, 0.5, resamples = 20)$variable, rep(c("x", "y"), each = 3))
})

test_that("a function written in R is resampled as it would be in Python", {
  tails <- function(f, at) c(above = pl1kde(at, f, lower.tail = FALSE), mean(f))
  rows <- l1_bootstrap(fit, tails, at = 2, resamples = 30, seed = 1)
  expect_identical(rows$term, c("above", "2"))
  call <- "L1KDE(x).fit().bootstrap(lambda f: [f.sf(2), f.mean], resamples=30, rng=1)"
  expect_same(c(t(rows[-1])), in_python(paste0(call, ".summary_frame()"), x = skewed))
  rows <- l1_bootstrap(l1kde(x ~ g, data), median, resamples = 20)
  expect_identical(dim(attr(rows, "replicates")), c(20L, 3L))
  given <- function(f) mean(l1_conditional(f, x = 1))
  rows <- l1_bootstrap(l1kde(~ x + y, data), given, resamples = 20)
  expect_true(rows$lwr < rows$estimate && rows$estimate < rows$upr)

  expect_error(l1_bootstrap(fit, function(f) stop("mine")), "mine")
  expect_error(l1_bootstrap(fit, function(f) "text"), "value of statistic must be numeric")
  kept <- NULL
  l1_bootstrap(fit, function(f) mean(kept <<- f), resamples = 20)
  expect_error(mean(kept), "cannot be kept")
})

test_that("modes are tested", {
  modes <- l1_modes(l1kde(faithful$eruptions), test = TRUE, seed = 1)
  call <- "L1KDE(x).fit().modes(test=True, rng=1)[['ci_lower', 'ci_upper', 'pvalue']].T"
  expect_same(modes[c("lwr", "upr", "p.value")], in_python(call, x = faithful$eruptions))
})

test_that("both tails keep their digits", {
  normal <- l1kde(c(-1, 1), bw = 1)
  far <- ql1kde(1e-18, fit, lower.tail = FALSE)
  expect_same(far, in_python("[L1KDE(x).fit().isf(1e-18)]", x = skewed))
  expect_equal(ql1kde(-1e-18, fit, log.p = TRUE), far)
  expect_equal(1e18 * pl1kde(far, fit, log.p = TRUE), -1, tolerance = 1e-3)
  p <- c(a = 0.1, b = 0.9, c = NA)
  expect_equal(ql1kde(log(p), normal, FALSE, TRUE), -ql1kde(p, normal), tolerance = 1e-4)
})

test_that("adjusted p-values are those of p.adjust", {
  fits <- l1kde(weight ~ group, PlantGrowth, bw = 0.3)
  for (method in setdiff(p.adjust.methods, "none")) {
    pairs <- l1_test(fits, permutations = 49, p.adjust.method = method)
    expect_equal(pairs$pvalue_adjusted, p.adjust(pairs$pvalue, method))
  }
})

test_that("an expectation takes a vectorised function", {
  zeros <- l1kde(inflated)
  expect_equal(l1_expect(zeros, identity), mean(zeros))
  expect_equal(l1_expect(zeros, function(x, at) x == at, at = 0), 0.25)
  expected <- in_python("[L1KDE(x).fit().expect(np.sqrt, 1, 3)]", x = inflated)
  expect_same(l1_expect(zeros, sqrt, lower = 1, upper = 3), expected)
  expect_error(l1_expect(fit, function(x) 1), "Vectorize")
})
