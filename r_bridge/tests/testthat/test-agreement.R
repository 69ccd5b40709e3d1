# R and Python give the same numbers.

test_that("every option of the fit means what it does in Python", {
  w <- seq_along(skewed)
  cases <- list(
    "L1KDE(x).fit()" = l1kde(skewed),
    "L1KDE(x, weights=w).fit(rng=5)" = l1kde(skewed, weights = w, seed = 5),
    "L1KDE(x, bounds=(0, None)).fit(transform=None)" =
      l1kde(skewed, bounds = c(0, Inf), transform = NULL),
    "L1KDE(x).fit(bw='SJ', kernel='biweight', adjust=2)" =
      l1kde(skewed, bw = "SJ", kernel = "bi", adjust = 2),
    "L1KDE(x).fit(bw=np.ptp, transform='log', degree=2)" =
      l1kde(skewed, bw = function(y) diff(range(y)), transform = "log", degree = 2),
    "L1KDE(x).fit(transform='box-cox', atoms=x[:2])" =
      l1kde(skewed, transform = "box-cox", atoms = skewed[1:2]),
    "L1KDE(x).fit(transform=transforms.Reflected(0, base=transforms.Asinh(1, 2), fades=(1, 0)))" =
      l1kde(skewed, transform = l1_transform(
        "reflect",
        lower = 0, base = l1_transform("asinh", center = 1, scale = 2), fades = c(1, 0)
      )),
    "L1KDE(x).fit(bw=MinimumDistance())" = l1kde(skewed, bw = minimum_distance()),
    "L1KDE(x).fit(bw=MinimumDistance(m=99, a=0.1, b=2, c=5, ties='largest', refit=True))" =
      l1kde(skewed, bw = minimum_distance(99, 0.1, 2, 5, "largest", TRUE))
  )
  for (code in names(cases)) {
    expected <- in_python(paste0(code, ".pdf(x)"), x = skewed, w = w)
    expect_equal(predict(cases[[code]]), expected, tolerance = 1e-12, label = code)
  }
})

test_that("the answers are Python's", {
  fit <- l1kde(inflated)
  other <- l1kde(inflated[c(TRUE, FALSE)])
  q <- c(-1, 0, 0.5, 3, 200)
  p <- c(0.1, 0.5, 0.99)
  test <- l1_test(fit, other, 99, seed = 1)
  band <- predict(fit, 1:2, "simultaneous", 0.9, 50, seed = 1)
  cases <- list(
    "res.pdf(q)" = dl1kde(q, fit),
    "res.logpdf(q)" = dl1kde(q, fit, log = TRUE),
    "res.pmf(q)" = l1_pmf(q, fit),
    "res.loglikeobs(q)" = l1_loglikeobs(fit, q),
    "res.loglikeobs()" = l1_loglikeobs(fit),
    "res.cdf(q)" = pl1kde(q, fit),
    "np.log(res.sf(q[:4]))" = pl1kde(q[1:4], fit, lower.tail = FALSE, log.p = TRUE),
    "res.ppf(p)" = quantile(fit, p),
    "res.ppf(p[::-1])" = ql1kde(log(1 - rev(p)), fit, lower.tail = FALSE, log.p = TRUE),
    "res.predict()" = predict(fit),
    "[res.llf, res.bw, res.nobs]" = c(logLik(fit), fit$bw, fit$n),
    "[res.mean, res.var, res.entropy]" = l1_moments(fit),
    "list(res.atoms.items())" = fit$atoms,
    "res.modes().T" = l1_modes(fit),
    "res.hdr(0.8).T" = l1_hdr(fit, 0.8),
    "res.distance(L1KDE(x[::2]).fit())" = l1_distance(fit, other),
    "res.compare(L1KDE(x[::2]).fit(), permutations=99, rng=1)" =
      test[c("statistic", "estimate", "p.value")],
    "res.get_prediction([1, 2], resamples=50, rng=1).summary_frame(0.1).iloc[:, [0, 1, 4, 5]].T" =
      band[-1]
  )
  for (code in names(cases)) {
    bound <- paste0("(lambda res: ", code, ")(L1KDE(x).fit())")
    expected <- in_python(bound, x = inflated, q = q, p = p)
    expect_equal(unname(unlist(cases[[code]])), expected, tolerance = 1e-12, label = code)
  }
})

test_that("the bandwidth and the criterion are Python's", {
  expect_same(
    bw.yatracos(skewed, "epanechnikov", weights = 1:300, gridsize = Inf),
    in_python("bw_yatracos(x, kernel='epanechnikov', weights=range(1, 301))", x = skewed)
  )
  expect_same(
    yatracos_distances(skewed[1:200], skewed[201:300], c(1, 0.1), "biweight"),
    in_python("yatracos_distances(x[:200], x[200:], [1, 0.1], 'biweight')", x = skewed)
  )
})

test_that("files pass both ways", {
  file <- tempfile()
  fit <- l1kde(inflated, weights = seq_along(inflated))
  write_l1kde(fit, file)
  expect_same(predict(fit), in_python("load(file).predict()", file = file))
  expect_identical(summary(read_l1kde(file)), summary(fit))

  fits <- suppressWarnings(l1kde(mpg ~ carb, mtcars))
  write_l1kde(fits, file)
  expect_same(predict(fits[["4"]]), in_python("load(file)['4'].predict()", file = file))
  expect_identical(summary(read_l1kde(file)), summary(fits))

  save <- "L1KDE.from_formula('x ~ g', {'x': x, 'g': [1, 2] * 150}).fit().save(file) or 0"
  in_python(save, x = skewed, file = file)
  expect_same(read_l1kde(file)[["2"]]$y, l1kde(skewed[c(FALSE, TRUE)])$y)

  writeLines("{}", file)
  expect_error(read_l1kde(file), "not a saved pyl1kde fit")
})
